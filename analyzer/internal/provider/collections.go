package provider

import (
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

// The attributes of data sources below have these types in hashicorp/aws 6.46, and
// had them in every earlier release that we ran, except those of setDataBefore4.
var (
	setData = fieldSet(`apigatewayv2_apis.ids cloudfront_origin_access_identities.ids cloudwatch_log_groups.arns
		ecr_repositories.names eks_clusters.names eks_node_groups.names iam_instance_profiles.arns
		iam_instance_profiles.names iam_roles.arns iam_roles.names iam_users.arns iam_users.names lbs.arns
		oam_links.arns oam_sinks.arns outposts_outposts.arns outposts_outposts.ids outposts_sites.ids
		rds_clusters.cluster_identifiers regions.names route53_resolver_rules.resolver_rule_ids
		secretsmanager_secrets.arns secretsmanager_secrets.names sqs_queues.queue_urls ssm_instances.ids subnet_ids.ids`)
	listData = fieldSet(`ami_ids.ids autoscaling_groups.arns autoscaling_groups.names availability_zones.names
		instances.ids route53_zones.ids security_groups.ids ssm_parameters_by_path.names subnets.ids`)
	// setDataBefore4 turned from sets into lists in 4.0.
	setDataBefore4 = fieldSet(`network_acls.ids network_interfaces.ids route_tables.ids vpcs.ids`)
	// listDataIn6 were not seen in earlier releases, where they may be sets.
	listDataIn6 = fieldSet(`cognito_user_pools.arns cognito_user_pools.ids db_instances.instance_identifiers
		dynamodb_tables.names ebs_snapshot_ids.ids ebs_volumes.ids ec2_managed_prefix_lists.ids
		ec2_transit_gateway_attachments.ids ec2_transit_gateway_peering_attachments.ids
		ec2_transit_gateway_route_tables.ids ec2_transit_gateway_vpc_attachments.ids ecs_clusters.cluster_arns
		efs_access_points.arns efs_access_points.ids eips.allocation_ids lambda_functions.function_names
		nat_gateways.ids s3_objects.keys security_groups.arns ssoadmin_permission_sets.arns
		vpc_peering_connections.ids vpc_security_group_rules.ids`)
)

func fieldSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set["aws_"+name] = true
	}
	return set
}

// CollectionOf tells what an attribute of a resource or data source holds. The
// mode is the block's type, and versions gives the provider versions in use.
func CollectionOf(mode, typ, attr string, versions func(provider string) string) Collection {
	if mode == "resource" && typ == "aws_acm_certificate" && attr == "domain_validation_options" {
		return Set // from 3.0; a list before, in an order that changed between reads
	}
	if mode != "data" || attr == "" || attr == "id" {
		return Unknown
	}
	never := func(constraint string) bool { return !Overlap(versions("aws"), constraint) }
	switch name := typ + "." + attr; {
	case setData[name], setDataBefore4[name] && never(">= 4.0"):
		return Set
	case listData[name], setDataBefore4[name] && never("< 4.0"), listDataIn6[name] && never("< 6.0"):
		return List
	default:
		return Unknown
	}
}
