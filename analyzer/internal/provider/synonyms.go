package provider

import (
	"cmp"
	"net/netip"
	"path"
	"strings"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// synonyms holds the arguments for which a provider takes particular values for the
// same, which made-up values do not show. Each gives the gravest effect that is left.
var synonyms = map[string]condition{
	"aws_acm_certificate.subject_alternative_names": sameNames,
	"aws_security_group_rule.protocol":              sameAs(protocolNumber),
	"aws_network_acl_rule.protocol":                 sameAs(protocolNumber),
	"aws_route.destination_ipv6_cidr_block":         sameAs(network),

	// What the cloud always reports if these are left out.
	"aws_eip.domain":                         implied("vpc"),
	"aws_eip.vpc":                            implied("true"),
	"aws_elasticache_replication_group.port": implied("6379"),
	"aws_s3_bucket.object_lock_enabled":      implied("false"),
	"aws_lb_target_group.protocol_version":   implied("HTTP1"),
	"aws_alb_target_group.protocol_version":  implied("HTTP1"),

	"google_compute_instance.boot_disk.initialize_params.image": sameImage,
	"google_compute_instance_template.disk.source_image":        sameImage,
	"google_compute_disk.image":                                 sameImage,
}

// sameAs takes values for the same if they have one canonical form.
func sameAs(canonical func(string) string) condition {
	return func(c change) Effect {
		if old, now, known := c.texts(); known && canonical(old) == canonical(now) {
			return NoChange
		}
		return Replaces
	}
}

// implied takes leaving an argument out for the same as one value.
func implied(text string) condition {
	return func(c change) Effect {
		if written := cmp.Or(c.old, c.now); (c.old == nil || c.now == nil) && written.Text() == text {
			return NoChange
		}
		return Replaces
	}
}

var protocolNumbers = map[string]string{"all": "-1", "icmp": "1", "tcp": "6", "udp": "17", "icmpv6": "58"}

func protocolNumber(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(protocolNumbers[name], name)
}

func network(cidr string) string {
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil {
		return cidr
	}
	return prefix.String()
}

// sameImage doubts an image that is respelled: a family stands for each of its images,
// and either may be written with or without its project.
func sameImage(c change) Effect {
	old, now, known := c.texts()
	old, now = strings.TrimSuffix(path.Base(old), "-lts"), strings.TrimSuffix(path.Base(now), "-lts")
	if known && (strings.HasPrefix(old, now) || strings.HasPrefix(now, old)) {
		return MayReplace
	}
	return Replaces
}

// sameNames disregards a certificate's own domain, which is always among its names.
func sameNames(c change) Effect {
	domain := c.d.after["domain_name"]
	if c.old == nil || c.now == nil || domain == nil || !c.old.IsCollection() || !c.now.IsCollection() {
		return Replaces
	}
	with := func(names *value.Value) *value.Value { return value.NewTuple(append(names.Elems(), domain)) }
	switch c.d.compare(&member{kind: kindSet}, with(c.old), with(c.now)) {
	case Same:
		return NoChange
	case Unsure:
		return MayReplace
	default:
		return Replaces
	}
}
