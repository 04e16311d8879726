package provider

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// arguments reads a body, in which a semicolon ends a line. A bare name is an unknown:
// see relateByName.
func arguments(t testing.TB, text string) Arguments {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte(strings.ReplaceAll(text, ";", "\n")), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	args := Arguments{}
	var read func(prefix string, body *hclsyntax.Body)
	read = func(prefix string, body *hclsyntax.Body) {
		for name, a := range body.Attributes {
			args[prefix+strings.Replace(name, "--count", ".#", 1)] = evaluate(a.Expr)
		}
		counts := map[string]int{}
		for _, b := range body.Blocks {
			read(prefix+b.Type+"."+strconv.Itoa(counts[b.Type])+".", b.Body)
			counts[b.Type]++
			if body.Attributes[b.Type+"--count"] == nil {
				args[prefix+b.Type+".#"] = value.Int(counts[b.Type])
			}
		}
	}
	body, _ := file.Body.(*hclsyntax.Body)
	read("", body)
	return args
}

func evaluate(expr hclsyntax.Expression) *value.Value {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return value.NewUnknown(value.Cause{Reason: value.Computed, Name: e.Traversal.RootName()})
	case *hclsyntax.TupleConsExpr:
		var elems []*value.Value
		for _, inner := range e.Exprs {
			elems = append(elems, evaluate(inner))
		}
		return value.NewTuple(elems)
	default:
		v, _ := expr.Value(nil)
		return value.FromCty(v)
	}
}

// relateByName takes later for known after apply, input for anything, and two other
// names for the ids of two objects.
func relateByName(old, now *value.Value) Relation {
	switch {
	case now.String() == "later":
		return Deferred
	case old.String() == now.String():
		return Same
	case old.String() == "input" || now.String() == "input":
		return Unsure
	default:
		return Different
	}
}

var (
	effectNames = map[Effect]string{InPlace: "update", MayReplace: "may", Replaces: "replace"}
	doubtNames  = map[Doubt]string{
		UnknownType: "(type)", UnknownArgument: "(argument)", Conditional: "(conditional)",
		VersionsDiffer: "(versions)", DeployedValue: "(deployed)", UnknownValue: "(value)",
	}
)

func describe(diffs []Difference) string {
	var parts []string
	for _, d := range diffs {
		parts = append(parts, effectNames[d.Effect]+doubtNames[d.Doubt]+" "+d.Path)
	}
	return strings.Join(parts, ", ")
}

// lookUp takes a type, and after a space a constraint.
func lookUp(spec string) *Type {
	typ, versions, _ := strings.Cut(spec, " ")
	return ResourceType(typ, versions)
}

// nested puts an element so deep that comparing each level twice would never end.
func nested(element string) string {
	return strings.Repeat("[", 100) + element + strings.Repeat("]", 100)
}

func TestDiff(t *testing.T) {
	for _, c := range []struct{ typ, before, after, want string }{
		// Plain arguments.
		{"aws_sqs_queue", `name = "a"; delay_seconds = 1`, `name = "b"; delay_seconds = 2`, "update delay_seconds, replace name"},
		{"aws_db_instance", ``, `storage_encrypted = true`, "replace storage_encrypted"},
		{"aws_db_instance", `storage_encrypted = true`, `storage_encrypted = null`, "replace storage_encrypted"},
		{"aws_subnet", `timeouts { create = "1m" }`, `timeouts { create = "2m" }`, "update timeouts"},
		{"aws_instance", `provisioner { command = "a" }`, `connection { host = "b" }`, ""},
		{"aws_subnet", `novelty = 1`, `novelty = 2`, "may(argument) novelty"},
		{"other_thing", `a = 1; b { c = 1 }; d = 1`, `a = 2; b { c = 2 }; d = "1"`, "may(type) a, may(type) b"},
		{"other_thing", `a = [1, 2]; c = [{ d = { e = 0 } }]`, `a = [2, 1]; b = false; c = [{ d = {} }]`, "may(type) a, may(type) b, may(type) c"},
		{"aws_security_group", "ingress = " + nested("a"), "ingress = " + nested("later"), "update ingress"},
		{"aws_s3_bucket", "website { a = " + nested("1") + " }", "website { a = " + nested("2") + " }", "update website.0.a"},

		// Conditions inside blocks in which nothing always replaces, and on a second argument.
		{"azurerm_kubernetes_cluster_node_pool", `upgrade_settings { drain_timeout_in_minutes = 5 }`, `upgrade_settings { drain_timeout_in_minutes = 0 }`, "may(conditional) upgrade_settings.0.drain_timeout_in_minutes"},
		{"azurerm_kubernetes_cluster_node_pool", `upgrade_settings { drain_timeout_in_minutes = 5 }`, `upgrade_settings { drain_timeout_in_minutes = 9 }`, "update upgrade_settings.0.drain_timeout_in_minutes"},
		{"aws_fsx_ontap_file_system", `deployment_type = "SINGLE_AZ_1"; ha_pairs = 1`, `deployment_type = "SINGLE_AZ_1"; ha_pairs = 2`, "may(conditional) ha_pairs"},
		{"aws_fsx_ontap_file_system", `deployment_type = "SINGLE_AZ_2"; ha_pairs = 1`, `deployment_type = "SINGLE_AZ_2"; ha_pairs = 2`, "update ha_pairs"},

		// Defaults, and what is left to the cloud.
		{"aws_iam_role", ``, `path = "/"`, ""},
		{"aws_iam_role", ``, `path = "/jobs/"`, "replace path"},
		{"aws_security_group", `description = "Managed by Terraform"`, ``, ""},
		{"aws_security_group", ``, `description = ""`, "replace description"},
		{"aws_sqs_queue", ``, `fifo_queue = false; tags = {}; kms_master_key_id = ""`, ""},
		{"aws_subnet", `availability_zone = "us-east-1a"`, ``, ""},
		{"aws_subnet", `availability_zone = "us-east-1a"`, `availability_zone = ""`, ""},
		{"aws_subnet", ``, `availability_zone = "us-east-1a"`, "may(deployed) availability_zone"},
		{"aws_subnet", ``, `region = "eu-west-1"`, "may(deployed) region"},
		{"aws_iam_role", ``, `name = "jobs"`, "replace name"},
		{"aws_iam_role", ``, `name = "terraform-20240101120000000000000001"`, "may(deployed) name"},
		{"aws_iam_role", `name = "jobs"`, `name_prefix = "jobs"`, "replace name_prefix"},
		{"aws_iam_role", ``, `name_prefix = "terraform-"`, "may(deployed) name_prefix"},
		{"random_password", `length = 8`, `length = 8; special = true`, ""},
		{"random_password", `length = 8`, `length = 8; special = false`, "replace special"},
		{"null_resource", ``, `triggers = {}`, "may(deployed) triggers"},
		{"null_resource", `triggers = { a = "" }`, `triggers = { b = "" }`, "replace triggers"},

		// Spellings.
		{"aws_lb_target_group", `port = 8080`, `port = "8080"`, ""},
		{"aws_ebs_volume", `encrypted = "1"`, `encrypted = true`, ""},
		{"azurerm_resource_group", `location = "West Europe"`, `location = "westeurope"`, ""},
		{"azurerm_resource_group", `name = "Shop"`, `name = "shop"`, "replace name"},
		{"aws_route53_record", `name = "WWW.example.com."`, `name = "www.example.com"`, ""},
		{"google_compute_subnetwork", `network = "main"`, `network = "projects/p/global/networks/main"`, ""},
		{"google_compute_subnetwork", `network = "main"`, `network = "projects/p/global/networks/domain"`, "replace network"},
		{"aws_ecs_task_definition", `container_definitions = "[{\"a\": 1, \"b\": 2}]"`, `container_definitions = "[{\"b\":2,\"a\":1}]"`, ""},
		{"aws_ecs_task_definition", `container_definitions = "[{\"a\": 1}]"`, `container_definitions = "[{\"a\": 2}]"`, "replace container_definitions"},
		{"aws_ecs_task_definition", `container_definitions = "[{\"a\": 1}]"`, `container_definitions = "[{\"a\": 1, \"b\": []}]"`, "may(value) container_definitions"},
		{"aws_launch_configuration", `security_groups = ["a", b]`, `security_groups = [b, "a", "a"]`, ""},
		{"aws_launch_configuration", `security_groups = ["a", b]`, `security_groups = [b]`, "replace security_groups"},
		{"aws_security_group_rule", `cidr_blocks = ["a", "b"]`, `cidr_blocks = ["b", "a"]`, "replace cidr_blocks"},
		{"aws_security_group_rule", `protocol = "-1"`, `protocol = "ALL"`, ""},
		{"aws_security_group_rule", `protocol = "tcp"`, `protocol = 17`, "replace protocol"},
		{"aws_acm_certificate", `domain_name = "a"; subject_alternative_names = ["b"]`, `domain_name = "a"; subject_alternative_names = ["b", "a"]`, ""},
		{"aws_acm_certificate", `domain_name = "a"; subject_alternative_names = ["b"]`, `domain_name = "a"; subject_alternative_names = ["a"]`, "replace subject_alternative_names"},
		{"aws_lb", ``, `internal = false`, ""},
		{"aws_lb", ``, `internal = true`, "replace internal"},
		{"aws_lb_target_group", ``, `target_type = "ip"`, "replace target_type"},
		{"aws_eip ~> 5.0", `vpc = true`, `domain = "vpc"`, ""},
		{"aws_elasticache_replication_group", ``, `port = 6379`, ""},
		{"aws_elasticache_replication_group", `port = 6380`, ``, "replace port"},
		{"aws_route", `destination_ipv6_cidr_block = "::0/0"`, `destination_ipv6_cidr_block = "::/0"`, ""},
		{"google_compute_instance", `boot_disk { initialize_params = { image = "debian-12" } }`, `boot_disk { initialize_params = { image = "debian-cloud/debian-12" } }`, "may(conditional) boot_disk.0.initialize_params.0.image"},
		{"google_compute_disk", `image = "debian-cloud/debian-11"`, `image = "debian-cloud/debian-12"`, "replace image"},
		{"aws_vpc", `tags { Name = "a" }`, `tags = { Name = "a", Gone = null }`, ""},
		{"terraform_data", `triggers_replace = 1`, `triggers_replace = "1"`, "replace triggers_replace"},
		{"terraform_data", `triggers_replace = [1, 2]; input = {}`, `triggers_replace = [2, 1]`, "update input, replace triggers_replace"},

		// Unknown values.
		{"aws_subnet", `vpc_id = a`, `vpc_id = a`, ""},
		{"aws_subnet", `vpc_id = a`, `vpc_id = b`, "replace vpc_id"},
		{"aws_subnet", `vpc_id = later`, `vpc_id = later`, "replace vpc_id"},
		{"aws_subnet", ``, `availability_zone = later`, "replace availability_zone"},
		{"aws_subnet", `vpc_id = "a"; tags = {}`, `vpc_id = input; tags = input`, "update(value) tags, may(value) vpc_id"},
		{"aws_launch_configuration", `security_groups = ["a", later]`, `security_groups = ["a", later]`, "replace security_groups"},
		{"aws_launch_configuration", `security_groups = ["a"]`, `security_groups = [input]`, "may(value) security_groups"},

		// Versions.
		{"aws_db_instance ~> 4.0", `identifier = "a"`, `identifier = "b"`, "replace identifier"},
		{"aws_db_instance 5.31.0", `identifier = "a"`, `identifier = "b"`, "update identifier"},
		{"aws_db_instance", `identifier = "a"`, `identifier = "b"`, "update identifier"},
		{"aws_db_instance >= 4.0", `identifier = "a"; engine = "a"`, `identifier = "b"; engine = "b"`, "replace engine, may(versions) identifier"},
		{"aws_db_instance ~> 3.0", `identifier = "a"; engine = "a"`, `identifier = "b"; engine = "b"`, "replace engine, may(versions) identifier"},

		// Blocks.
		{"aws_ecr_repository", `encryption_configuration { encryption_type = "AES256" }`, `encryption_configuration { encryption_type = "KMS" }`, "replace encryption_configuration.0.encryption_type"},
		{"aws_ecr_repository", ``, `encryption_configuration { encryption_type = "AES256" }`, ""},
		{"aws_ecr_repository", ``, `encryption_configuration = [{ encryption_type = "KMS" }]`, "replace encryption_configuration.0.encryption_type"},
		{"aws_ecr_repository", `encryption_configuration { encryption_type = "KMS" }`, ``, ""},
		{"aws_ecr_repository", ``, `image_scanning_configuration { scan_on_push = true }`, "update image_scanning_configuration"},
		{"aws_instance", ``, `root_block_device { encrypted = true }`, "may(deployed) root_block_device.0.encrypted"},
		{"aws_instance", `root_block_device { encrypted = false }`, `root_block_device { encrypted = true }`, "replace root_block_device.0.encrypted"},
		{"aws_instance", `root_block_device { encrypted = true }`, ``, ""},
		{"aws_ecs_task_definition", ``, `runtime_platform {}`, "replace runtime_platform"},
		{"aws_ecs_task_definition", `volume { name = "a" }; volume { name = "b" }`, `volume { name = "b" }; volume { name = "a" }`, ""},
		{"aws_ecs_task_definition", `volume { name = "a" }; volume { name = "b" }`, `volume { name = "b" }`, "replace volume"},
		{"aws_ecs_task_definition", `volume { name = "a" }; volume { name = "b" }`, `volume { name = "c" }; volume { name = "a" }`, "replace volume.0.name"},
		{"aws_ecs_task_definition", ``, `volume--count = input; volume { name = "a" }`, "may(value) volume"},
		{"aws_ecs_task_definition", `volume--count = input; volume { name = "a" }`, `volume--count = input; volume { name = "a" }`, ""},
		{"aws_security_group", `ingress { to_port = 1 }; ingress { to_port = 2 }`, `ingress = [{ to_port = 2, self = false }, { to_port = 1 }]`, ""},
		{"aws_security_group", `ingress { to_port = 1 }`, `ingress { to_port = 2 }`, "update ingress"},

		// Conditions.
		{"aws_instance", `user_data = "a"`, `user_data = "b"`, "update user_data"},
		{"aws_instance", `user_data = "a"`, `user_data = "b"; user_data_replace_on_change = true`, "replace user_data, update user_data_replace_on_change"},
		{"aws_instance", `user_data = "a"; user_data_replace_on_change = input`, `user_data = "b"; user_data_replace_on_change = input`, "may(conditional) user_data"},
		{"aws_vpc", `cidr_block = "10.0.0.0/16"`, `cidr_block = "10.0.0.0/18"`, "replace cidr_block"},
		{"aws_vpc", ``, `instance_tenancy = "dedicated"`, "replace instance_tenancy"},
		{"aws_vpc", `instance_tenancy = "dedicated"`, ``, "update instance_tenancy"},
		{"aws_instance", `instance_type = "t3.micro"`, `instance_type = "g5.xlarge"`, "update instance_type"},
		{"aws_instance", `instance_type = "t3.micro"`, `instance_type = "t4g.micro"`, "may(conditional) instance_type"},
		{"aws_lb", `subnets = [a]`, `subnets = [b]`, "update subnets"},
		{"aws_lb", `subnets = [a]; load_balancer_type = "network"`, `subnets = [b]; load_balancer_type = "network"`, "may(conditional) subnets"},
		{"aws_lb ~> 4.0", `subnet_mapping { subnet_id = a }`, `subnet_mapping { subnet_id = a }; subnet_mapping { subnet_id = b }`, "replace subnet_mapping"},
		{"aws_elasticache_replication_group", `engine_version = "6.x"`, `engine_version = "7.1"`, "update engine_version"},
		{"aws_elasticache_replication_group", `engine_version = "7.1"`, `engine_version = "6.2"`, "replace engine_version"},
		{"aws_elasticache_replication_group", `engine_version = "6.x"`, `engine_version = "6.2"`, "may(conditional) engine_version"},
		{"azurerm_storage_container", `storage_account_id = later`, `storage_account_id = later`, "replace storage_account_id"},
		{"azurerm_storage_container", `storage_account_name = "a"`, `storage_account_id = a`, "may(conditional) storage_account_id, may(conditional) storage_account_name"},
		{"google_bigquery_table", `schema = "[{\"name\": \"a\"}]"`, `schema = "[{\"name\": \"a\"}, {\"name\": \"b\"}]"`, "update schema"},
		{"google_bigquery_table", `schema = "[{\"name\": \"a\"}]"`, `schema = "[{\"name\": \"b\"}]"`, "may(conditional) schema"},
		{"google_compute_disk", `size = 100`, `size = 50`, "replace size"},
		{"google_compute_disk", `size = 50`, `size = 100`, "update size"},
		{"google_compute_disk", `size = 50`, ``, ""},
		{"google_compute_disk", ``, `size = 50`, "may(conditional) size"},
		{"google_compute_subnetwork", `ip_cidr_range = "10.0.1.0/24"`, `ip_cidr_range = "10.0.0.0/20"`, "update ip_cidr_range"},
		{"google_compute_subnetwork", `ip_cidr_range = "10.0.0.0/20"`, `ip_cidr_range = "10.0.0.0/24"`, "replace ip_cidr_range"},
		{"azurerm_storage_account", `account_replication_type = "LRS"`, `account_replication_type = "GRS"`, "update account_replication_type"},
		{"azurerm_storage_account", `account_replication_type = "LRS"`, `account_replication_type = "GZRS"`, "replace account_replication_type"},
		{"tls_self_signed_cert", `private_key_pem = later`, `private_key_pem = later`, "replace private_key_pem"},
	} {
		got := describe(lookUp(c.typ).Diff(arguments(t, c.before), arguments(t, c.after), relateByName))
		if got != c.want {
			t.Errorf("%s from {%s} to {%s}:\n got %s\nwant %s", c.typ, c.before, c.after, got, c.want)
		}
	}
}

func TestRenewed(t *testing.T) {
	for _, c := range []struct{ typ, before, after, want string }{
		{"terraform_data", `input = 1`, `input = 2`, "output"},
		{"terraform_data", `input = 1`, `input = input`, ""},
		{"aws_launch_template", `image_id = "a"`, `image_id = "b"`, "latest_version"},
		{"aws_launch_template", `update_default_version = true`, `update_default_version = true; image_id = "b"`, "default_version latest_version"},
		{"aws_launch_template", `description = "a"`, `description = "b"`, ""},
		{"aws_lambda_function", `filename = "a"`, `filename = "b"`, "last_modified"},
		{"aws_lambda_function", `publish = true`, `publish = true; timeout = 9`, "qualified_arn qualified_invoke_arn version"},
		{"aws_vpc", ``, `tags = { a = "b" }`, ""},
	} {
		typ, after := lookUp(c.typ), arguments(t, c.after)
		got := typ.Renewed(typ.Diff(arguments(t, c.before), after, relateByName), after)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s from {%s} to {%s}: got %q, want %q", c.typ, c.before, c.after, got, c.want)
		}
	}
}

func TestAttributes(t *testing.T) {
	role := lookUp("aws_iam_role")
	for attr, want := range map[string]bool{"id": true, "arn": true, "name": true, "path": false, "description": false, "tags_all": false} {
		if role.Computed(attr) != want {
			t.Errorf("Computed(%s) is %t", attr, !want)
		}
	}
	for typ, want := range map[string]bool{
		"aws_db_instance": true, "aws_iam_role": false, "aws_batch_job_queue": false, "other_thing": false,
		"kubernetes_persistent_volume_claim_v1": true, "github_repository": true, "github_team_repository": false,
	} {
		if Stateful(typ) != want {
			t.Errorf("Stateful(%s) is not %t", typ, want)
		}
	}
	for typ, want := range map[string][]string{
		"aws_iam_role_policy_attachment": {"policy_arn", "role"},
		"aws_s3_bucket":                  {"bucket", "bucket_prefix"},
		"azurerm_virtual_network":        {"name", "resource_group_name"},
		"aws_kms_key":                    nil,
	} {
		if got := lookUp(typ).Identity(); !slices.Equal(got, want) {
			t.Errorf("%s is identified by %q, want %q", typ, got, want)
		}
	}
}
