package provider

import "slices"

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

// IDArgument returns the argument that is also the id of a type's objects, or "".
func IDArgument(typ string) string { return idArguments[typ] }

// AreAliases reports whether two attributes of one object are taken for the same wherever
// an argument refers to it.
func AreAliases(typ, a, b string) bool {
	if names := []string{"id", "name", "region"}; typ == "data.aws_region" {
		return slices.Contains(names, a) && slices.Contains(names, b)
	}
	other := IDArgument(typ)
	if other == "" && Of(typ) == "google" {
		other = "self_link"
	}
	return other != "" && ((a == "id" && b == other) || (a == other && b == "id"))
}
