package provider

import (
	"encoding/json"
	"math"
	"net/netip"
	"regexp"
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
	// effect is what the table says, and declared whether it has an allowed version
	// down as always replacing.
	effect   Effect
	declared bool
}

// texts returns the two values, if both are known primitives.
func (c change) texts() (old, now string, known bool) {
	if c.old == nil || c.now == nil || !c.old.IsPrimitive() || !c.now.IsPrimitive() {
		return "", "", false
	}
	return c.old.Text(), c.now.Text(), true
}

// A condition gives the effect of a change.
type condition func(change) Effect

// decide returns the effect of a change to the member at a path without indexes.
func (t *Type) decide(path string, c change) Effect {
	name := t.name + "." + path
	if c.effect == NoChange {
		return NoChange
	}
	if alike := synonyms[name]; alike != nil && c.effect > InPlace {
		return min(alike(c), c.effect)
	}
	if decide := conditions[name]; decide != nil {
		if effect := decide(c); effect != InPlace || !c.declared {
			return effect
		}
	}
	if c.edit == added && c.effect == MayReplace && t.renames(path, c) {
		return Replaces
	}
	return c.effect
}

// renames reports whether an object goes between a name that the provider makes up
// from a prefix and a timestamp, and a written one that is unlike those.
func (t *Type) renames(path string, c change) bool {
	name, written := path, c.now
	if plain, isPrefix := strings.CutSuffix(path, "_prefix"); isPrefix {
		name, written = plain, c.d.before[plain]
	}
	m := t.root.members[name]
	if m == nil || m.effects[changed] != Replaces || t.root.members[name+"_prefix"] == nil {
		return false
	}
	return !isZero(kindString, written) && written.IsPrimitive() && !timestamp.MatchString(written.Text())
}

var timestamp = regexp.MustCompile(`\d{14}`)

var conditions = map[string]condition{
	"aws_instance.user_data":                             userData,
	"aws_instance.user_data_base64":                      userData,
	"aws_instance.enable_primary_ipv6":                   turnsOff,
	"aws_lb.internal":                                    createdAs("false"),
	"aws_alb.internal":                                   createdAs("false"),
	"aws_elb.internal":                                   createdAs("false"),
	"aws_kms_key.multi_region":                           createdAs("false"),
	"aws_efs_file_system.encrypted":                      createdAs("false"),
	"aws_lb_target_group.target_type":                    createdAs("instance"),
	"aws_alb_target_group.target_type":                   createdAs("instance"),
	"aws_vpc.cidr_block":                                 vpcRange,
	"aws_vpc.instance_tenancy":                           unless("dedicated", "default"),
	"aws_ssm_parameter.tier":                             only("Advanced", "Standard"),
	"aws_organizations_organization.feature_set":         only("ALL", "CONSOLIDATED_BILLING"),
	"aws_instance.instance_type":                         changesProcessor,
	"aws_lb.subnets":                                     ofNetworkBalancer,
	"aws_lb.subnet_mapping":                              ofNetworkBalancer,
	"aws_lb.security_groups":                             ofNetworkBalancer,
	"aws_alb.subnets":                                    ofNetworkBalancer,
	"aws_alb.subnet_mapping":                             ofNetworkBalancer,
	"aws_alb.security_groups":                            ofNetworkBalancer,
	"aws_rds_cluster.storage_type":                       onlyIf("engine", func(engine string) bool { return !strings.HasPrefix(engine, "aurora") }),
	"aws_elasticache_cluster.node_type":                  onlyIf("engine", func(engine string) bool { return engine == "memcached" }),
	"aws_elasticache_cluster.engine_version":             downgrades,
	"aws_elasticache_replication_group.engine_version":   downgrades,
	"aws_msk_cluster.kafka_version":                      downgrades,
	"aws_mwaa_environment.airflow_version":               downgrades,
	"aws_sagemaker_notebook_instance.volume_size":        shrinks,
	"aws_nat_gateway.secondary_private_ip_address_count": onlyIf("connectivity_type", func(kind string) bool { return kind == "private" }),
	"aws_fsx_ontap_file_system.ha_pairs":                 onlyIf("deployment_type", func(kind string) bool { return kind == "SINGLE_AZ_1" }),
	"aws_dynamodb_table.hash_key":                        onceSet,
	"aws_secretsmanager_secret_version.secret_string":    onceSet,

	"azurerm_storage_container.storage_account_id":           onceSet,
	"azurerm_storage_container.storage_account_name":         onceSet,
	"azurerm_storage_queue.storage_account_id":               onceSet,
	"azurerm_storage_queue.storage_account_name":             onceSet,
	"azurerm_storage_share.storage_account_id":               onceSet,
	"azurerm_storage_share.storage_account_name":             onceSet,
	"azurerm_storage_account.account_replication_type":       values(changesZones),
	"azurerm_storage_account.account_kind":                   values(func(old, now string) bool { return old != "Storage" && now != "StorageV2" }),
	"azurerm_storage_account.large_file_share_enabled":       turnsOff,
	"azurerm_kubernetes_cluster.oidc_issuer_enabled":         turnsOff,
	"azurerm_postgresql_flexible_server.administrator_login": values(func(old, _ string) bool { return old != "" }),
	"azurerm_redis_cache.sku_name":                           lowers("Basic", "Standard", "Premium"),
	"azurerm_mssql_database.sku_name": values(func(old, now string) bool {
		return strings.HasPrefix(old, "HS") && !strings.HasPrefix(now, "HS")
	}),
	"azurerm_postgresql_flexible_server.storage_mb":   since('4', shrinks),
	"azurerm_mysql_flexible_server.storage.size_gb":   shrinks,
	"azurerm_express_route_circuit.bandwidth_in_mbps": shrinks,

	"azurerm_kubernetes_cluster_node_pool.upgrade_settings.drain_timeout_in_minutes":  clears,
	"azurerm_kubernetes_cluster_node_pool.upgrade_settings.undrainable_node_behavior": clears,
	"azurerm_managed_redis.sku_name":                             sometimes,
	"azurerm_orchestrated_virtual_machine_scale_set.sku_profile": onRemoval,
	"azurerm_postgresql_flexible_server.identity.type":           losesUserIdentity,
	"azurerm_storage_account.immutability_policy.state":          values(func(old, _ string) bool { return old == "Locked" }),

	"google_bigquery_table.schema":                     tableSchema,
	"google_compute_disk.size":                         shrinks,
	"google_redis_instance.redis_version":              downgrades,
	"google_compute_region_disk.size":                  shrinks,
	"google_compute_subnetwork.ip_cidr_range":          values(narrows),
	"google_compute_instance.metadata_startup_script":  startupScript,
	"google_storage_bucket.retention_policy.is_locked": turnsOff,

	// These stay in place only for a state from before tls 4.0, which holds hashes.
	"tls_cert_request.private_key_pem":           always,
	"tls_self_signed_cert.private_key_pem":       always,
	"tls_locally_signed_cert.ca_cert_pem":        always,
	"tls_locally_signed_cert.ca_private_key_pem": always,
	"tls_locally_signed_cert.cert_request_pem":   always,
}

// hasFixedDefaults lists the blocks that an object has even if none is written, and
// whose arguments then have their defaults, whatever the account's settings.
var hasFixedDefaults = map[string]bool{"aws_ecr_repository.encryption_configuration": true}

func always(change) Effect { return Replaces }

func sometimes(change) Effect { return MayReplace }

// onRemoval is for a block whose removal may replace.
func onRemoval(c change) Effect { return min(replacesIf(c.edit == removed), MayReplace) }

// clears may replace when a value is taken away.
func clears(c change) Effect {
	stays := c.now != nil && c.now.IsPrimitive() && c.now.Text() != "" && c.now.Text() != "0"
	return min(replacesIf(c.old != nil && !stays), MayReplace)
}

func losesUserIdentity(c change) Effect {
	return min(replacesIf(c.old != nil && c.old.Text() != "SystemAssigned"), MayReplace)
}

// createdAs is for an argument that forces replacement, and has one value in every
// object that was created without it, though no plan shows that default.
func createdAs(text string) condition {
	return func(c change) Effect {
		switch {
		case implied(text)(c) == NoChange:
			return NoChange
		case c.edit == added:
			return Replaces
		default:
			return c.effect
		}
	}
}

// onceSet is for an argument that forces replacement, but has an alternative that one
// can switch to or from.
func onceSet(c change) Effect {
	if c.old == nil || c.now == nil {
		return MayReplace
	}
	return Replaces
}

// onlyIf may replace if another argument passes a test, and otherwise does not.
func onlyIf(name string, test func(string) bool) condition {
	return func(c change) Effect {
		if v := c.d.after[name]; !isAbsent(v) && (!v.Known() || test(v.Text())) {
			return MayReplace
		}
		return InPlace
	}
}

var ofNetworkBalancer = onlyIf("load_balancer_type", func(kind string) bool { return kind == "network" })

var (
	// armInstance matches the EC2 instance types with a Graviton processor.
	armInstance = regexp.MustCompile(`^(a1|[a-z]+\d+g[a-z]*)\.`)
	digits      = regexp.MustCompile(`\d+`)
)

// changesProcessor may replace, as newer providers ask EC2 whether two types share one.
func changesProcessor(c change) Effect {
	old, now, known := c.texts()
	if !known {
		return c.effect // the image has to change too, which replaces
	}
	return min(replacesIf(armInstance.MatchString(old) != armInstance.MatchString(now)), MayReplace)
}

// downgrades replaces for a lower version. What follows its minor number, or an x in
// place of that, is left to doubt.
func downgrades(c change) Effect {
	oldText, newText, _ := c.texts()
	old, now := digits.FindAllString(oldText, -1), digits.FindAllString(newText, -1)
	for i := range min(len(old), len(now)) {
		switch before, after := number(old[i]), number(now[i]); {
		case before < after:
			return InPlace
		case after < before && i < 2:
			return Replaces
		case after < before:
			return MayReplace
		}
	}
	return MayReplace
}

func replacesIf(replaces bool) Effect {
	if replaces {
		return Replaces
	}
	return InPlace
}

// values decides by the two values, if both are known.
func values(replaces func(old, now string) bool) condition {
	return func(c change) Effect {
		old, now, known := c.texts()
		if !known {
			return MayReplace
		}
		return replacesIf(replaces(old, now))
	}
}

// turnsOff replaces for a setting that can be turned on, but not off again.
func turnsOff(c change) Effect {
	if c.now != nil && typed(kindBool, c.now).True() {
		return InPlace
	}
	return values(func(old, _ string) bool { return old == "true" })(c)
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

// A column is a field of a BigQuery table.
type column struct {
	Name, Type, Mode string
	Fields           []column
}

// tableSchema stays in place if columns are only added or described.
func tableSchema(c change) Effect {
	oldText, newText, _ := c.texts()
	var old, now []column
	if json.Unmarshal([]byte(oldText), &old) == nil && json.Unmarshal([]byte(newText), &now) == nil && extends(old, now) {
		return InPlace
	}
	return MayReplace
}

func extends(old, now []column) bool {
	fresh := map[string]column{}
	for _, c := range now {
		fresh[c.Name] = c
	}
	for _, was := range old {
		is, kept := fresh[was.Name]
		if !kept || is.Type != was.Type || is.Mode != was.Mode || !extends(was.Fields, is.Fields) {
			return false
		}
		delete(fresh, was.Name)
	}
	for _, c := range fresh {
		if c.Mode == "REQUIRED" {
			return false
		}
	}
	return true
}
