package conflict

import (
	"strings"

	"github.com/tfsteady/tfsteady/analyzer"
)

// A Pair is an argument that manages all the children of a parent, and a
// resource type that manages one of them.
//
// The AWS pairs were seen in plans of provider 6.46, except those marked "docs".
// Those, and the azurerm and google pairs, are from the providers' documentation.
type Pair struct {
	parents []string
	Inline  string
	// link is the child's argument that names the parent.
	link string
	// via lists the attributes of the parent, besides id, that the link may read.
	via []string
	// namedBy is the argument of the parent that the link may repeat instead.
	namedBy string
	// scope lists further arguments that must agree when nothing is referred to.
	scope []string
	// when is an argument of the child, and the value with which it is this kind
	// of child. An absent argument counts as false.
	when [2]string
	// members lists the arguments of which one names the child. If the inline list
	// holds the same value, the two agree and the plan is stable.
	members []string
	// always is set where the parent manages the children even without the argument.
	always bool
	// since and Until, if set, limit always to those versions of the AWS provider.
	since, Until string
	// Effect replaces the usual one: the parent deletes the child.
	Effect string
	// convert says how an inline block is written as a resource, where it can be.
	convert *conversion
	// repair, if set, gives the way to a single owner in place of convert or members.
	repair func(Conflict) string
	// agree, if set, tells whether the two want the same, in place of members.
	agree func(Conflict) bool
	// key is the child's argument that names its entry, where the inline form is a map.
	key string
	// required is set where ignoring the inline argument is no repair.
	required bool
	// adopted is set where one type of parent takes over an object that it does not name.
	adopted *adoption
	// onTarget is set where every argument that is not about the grant names its target,
	// and perCondition where each condition makes a grant of its own.
	onTarget, perCondition bool
}

// An adoption says that a type of parent manages the object which is the attribute via
// of the resource in its argument by.
type adoption struct{ parent, by, via string }

// A conversion turns an inline block into a resource with the same arguments.
type conversion struct {
	typ, link, via string
	// add holds further names and values, in turn.
	add    []string
	rename map[string]string
	// inherit lists arguments that are copied from the parent.
	inherit []string
}

var (
	securityGroups = []string{"aws_security_group", "aws_default_security_group"}
	resourceGroup  = []string{"resource_group_name"}
	nameOnly       = []string{"name"}

	// taggedByEC2 lists the types whose id aws_ec2_tag accepts and that have tags.
	taggedByEC2 = strings.Fields(`aws_ami aws_ami_copy aws_ami_from_instance aws_customer_gateway
		aws_default_network_acl aws_default_route_table aws_default_security_group aws_default_subnet aws_default_vpc
		aws_ebs_snapshot aws_ebs_snapshot_copy aws_ebs_volume aws_ec2_client_vpn_endpoint aws_ec2_host
		aws_ec2_managed_prefix_list aws_ec2_transit_gateway aws_ec2_transit_gateway_peering_attachment
		aws_ec2_transit_gateway_route_table aws_ec2_transit_gateway_vpc_attachment aws_egress_only_internet_gateway
		aws_eip aws_flow_log aws_instance aws_internet_gateway aws_launch_template aws_nat_gateway aws_network_acl
		aws_network_interface aws_route_table aws_security_group aws_subnet aws_vpc aws_vpc_dhcp_options
		aws_vpc_endpoint aws_vpc_endpoint_service aws_vpc_peering_connection aws_vpn_connection aws_vpn_gateway`)
)

// pairs is keyed by the type of the standalone resource.
var pairs = map[string][]Pair{
	"aws_security_group_rule":             {groupRules("ingress", "type"), groupRules("egress", "type")},
	"aws_vpc_security_group_ingress_rule": {groupRules("ingress", "")},
	"aws_vpc_security_group_egress_rule":  {groupRules("egress", "")},
	"aws_network_acl_rule": {
		aclRules("aws_network_acl", "ingress", "false"), aclRules("aws_network_acl", "egress", "true"),
		aclRules("aws_default_network_acl", "ingress", "false"), aclRules("aws_default_network_acl", "egress", "true"),
	},
	"aws_route": {{
		parents: []string{"aws_route_table", "aws_default_route_table"}, Inline: "route", link: "route_table_id",
		via: []string{"default_route_table_id"}, namedBy: "default_route_table_id", repair: Conflict.standaloneRoutes,
	}},
	"aws_vpn_gateway_route_propagation": {
		{parents: []string{"aws_route_table"}, Inline: "propagating_vgws", link: "route_table_id", members: []string{"vpn_gateway_id"}},
		{
			parents: []string{"aws_default_route_table"}, Inline: "propagating_vgws", link: "route_table_id",
			via: []string{"default_route_table_id"}, namedBy: "default_route_table_id", members: []string{"vpn_gateway_id"}, always: true,
		},
	},
	"aws_network_acl_association": {
		{parents: []string{"aws_network_acl"}, Inline: "subnet_ids", link: "network_acl_id", members: []string{"subnet_id"}},
		{
			parents: []string{"aws_default_network_acl"}, Inline: "subnet_ids", link: "network_acl_id",
			via: []string{"default_network_acl_id"}, namedBy: "default_network_acl_id", members: []string{"subnet_id"}, always: true,
		},
	},
	"aws_iam_role_policy": {{
		parents: []string{"aws_iam_role"}, Inline: "inline_policy", link: "role", via: nameOnly, namedBy: "name",
		convert: &conversion{typ: "aws_iam_role_policy", link: "role", via: "name"},
	}},
	"aws_iam_role_policy_attachment": {
		{
			parents: []string{"aws_iam_role"}, Inline: "managed_policy_arns", link: "role",
			via: nameOnly, namedBy: "name", members: []string{"policy_arn"},
		},
		policyHolders("role"),
	},
	"aws_iam_user_policy_attachment":  {policyHolders("user")},  // docs
	"aws_iam_group_policy_attachment": {policyHolders("group")}, // docs
	"aws_ec2_managed_prefix_list_entry": {{
		parents: []string{"aws_ec2_managed_prefix_list"}, Inline: "entry", link: "prefix_list_id",
		convert: &conversion{typ: "aws_ec2_managed_prefix_list_entry", link: "prefix_list_id", via: "id"},
	}},
	"aws_ec2_tag": {{parents: taggedByEC2, Inline: "tags", link: "resource_id", always: true, key: "key", agree: Conflict.tagIsLeftAlone}},
	"aws_volume_attachment": {{
		parents: []string{"aws_instance"}, Inline: "ebs_block_device", link: "instance_id",
		Effect: "the next plan replaces the instance",
	}},
	"aws_route53_zone_association": {{
		parents: []string{"aws_route53_zone"}, Inline: "vpc", link: "zone_id", via: []string{"zone_id"},
	}},
	"aws_network_interface_sg_attachment": {
		{parents: []string{"aws_network_interface"}, Inline: "security_groups", link: "network_interface_id", members: []string{"security_group_id"}},
		instanceGroups("vpc_security_group_ids"), instanceGroups("security_groups"), // docs
	},
	"aws_vpc_endpoint_route_table_association": {{
		parents: []string{"aws_vpc_endpoint"}, Inline: "route_table_ids", link: "vpc_endpoint_id", members: []string{"route_table_id"},
	}},
	"aws_vpc_endpoint_subnet_association": {{ // docs
		parents: []string{"aws_vpc_endpoint"}, Inline: "subnet_ids", link: "vpc_endpoint_id", members: []string{"subnet_id"},
	}},
	"aws_vpc_endpoint_security_group_association": {{ // docs
		parents: []string{"aws_vpc_endpoint"}, Inline: "security_group_ids", link: "vpc_endpoint_id", members: []string{"security_group_id"},
	}},
	"aws_vpc_endpoint_service_allowed_principal": {{ // docs
		parents: []string{"aws_vpc_endpoint_service"}, Inline: "allowed_principals", link: "vpc_endpoint_service_id", members: []string{"principal_arn"},
	}},
	"aws_dynamodb_table_replica": {{ // docs
		parents: []string{"aws_dynamodb_table"}, Inline: "replica", link: "global_table_arn", via: []string{"arn"}, always: true,
	}},
	"aws_s3_bucket_versioning": {{
		parents: []string{"aws_s3_bucket"}, Inline: "versioning", link: "bucket", via: []string{"bucket"}, namedBy: "bucket",
		Effect: "each apply switches versioning to the other's setting",
		agree:  Conflict.versioningAgrees, repair: Conflict.deletedBlock, required: true,
	}},
	"aws_autoscaling_attachment": { // on 4.67; the versions are from the changelog
		groupTargets("load_balancers", "elb"), groupTargets("target_group_arns", "lb_target_group_arn", "alb_target_group_arn"),
	},
	"aws_elb_attachment": {{ // docs
		parents: []string{"aws_elb"}, Inline: "instances", link: "elb", via: nameOnly, namedBy: "name", members: []string{"instance"},
	}},

	"azurerm_network_security_rule": {azureChildren("network_security_group", "security_rule", "azurerm_network_security_rule")},
	"azurerm_route":                 {azureChildren("route_table", "route", "azurerm_route")},
	"azurerm_subnet":                {azureChildren("virtual_network", "subnet", "azurerm_subnet")},
	"azurerm_key_vault_access_policy": {{
		parents: []string{"azurerm_key_vault"}, Inline: "access_policy", link: "key_vault_id",
		convert: &conversion{typ: "azurerm_key_vault_access_policy", link: "key_vault_id", via: "id"},
	}},

	"google_bigquery_dataset_access": {{
		parents: []string{"google_bigquery_dataset"}, Inline: "access", link: "dataset_id",
		via: []string{"dataset_id"}, namedBy: "dataset_id", scope: []string{"project"},
		convert: &conversion{typ: "google_bigquery_dataset_access", link: "dataset_id", via: "dataset_id", inherit: []string{"project"}},
	}},
	"google_compute_attached_disk": {{
		parents: []string{"google_compute_instance"}, Inline: "attached_disk", link: "instance",
		via: []string{"name", "self_link"}, namedBy: "name", scope: []string{"project", "zone"}, always: true,
	}},
}

// claimsAlways reports whether the parent manages the children even without the
// argument, in the newest provider version that its module allows.
func (p Pair) claimsAlways(pass *analyzer.Pass) bool {
	return p.always && (p.Until == "" || (pass.MayUse("aws", ">= "+p.since) && !pass.MayUse("aws", ">= "+p.Until)))
}

// pairsOf returns the pairs in which a resource type is the standalone side.
func pairsOf(childType string) []Pair {
	if !strings.HasPrefix(childType, "google_") {
		return pairs[childType]
	}
	// Every Google resource with an IAM policy has the same three types, each with
	// its own arguments for the target.
	if base, ok := strings.CutSuffix(childType, "_iam_member"); ok {
		return []Pair{
			googlePolicy(base),
			{parents: []string{base + "_iam_binding"}, Inline: "members", link: "role", namedBy: "role", members: []string{"member"}, onTarget: true, perCondition: true},
		}
	}
	if base, ok := strings.CutSuffix(childType, "_iam_binding"); ok {
		return []Pair{googlePolicy(base)}
	}
	return pairs[childType]
}

func googlePolicy(base string) Pair {
	return Pair{parents: []string{base + "_iam_policy"}, Inline: "policy_data", onTarget: true, required: true, repair: Conflict.movedGrant}
}

func groupRules(direction, chosenBy string) Pair {
	return Pair{
		parents: securityGroups, Inline: direction, link: "security_group_id", when: [2]string{chosenBy, direction},
		adopted: &adoption{parent: "aws_default_security_group", by: "vpc_id", via: "default_security_group_id"},
		convert: &conversion{
			typ: "aws_security_group_rule", link: "security_group_id", via: "id", add: []string{"type", `"` + direction + `"`},
			rename: map[string]string{"security_groups": "source_security_group_id"},
		},
	}
}

func aclRules(parent, direction, egress string) Pair {
	pair := Pair{parents: []string{parent}, Inline: direction, link: "network_acl_id", when: [2]string{"egress", egress}}
	if parent == "aws_default_network_acl" {
		pair.always, pair.via, pair.namedBy = true, []string{"default_network_acl_id"}, "default_network_acl_id"
		return pair
	}
	pair.convert = &conversion{
		typ: "aws_network_acl_rule", link: "network_acl_id", via: "id", add: []string{"egress", egress},
		rename: map[string]string{"rule_no": "rule_number", "action": "rule_action"},
	}
	return pair
}

// policyHolders is the pair for aws_iam_policy_attachment, which claims every
// attachment of its policy in the account.
func policyHolders(holder string) Pair {
	return Pair{
		parents: []string{"aws_iam_policy_attachment"}, Inline: holder + "s", link: "policy_arn",
		via: []string{"policy_arn"}, namedBy: "policy_arn", members: []string{holder}, always: true,
	}
}

func instanceGroups(inline string) Pair {
	return Pair{
		parents: []string{"aws_instance"}, Inline: inline, link: "network_interface_id",
		via: []string{"primary_network_interface_id"}, members: []string{"security_group_id"},
	}
}

func groupTargets(inline string, members ...string) Pair {
	return Pair{
		parents: []string{"aws_autoscaling_group"}, Inline: inline, link: "autoscaling_group_name",
		via: nameOnly, namedBy: "name", members: members, always: true, since: "3.0", Until: "5.1",
	}
}

func azureChildren(parent, inline, child string) Pair {
	return Pair{
		parents: []string{"azurerm_" + parent}, Inline: inline, link: parent + "_name", via: nameOnly, namedBy: "name", scope: resourceGroup,
		convert: &conversion{typ: child, link: parent + "_name", via: "name", inherit: resourceGroup},
	}
}
