package provider

import (
	"cmp"
	"slices"
)

// idArguments holds the types whose id is just one of their arguments.
var idArguments = map[string]string{
	"aws_cloudwatch_log_group": "name",
	"aws_db_parameter_group":   "name",
	"aws_db_subnet_group":      "name",
	"aws_dynamodb_table":       "name",
	"aws_ecr_repository":       "name",
	"aws_eks_cluster":          "name",
	"aws_iam_group":            "name",
	"aws_iam_instance_profile": "name",
	"aws_iam_role":             "name",
	"aws_iam_user":             "name",
	"aws_key_pair":             "key_name",
	"aws_lambda_function":      "function_name",
	"aws_s3_bucket":            "bucket",
	"google_storage_bucket":    "name",
}

// idAttributes holds those whose id is a copy of another attribute that the cloud chooses.
var idAttributes = map[string]string{
	"aws_acm_certificate":       "arn",
	"aws_ecs_cluster":           "arn",
	"aws_eip":                   "allocation_id",
	"aws_iam_policy":            "arn",
	"aws_kms_key":               "key_id",
	"aws_lb":                    "arn",
	"aws_lb_listener":           "arn",
	"aws_lb_target_group":       "arn",
	"aws_route53_zone":          "zone_id",
	"aws_secretsmanager_secret": "arn",
	"aws_sns_topic":             "arn",
	"aws_sqs_queue":             "url",
}

// IDArgument returns the argument that is also the id of a type's objects, or "".
func IDArgument(typ string) string { return idArguments[typ] }

// AreAliases reports whether two attributes of one object are taken for the same wherever
// an argument refers to it.
func AreAliases(typ, a, b string) bool {
	if names := []string{"id", "name", "region"}; typ == "data.aws_region" {
		return slices.Contains(names, a) && slices.Contains(names, b)
	}
	other := cmp.Or(IDArgument(typ), idAttributes[typ])
	if other == "" && Of(typ) == "google" {
		other = "self_link"
	}
	return other != "" && ((a == "id" && b == other) || (a == other && b == "id"))
}
