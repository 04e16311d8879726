package route

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer"
	"github.com/tfsteady/tfsteady/rules/internal/plural"
)

// targetArguments are the arguments of which a route sets one.
var targetArguments = []string{
	"carrier_gateway_id", "core_network_arn", "egress_only_gateway_id", "gateway_id", "instance_id",
	"local_gateway_id", "nat_gateway_id", "network_interface_id", "odb_network_arn",
	"transit_gateway_id", "vpc_endpoint_id", "vpc_peering_connection_id",
}

// A Kind is one kind of thing that a route can lead to.
type Kind struct {
	Noun, prefix string
	// Argument is where a route takes it.
	Argument string
	// types are the resources and data sources whose id, or ids, are of this kind.
	types []string
	// attributes hold an id of this kind in whichever AWS resource has them.
	attributes []string
	// without, if set, constrains the provider versions that lack the argument.
	without string
	// drifts is set where AWS is known to accept the id as a gateway_id and return
	// it in its own field. Other misplaced ids may be refused instead.
	drifts bool
}

var kinds = []*Kind{
	{
		Noun: "an internet gateway", prefix: "igw-", Argument: "gateway_id",
		types: []string{"aws_internet_gateway"}, attributes: []string{"internet_gateway_id"},
	},
	{
		Noun: "a VPN gateway", prefix: "vgw-", Argument: "gateway_id",
		types: []string{"aws_vpn_gateway"}, attributes: []string{"vpn_gateway_id"},
	},
	{
		Noun: "a NAT gateway", prefix: "nat-", Argument: "nat_gateway_id", drifts: true,
		types: []string{"aws_nat_gateway", "aws_nat_gateways"}, attributes: []string{"nat_gateway_id"},
	},
	{
		Noun: "a peering connection", prefix: "pcx-", Argument: "vpc_peering_connection_id", drifts: true,
		types:      []string{"aws_vpc_peering_connection", "aws_vpc_peering_connection_accepter", "aws_vpc_peering_connections"},
		attributes: []string{"vpc_peering_connection_id"},
	},
	{
		Noun: "a transit gateway", prefix: "tgw-", Argument: "transit_gateway_id", drifts: true,
		types: []string{"aws_ec2_transit_gateway"}, attributes: []string{"transit_gateway_id"},
	},
	{
		Noun: "an egress-only gateway", prefix: "eigw-", Argument: "egress_only_gateway_id",
		types: []string{"aws_egress_only_internet_gateway"},
	},
	{
		Noun: "a network interface", prefix: "eni-", Argument: "network_interface_id",
		types:      []string{"aws_network_interface", "aws_network_interfaces"},
		attributes: []string{"network_interface_id", "primary_network_interface_id"},
	},
	{
		Noun: "an instance", prefix: "i-", Argument: "instance_id", without: ">= 5.0",
		types: []string{"aws_instance", "aws_instances"}, attributes: []string{"spot_instance_id"},
	},
	{
		Noun: "a VPC endpoint", prefix: "vpce-", Argument: "vpc_endpoint_id", without: "< 3.15",
		types: []string{"aws_vpc_endpoint"}, attributes: []string{"vpc_endpoint_id", "endpoint_id"},
	},
}

// kindOfTarget tells what an id identifies, or returns nil. The attribute decides
// before the type does: an attachment's transit_gateway_id is a transit gateway.
func kindOfTarget(src analyzer.Source) *Kind {
	for _, kind := range kinds {
		if kind.matches(src) {
			return kind
		}
	}
	return nil
}

// idSerial matches what follows the prefix of an id or of a stand-in for one. Neither
// tgw-attach-1 nor nat-gateway is such.
var idSerial = regexp.MustCompile(`^([0-9a-f]+|[0-9][0-9a-zA-Z]*|[xX]+)$`)

func (k *Kind) matches(src analyzer.Source) bool {
	if src.Kind == analyzer.Literal {
		if src.Value.Type() != cty.String {
			return false
		}
		serial, ok := strings.CutPrefix(src.Value.AsString(), k.prefix)
		return ok && idSerial.MatchString(serial)
	}
	blockType := src.Block.Labels[0]
	if src.Attr == "ids" || (src.Attr == "id" && !plural.Is(blockType)) {
		return slices.Contains(k.types, blockType)
	}
	last := src.Attr[strings.LastIndex(src.Attr, ".")+1:]
	return strings.HasPrefix(blockType, "aws_") && !strings.HasPrefix(src.Attr, "tags") && slices.Contains(k.attributes, last)
}

// available reports whether every provider version in use has the argument.
func (k *Kind) available(pass *analyzer.Pass) bool {
	return k.without == "" || !pass.MayUse("aws", k.without)
}
