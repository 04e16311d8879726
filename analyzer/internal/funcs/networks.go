package funcs

import (
	"math/big"
	"net"
	"regexp"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsteady/tfsteady/analyzer/internal/value"
)

// leadingZeros matches what Terraform allows before a number in an IPv4 address or
// a prefix length, and package net does not.
var leadingZeros = regexp.MustCompile(`(^|[./])0+(\d)`)

func parseNetwork(v *value.Value) *net.IPNet {
	_, network, _ := net.ParseCIDR(leadingZeros.ReplaceAllString(v.Text(), "$1$2"))
	return network
}

// networkFunc adapts a function of a prefix and of whole numbers.
func networkFunc(least, most int, f func(*net.IPNet, []*big.Int) *value.Value) entry {
	return entry{least, most, func(_ Host, args values) *value.Value {
		network := parseNetwork(args[0])
		if network == nil {
			return invalid()
		}
		numbers := make([]*big.Int, len(args)-1)
		for i, arg := range args[1:] {
			n := value.Convert(arg, cty.Number)
			if isUnknown(n) {
				return n
			}
			if n.Kind() != value.Number || !n.Cty().AsBigFloat().IsInt() {
				return invalid()
			}
			numbers[i], _ = n.Cty().AsBigFloat().Int(nil)
		}
		return f(network, numbers)
	}, computed}
}

// extended returns the length of a prefix with more bits, if an address has room for them.
func extended(network *net.IPNet, bits *big.Int) (int, bool) {
	length, most := network.Mask.Size()
	if bits.Cmp(big.NewInt(int64(most-length))) > 0 {
		return 0, false
	}
	return length + int(bits.Int64()), true
}

func cidrhost(network *net.IPNet, n []*big.Int) *value.Value {
	host, err := cidr.HostBig(network, n[0])
	if err != nil {
		return invalid()
	}
	return value.Str(host.String())
}

func cidrnetmask(network *net.IPNet, _ []*big.Int) *value.Value {
	if network.IP.To4() == nil {
		return invalid()
	}
	return value.Str(net.IP(network.Mask).String())
}

func cidrsubnet(network *net.IPNet, n []*big.Int) *value.Value {
	if n[0].Sign() < 0 || n[1].Sign() < 0 {
		return unsure("cidrsubnet() with a negative number")
	}
	if _, ok := extended(network, n[0]); !ok || n[1].BitLen() > int(n[0].Int64()) {
		return invalid()
	}
	subnet, err := cidr.SubnetBig(network, int(n[0].Int64()), n[1])
	if err != nil {
		return invalid()
	}
	return value.Str(subnet.String())
}

func cidrsubnets(network *net.IPNet, widths []*big.Int) *value.Value {
	var subnets values
	var last *net.IPNet
	for _, bits := range widths {
		length, ok := extended(network, bits)
		if !ok || bits.Sign() <= 0 {
			return invalid()
		}
		if bits.Int64() > 32 {
			return unsure("cidrsubnets() with more than 32 new bits")
		}
		if last == nil {
			last, _ = cidr.PreviousSubnet(network, length)
		}
		next, wrapped := cidr.NextSubnet(last, length)
		if wrapped || !network.Contains(next.IP) {
			return invalid()
		}
		last, subnets = next, append(subnets, value.Str(next.String()))
	}
	return value.NewList(cty.String, subnets)
}

// cidrcontains takes an address or a prefix, of the same family as the container.
func cidrcontains(_ Host, args values) *value.Value {
	outer, inner := parseNetwork(args[0]), parseNetwork(args[1])
	first := net.ParseIP(leadingZeros.ReplaceAllString(args[1].Text(), "$1$2"))
	last := first
	if strings.Contains(args[1].Text(), "/") && inner != nil {
		first, last = cidr.AddressRange(inner)
	}
	if outer == nil || first == nil || (outer.IP.To4() == nil) != (first.To4() == nil) {
		return invalid()
	}
	return value.Truth(outer.Contains(first) && outer.Contains(last))
}
