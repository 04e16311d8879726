// Package plural knows the AWS data sources that find many objects, whose id is
// easily taken for one of the results.
package plural

import "strings"

// attributesOf maps each AWS data source that finds many objects to the
// attributes that hold them, the usual one first. It follows the schema of
// provider 6.46, with aws_subnet_ids, which 5.0 removed. Their id is never one of
// the results: it is the region from 3.13 on, and a timestamp before.
var attributesOf = func() map[string][]string {
	byAttributes := map[string]string{
		"ids": `ami_ids api_gateway_authorizers apigatewayv2_apis cloudfront_origin_access_identities ebs_snapshot_ids
			ebs_volumes ec2_local_gateway_route_tables ec2_local_gateway_virtual_interface_groups ec2_local_gateways
			ec2_managed_prefix_lists ec2_service_link_virtual_interfaces ec2_transit_gateway_attachments
			ec2_transit_gateway_peering_attachments ec2_transit_gateway_route_table_associations
			ec2_transit_gateway_route_table_propagations ec2_transit_gateway_route_tables
			ec2_transit_gateway_vpc_attachments fis_experiment_templates fsx_ontap_storage_virtual_machines instances
			nat_gateways network_acls network_interfaces networkmanager_connections networkmanager_devices
			networkmanager_global_networks networkmanager_links networkmanager_sites organizations_policies
			organizations_policies_for_target outposts_sites route53_zones route_tables ssm_instances
			ssm_maintenance_windows subnet_ids subnets vpc_peering_connections vpc_security_group_rules vpcs`,
		"ids arns": `cognito_user_pools efs_access_points outposts_outposts security_groups`,
		"arns": `cloudwatch_log_groups inspector_rules_packages lbs licensemanager_grants licensemanager_received_licenses
			oam_links oam_sinks prometheus_workspaces s3_directory_buckets ssoadmin_permission_sets`,
		"identity_store_ids arns": `ssoadmin_instances`,
		"names":                   `dynamodb_tables ecr_repositories eks_clusters eks_node_groups regions availability_zones`,
		"names arns": `autoscaling_groups iam_instance_profiles iam_roles iam_users imagebuilder_components
			imagebuilder_container_recipes imagebuilder_distribution_configurations imagebuilder_image_pipelines
			imagebuilder_image_recipes imagebuilder_infrastructure_configurations secretsmanager_secrets ssm_parameters_by_path`,
		"allocation_ids":       `eips`,
		"cluster_arns":         `ecs_clusters`,
		"cluster_identifiers":  `rds_clusters`,
		"function_names":       `lambda_functions`,
		"instance_identifiers": `db_instances`,
		"keys":                 `s3_objects`,
		"queue_urls":           `sqs_queues`,
		"resolver_rule_ids":    `route53_resolver_rules`,
	}
	sources := map[string][]string{}
	for attributes, types := range byAttributes {
		for name := range strings.FieldsSeq(types) {
			sources["aws_"+name] = strings.Fields(attributes)
		}
	}
	return sources
}()

// A meaningfulID is the id of a plural data source that has a use of its own. It
// is at fault only in an argument whose name says that it takes a result.
type meaningfulID struct{ is, result string }

var meaningfulIDs = map[string]meaningfulID{
	"aws_subnet_ids":                        {"the VPC's id", "subnet"},
	"aws_efs_access_points":                 {"the file system's id", "access_point"},
	"aws_regions":                           {"the partition", "region"},
	"aws_ami_ids":                           {"a hash", "ami image"},
	"aws_eks_node_groups":                   {"not a result", "node_group"},
	"aws_api_gateway_authorizers":           {"not a result", "authorizer"},
	"aws_s3_objects":                        {"not a result", "key"},
	"aws_ssm_parameters_by_path":            {"not a result", "name arn"},
	"aws_ssoadmin_permission_sets":          {"not a result", "permission_set"},
	"aws_organizations_policies_for_target": {"not a result", "policy"},
}

// Is reports whether a type of data source finds many objects.
func Is(typ string) bool { return attributesOf[typ] != nil }
