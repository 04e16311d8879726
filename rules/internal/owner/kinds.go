// Package owner finds resources that write different content to an object which exists once.
package owner

import (
	"slices"
	"strings"
)

// A Kind is a resource type whose create call overwrites whatever is there.
type Kind struct {
	// Noun names the object.
	Noun string
	// identity lists the arguments that say which object is meant. If the last is "name",
	// another name gives another object.
	identity []string
	// onTarget is set for Google's IAM resources, whose further arguments name the target.
	onTarget bool
	// notIAM is set where the argument policy is no IAM policy document.
	notIAM bool
}

// kinds holds the AWS types. A role's policy and a bucket's notifications were seen to
// flip in plans of provider 6.46; the others are from the provider's documentation.
var kinds = func() map[string]*Kind {
	all := map[string]*Kind{
		"aws_sqs_queue_policy":             {Noun: "queue policy", identity: []string{"queue_url"}},
		"aws_sns_topic_policy":             {Noun: "topic policy", identity: []string{"arn"}},
		"aws_kms_key_policy":               {Noun: "key policy", identity: []string{"key_id"}},
		"aws_secretsmanager_secret_policy": {Noun: "secret policy", identity: []string{"secret_arn"}},
		"aws_ecr_repository_policy":        {Noun: "repository policy", identity: []string{"repository"}},
		"aws_ecr_lifecycle_policy":         {Noun: "lifecycle policy", identity: []string{"repository"}, notIAM: true},
	}
	for _, holder := range []string{"role", "user", "group"} {
		all["aws_iam_"+holder+"_policy"] = &Kind{Noun: "inline policy", identity: []string{holder, "name"}}
	}
	for part := range strings.FieldsSeq(`notification policy lifecycle_configuration cors_configuration logging
		replication_configuration server_side_encryption_configuration versioning website_configuration`) {
		all["aws_s3_bucket_"+part] = &Kind{Noun: "bucket's " + strings.ReplaceAll(part, "_", " "), identity: []string{"bucket"}}
	}
	return all
}()

var (
	googleBinding = &Kind{Noun: "role binding", identity: []string{"role"}, onTarget: true}
	googlePolicy  = &Kind{Noun: "IAM policy", onTarget: true}
)

func kindOf(typ string) *Kind {
	switch google := strings.HasPrefix(typ, "google_"); {
	case google && strings.HasSuffix(typ, "_iam_binding"):
		return googleBinding
	case google && strings.HasSuffix(typ, "_iam_policy"):
		return googlePolicy
	default:
		return kinds[typ]
	}
}

// identifies reports whether an argument or nested block says which object is meant.
func (k *Kind) identifies(name string) bool {
	if k.onTarget {
		return !slices.Contains([]string{"members", "policy_data"}, name) && !isMeta(name)
	}
	return name == "region" || slices.Contains(k.identity, name)
}

// isContent reports whether an argument or nested block is written to the object.
func (k *Kind) isContent(name string) bool { return !k.identifies(name) && !isMeta(name) }

func isMeta(name string) bool {
	return slices.Contains([]string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "timeouts"}, name)
}
