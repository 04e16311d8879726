package provider

import (
	"slices"
	"strings"
)

// A Collection is the kind of collection that an attribute holds.
type Collection int

// The kinds of collection.
const (
	Unknown Collection = iota
	List
	Set
)

// The attributes below have the type in the schema of hashicorp/aws 6.46, and had
// it in every earlier release that we ran. The ids of aws_vpcs, aws_route_tables,
// aws_network_acls and aws_network_interfaces are left out: they turned from sets
// into lists in 4.0.
var (
	setData = []string{
		"subnet_ids.ids", "route53_resolver_rules.resolver_rule_ids", "sqs_queues.queue_urls",
		"rds_clusters.cluster_identifiers", "cloudwatch_log_groups.arns", "lbs.arns", "ssm_instances.ids",
		"apigatewayv2_apis.ids", "ecr_repositories.names", "eks_clusters.names", "eks_node_groups.names",
		"regions.names", "iam_instance_profiles.names", "iam_instance_profiles.arns", "iam_roles.names",
		"iam_roles.arns", "iam_users.names", "iam_users.arns", "secretsmanager_secrets.names",
		"secretsmanager_secrets.arns",
	}
	listData = []string{
		"subnets.ids", "security_groups.ids", "instances.ids", "availability_zones.names", "ami_ids.ids",
		"autoscaling_groups.names", "autoscaling_groups.arns", "route53_zones.ids", "ssm_parameters_by_path.names",
	}
)

// CollectionOf tells what an attribute of a resource or data source holds. The
// mode is the block's type.
func CollectionOf(mode, typ, attr string) Collection {
	short, aws := strings.CutPrefix(typ, "aws_")
	switch {
	case !aws || attr == "" || attr == "id":
		return Unknown
	case mode == "resource" && short == "acm_certificate" && attr == "domain_validation_options":
		return Set // from 3.0; a list before, in an order that changed between reads
	case mode == "data" && slices.Contains(setData, short+"."+attr):
		return Set
	case mode == "data" && slices.Contains(listData, short+"."+attr):
		return List
	default:
		return Unknown
	}
}
