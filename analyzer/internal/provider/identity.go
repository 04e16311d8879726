package provider

import (
	"slices"
	"strings"
)

// identities holds the types whose objects are told apart by other arguments than
// [Type.Identity] would pick.
var identities = map[string]string{
	"aws_acm_certificate":                 "domain_name",
	"aws_cloudwatch_event_target":         "rule event_bus_name target_id arn",
	"aws_db_instance":                     "identifier identifier_prefix",
	"aws_ebs_volume":                      "",
	"aws_iam_policy_attachment":           "name policy_arn",
	"aws_iam_role_policy":                 "role name name_prefix",
	"aws_lambda_permission":               "function_name statement_id statement_id_prefix principal source_arn qualifier",
	"aws_lb_listener":                     "load_balancer_arn port",
	"aws_alb_listener":                    "load_balancer_arn port",
	"aws_lb_listener_rule":                "listener_arn priority",
	"aws_alb_listener_rule":               "listener_arn priority",
	"aws_lb_target_group_attachment":      "target_group_arn target_id port",
	"aws_network_acl_rule":                "network_acl_id rule_number egress",
	"aws_route":                           "route_table_id destination_cidr_block destination_ipv6_cidr_block destination_prefix_list_id",
	"aws_route53_record":                  "zone_id name type set_identifier",
	"aws_route_table_association":         "subnet_id gateway_id",
	"aws_subnet":                          "vpc_id cidr_block ipv6_cidr_block",
	"aws_vpc":                             "cidr_block",
	"aws_vpc_endpoint":                    "vpc_id service_name",
	"aws_nat_gateway":                     "subnet_id",
	"aws_internet_gateway":                "vpc_id",
	"aws_key_pair":                        "key_name key_name_prefix",
	"aws_ecs_task_definition":             "family",
	"aws_security_group_rule":             "security_group_id type protocol from_port to_port cidr_blocks ipv6_cidr_blocks prefix_list_ids source_security_group_id self",
	"aws_vpc_security_group_ingress_rule": securityGroupRule,
	"aws_vpc_security_group_egress_rule":  securityGroupRule,
	"azurerm_role_assignment":             "scope principal_id role_definition_id role_definition_name",
	"google_dns_record_set":               "project managed_zone name type",
}

const securityGroupRule = "security_group_id ip_protocol from_port to_port cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id"

// naming lists the arguments that name an object even where they are optional.
var naming = strings.Fields(`name name_prefix bucket bucket_prefix identifier identifier_prefix cluster_identifier
	cluster_identifier_prefix project`)

// issued lists the credentials of which a cloud makes any number for one owner.
var issued = strings.Fields(`aws_iam_access_key aws_iam_service_specific_credential google_service_account_key
	google_storage_hmac_key azuread_application_password azuread_service_principal_password`)

// Generated reports whether each object of a type is made from nothing, as a password or an
// access key is. Equal arguments are then no sign of one object.
func Generated(typ string) bool {
	return slices.Contains([]string{"random", "tls", "time"}, Of(typ)) || slices.Contains(issued, typ)
}

// Identity returns, sorted, the top-level arguments that say which object of the type
// is meant: its name and what it belongs to, or the things that it joins. Some may be
// optional. For a type such as a key, whose objects only the cloud tells apart, there
// are none.
func (t *Type) Identity() []string {
	if t == nil {
		return nil
	}
	if names, listed := identities[t.name]; listed {
		return sortedOnce(strings.Fields(names))
	}
	var names []string
	for name, m := range t.root.members {
		// Settings such as a length or a place do not tell two objects apart.
		if m.has(required) && m.kind == kindString && m.effects[changed] == Replaces && !m.has(isJSON) && name != "location" {
			names = append(names, name)
		}
	}
	for _, name := range naming {
		if m := t.root.members[name]; m != nil && (name == "name" || m.effects[changed] >= MayReplace) {
			names = append(names, name)
		}
	}
	return sortedOnce(names)
}
