package provider

import (
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// This file holds what plans with made-up values cannot find out: on which values, or
// on which other arguments, a replacement depends. The facts come from real plans and
// from the providers' sources.

// A change is an edit of one member, as a condition sees it.
type change struct {
	d    *differ
	edit edit
	// old and now are the values, or else the defaults, or nil. A block has neither.
	old, now *value.Value
	// effect is what the table says.
	effect Effect
}

// A condition gives the effect of a change.
type condition func(change) Effect

// decide returns the effect of a change to the member at a path without indexes.
func (t *Type) decide(path string, c change) Effect {
	name := t.name + "." + path
	switch decide := conditions[name]; {
	case c.effect == NoChange:
		return NoChange
	case decide != nil:
		return decide(c)
	case doubtful[name]:
		return max(c.effect, MayReplace)
	case c.edit == added && c.effect == MayReplace && t.wasGenerated(path, c):
		return Replaces
	default:
		return c.effect
	}
}

// wasGenerated reports whether an object is given a name for the first time, and one
// unlike those that the provider makes up from a prefix and a timestamp.
func (t *Type) wasGenerated(path string, c change) bool {
	if t.root.members[path+"_prefix"] == nil || c.now == nil || t.root.members[path].effects[changed] != Replaces {
		return false
	}
	const timestamp = 14
	digits := 0
	for _, r := range c.now.Text() {
		digits++
		if r < '0' || r > '9' {
			digits = 0
		}
		if digits == timestamp {
			return false
		}
	}
	return c.now.IsPrimitive()
}

var conditions = map[string]condition{
	"aws_instance.user_data":                     userData,
	"aws_instance.user_data_base64":              userData,
	"aws_instance.enable_primary_ipv6":           from("true"),
	"aws_vpc.cidr_block":                         vpcRange,
	"aws_vpc.instance_tenancy":                   unless("dedicated", "default"),
	"aws_ssm_parameter.tier":                     only("Advanced", "Standard"),
	"aws_organizations_organization.feature_set": only("ALL", "CONSOLIDATED_BILLING"),

	"azurerm_storage_account.account_replication_type":       values(changesZones),
	"azurerm_storage_account.account_kind":                   values(func(old, now string) bool { return old != "Storage" && now != "StorageV2" }),
	"azurerm_storage_account.large_file_share_enabled":       from("true"),
	"azurerm_kubernetes_cluster.oidc_issuer_enabled":         from("true"),
	"azurerm_postgresql_flexible_server.administrator_login": values(func(old, _ string) bool { return old != "" }),
	"azurerm_redis_cache.sku_name":                           lowers("Basic", "Standard", "Premium"),
	"azurerm_mssql_database.sku_name": values(func(old, now string) bool {
		return strings.HasPrefix(old, "HS") && !strings.HasPrefix(now, "HS")
	}),
	"azurerm_postgresql_flexible_server.storage_mb":    since('4', shrinks),
	"azurerm_mysql_flexible_server.storage.size_gb":    shrinks,
	"azurerm_express_route_circuit.bandwidth_in_mbps":  shrinks,
	"google_compute_disk.size":                         shrinks,
	"google_compute_region_disk.size":                  shrinks,
	"google_compute_subnetwork.ip_cidr_range":          values(narrows),
	"google_compute_instance.metadata_startup_script":  startupScript,
	"google_storage_bucket.retention_policy.is_locked": from("true"),

	// These stay in place only for a state from before tls 4.0, which holds hashes.
	"tls_cert_request.private_key_pem":           always,
	"tls_self_signed_cert.private_key_pem":       always,
	"tls_locally_signed_cert.ca_cert_pem":        always,
	"tls_locally_signed_cert.ca_private_key_pem": always,
	"tls_locally_signed_cert.cert_request_pem":   always,
}

// doubtful lists members that replace under conditions that no made-up value met.
var doubtful = map[string]bool{"azurerm_managed_disk.encryption_settings": true}

// hasFixedDefaults lists the blocks that an object has even if none is written, and
// whose arguments then have their defaults, whatever the account's settings.
var hasFixedDefaults = map[string]bool{"aws_ecr_repository.encryption_configuration": true}

func always(change) Effect { return Replaces }

func replacesIf(replaces bool) Effect {
	if replaces {
		return Replaces
	}
	return InPlace
}

// values decides by the two values, if both are known.
func values(replaces func(old, now string) bool) condition {
	return func(c change) Effect {
		if c.old == nil || c.now == nil || !c.old.IsPrimitive() || !c.now.IsPrimitive() {
			return MayReplace
		}
		return replacesIf(replaces(c.old.Text(), c.now.Text()))
	}
}

// from replaces if the value was the given one. One that was not written was not that.
func from(last string) condition {
	return func(c change) Effect {
		if c.edit == added && c.now.Text() == last {
			return InPlace
		}
		return values(func(old, _ string) bool { return old == last })(c)
	}
}

func only(before, after string) condition {
	return func(c change) Effect {
		if c.now != nil && c.now.IsPrimitive() && c.now.Text() != after {
			return InPlace
		}
		return values(func(old, _ string) bool { return old == before })(c)
	}
}

func unless(before, after string) condition {
	return values(func(old, now string) bool { return old != before || now != after })
}

func lowers(ranks ...string) condition {
	return values(func(old, now string) bool { return slices.Index(ranks, now) < slices.Index(ranks, old) })
}

var shrinks = values(func(old, now string) bool { return number(now) < number(old) })

func number(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

// since trusts a condition to replace only from a major version on.
func since(major byte, decide condition) condition {
	return func(c change) Effect {
		if c.d.typ.majors[0] < major {
			return min(decide(c), MayReplace)
		}
		return decide(c)
	}
}

// changesZones reports whether a storage account becomes or ceases to be zone-redundant.
func changesZones(old, now string) bool {
	return strings.HasSuffix(strings.ToUpper(old), "ZRS") != strings.HasSuffix(strings.ToUpper(now), "ZRS")
}

// narrows reports whether a new range lacks an address of the old.
func narrows(old, now string) bool {
	before, _ := netip.ParsePrefix(old)
	after, _ := netip.ParsePrefix(now)
	return !after.Contains(before.Addr()) || after.Bits() > before.Bits()
}

// whenSet returns the effect that an argument has if a bool is true after the change,
// and the other if it is not.
func whenSet(setting *value.Value, effect, otherwise Effect) Effect {
	switch {
	case isZero(kindBool, setting):
		return otherwise
	case setting.Known():
		return effect
	default:
		return MayReplace
	}
}

func userData(c change) Effect {
	effect := Replaces
	// The same script may have moved between the two arguments.
	if c.edit == added || c.edit == removed {
		set := func(args Arguments) bool { return !isAbsent(args["user_data"]) || !isAbsent(args["user_data_base64"]) }
		if set(c.d.before) && set(c.d.after) {
			effect = MayReplace
		}
	}
	return whenSet(c.d.after["user_data_replace_on_change"], effect, InPlace)
}

// vpcRange replaces, unless an address pool chose the range.
func vpcRange(c change) Effect {
	if c.edit == added || !isZero(kindNumber, c.d.after["ipv4_netmask_length"]) {
		return MayReplace
	}
	return Replaces
}

// startupScript replaces, unless the script moves to or from the metadata.
func startupScript(c change) Effect {
	for _, metadata := range []*value.Value{c.d.before["metadata"], c.d.after["metadata"]} {
		if metadata != nil && (metadata.Kind() == value.Unknown || metadata.Get("startup-script") != nil) {
			return MayReplace
		}
	}
	return Replaces
}

// unversioned lists the arguments of a Lambda function that a new version is not made for.
var unversioned = []string{
	"code_signing_config_arn", "publish", "replace_security_groups_on_destroy", "replacement_security_group_ids",
	"reserved_concurrent_executions", "skip_destroy", "tags", "timeouts",
}

// renewedByCondition returns the attributes that an update of top-level members makes
// unknown only when another argument is set.
func renewedByCondition(typ string, edited []string, after Arguments) []string {
	other := func(names ...string) bool {
		return slices.ContainsFunc(edited, func(name string) bool { return !slices.Contains(names, name) })
	}
	on := func(name string) bool { return whenSet(after[name], Replaces, NoChange) == Replaces }
	switch {
	case typ == "aws_lambda_function" && on("publish") && other(unversioned...):
		return []string{"qualified_arn", "qualified_invoke_arn", "version"}
	case typ == "aws_launch_template" && other("description", "default_version", "update_default_version", "timeouts"):
		if on("update_default_version") {
			return []string{"default_version", "latest_version"}
		}
		return []string{"latest_version"}
	default:
		return nil
	}
}
