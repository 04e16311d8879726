//go:build tools

package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each test here deploys a module that tfsteady flags, sees the fault in a real
// plan, and then sees it gone after --fix or after pasting the code of the hint.

const awsNetwork = `
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "a" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}
`

// awsHints returns the hints of all findings, which must be those of these rules.
func (w *workspace) awsHints(rules ...string) []string {
	w.t.Helper()
	r := w.tfsteady("--format", "json")
	var report struct{ Findings []struct{ Rule, Hint string } }
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		w.t.Fatalf("%v\n%s", err, r)
	}
	var got, hints []string
	for _, f := range report.Findings {
		got, hints = append(got, f.Rule), append(hints, f.Hint)
	}
	if !slices.Equal(got, rules) {
		w.t.Fatalf("found %q, want %q\n%s", got, rules, r)
	}
	return hints
}

// firstCode returns the first run of code lines in a hint.
func firstCode(hint string) string {
	return regexp.MustCompile(`(?m)(^  .*\n)+`).FindString(hint + "\n")
}

// withoutBlocks removes the nested blocks of a type, as a hint tells the user to.
func withoutBlocks(source, header string) string {
	return regexp.MustCompile(`(?ms)^  `+header+` \{$.*?^  \}\n`).ReplaceAllString(source, "")
}

func TestInterfaceRouteDriftsBelowProvider5(t *testing.T) {
	t.Parallel()
	const module = awsNetwork + `
resource "aws_instance" "nat" {
  ami           = "ami-12c6146b" # one of moto's images
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.a.id
}

resource "aws_route_table" "private" {
  vpc_id = aws_vpc.main.id
  route {
    cidr_block           = "0.0.0.0/0"
    network_interface_id = aws_instance.nat.primary_network_interface_id
  }
  route {
    cidr_block = "192.168.0.0/16"
    gateway_id = aws_internet_gateway.main.id
  }
}
`
	t.Run(oldAWS, func(t *testing.T) {
		t.Parallel()
		w := newAWSWorkspace(t, oldAWS, files{"main.tf": module})
		hint := w.awsHints("inline-route-drift")[0]
		w.apply()
		w.wantChanges("update aws_route_table.private")

		w.write(files{"main.tf": withoutBlocks(module, "route") + firstCode(hint)})
		w.awsHints()
		w.wantChanges()
		w.apply()
		w.wantChanges()
	})
	t.Run(newAWS, func(t *testing.T) {
		t.Parallel()
		w := newAWSWorkspace(t, newAWS, files{"main.tf": module})
		w.awsHints()
		w.apply()
		w.wantChanges()
	})
}

func TestFixEndsTheDriftOfAWrongTarget(t *testing.T) {
	t.Parallel()
	w := newAWSWorkspace(t, newAWS, files{"main.tf": awsNetwork + `
resource "aws_nat_gateway" "main" {
  subnet_id         = aws_subnet.a.id
  connectivity_type = "private"
}

resource "aws_route_table" "block" {
  vpc_id = aws_vpc.main.id
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_nat_gateway.main.id
  }
}

resource "aws_route_table" "dynamic" {
  vpc_id = aws_vpc.main.id
  dynamic "route" {
    for_each = { "172.16.0.0/16" = aws_nat_gateway.main.id, "172.17.0.0/16" = aws_nat_gateway.main.id }
    content {
      cidr_block = route.key
      gateway_id = route.value
    }
  }
}

resource "aws_route_table" "object" {
  vpc_id = aws_vpc.main.id
  route = [{
    cidr_block = "0.0.0.0/0", gateway_id = aws_nat_gateway.main.id, nat_gateway_id = null
    carrier_gateway_id = null, core_network_arn = null, destination_prefix_list_id = null
    egress_only_gateway_id = null, ipv6_cidr_block = null, local_gateway_id = null
    network_interface_id = null, transit_gateway_id = null, vpc_endpoint_id = null
    vpc_peering_connection_id = null
  }]
}

resource "aws_route_table" "plain" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "standalone" {
  route_table_id         = aws_route_table.plain.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_nat_gateway.main.id
}
`})
	w.awsHints(slices.Repeat([]string{"route-target-mismatch"}, 4)...)
	w.apply()
	w.wantChanges("update aws_route_table.block", "update aws_route_table.dynamic",
		"update aws_route_table.object", "update aws_route.standalone")

	w.must(binary(t), "--fix")
	w.awsHints()
	w.wantChanges()
}

func TestHintsEndInlineStandaloneConflicts(t *testing.T) {
	t.Parallel()
	const (
		routes = `
resource "aws_route_table" "counted" {
  count  = 2
  vpc_id = aws_vpc.main.id
  route {
    cidr_block = "172.16.${count.index}.0/24"
    gateway_id = aws_internet_gateway.main.id
  }
  dynamic "route" {
    for_each = [{ net = 19 }, { net = 20 }]
    content {
      cidr_block = "172.${route.value.net}.${count.index}.0/24"
      gateway_id = aws_internet_gateway.main.id
    }
  }
}

resource "aws_route_table" "dynamic" {
  vpc_id = aws_vpc.main.id
  dynamic "route" {
    for_each = ["172.17.0.0/16", "172.18.0.0/16"]
    content {
      cidr_block = route.value
      gateway_id = aws_internet_gateway.main.id
    }
  }
}

resource "aws_route" "office" {
  for_each               = { counted = aws_route_table.counted[0].id, dynamic = aws_route_table.dynamic.id }
  route_table_id         = each.value
  destination_cidr_block = "192.168.0.0/16"
  gateway_id             = aws_internet_gateway.main.id
}
`
		group = `
resource "aws_security_group_rule" "ssh" {
  security_group_id = aws_security_group.web.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.0.0.0/8"]
}

resource "aws_security_group" "web" {
  vpc_id = aws_vpc.main.id
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.0.0.0/8"]
  }
}
`
	)
	w := newAWSWorkspace(t, newAWS, files{"main.tf": awsNetwork, "routes.tf": routes, "web.tf": group})
	hints := w.awsHints(slices.Repeat([]string{"inline-standalone-conflict"}, 3)...)
	w.apply()
	w.wantChanges("update aws_route_table.counted[0]", "update aws_route_table.dynamic", "update aws_security_group.web")

	w.write(files{
		"routes.tf": withoutBlocks(routes, `(route|dynamic "route")`) + firstCode(hints[0]) + firstCode(hints[1]),
		"web.tf":    withoutBlocks(group, "ingress") + firstCode(hints[2]),
	})
	w.awsHints()
	// The hint for the rule asks for an import, whose id only the deployment knows.
	id := regexp.MustCompile(`sg-[0-9a-f]+`).FindString(w.must("tofu", "state", "show", "aws_security_group.web"))
	w.must("tofu", "import", "aws_security_group_rule.web_ingress", id+"_ingress_tcp_443_443_10.0.0.0/8")
	w.wantChanges()
	w.apply()
	w.wantChanges()
}

func TestHintKeepsTheCollapsedAddress(t *testing.T) {
	t.Parallel()
	const (
		repeated = "    subnet_id = aws_subnet.a.id # again\n"
		module   = awsNetwork + `
resource "aws_subnet" "b" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.2.0/24"
}

resource "aws_route53_resolver_endpoint" "dns" {
  direction          = "INBOUND"
  security_group_ids = [aws_vpc.main.default_security_group_id]
  ip_address {
    subnet_id = aws_subnet.a.id
  }
  ip_address {
    subnet_id = aws_subnet.b.id
  }
  ip_address {
` + repeated + `  }
}
`
	)
	w := newAWSWorkspace(t, newAWS, files{"main.tf": module})
	w.apply("-target=aws_subnet.a", "-target=aws_subnet.b")
	plannedAddresses := func() int {
		for _, r := range w.plan().PlannedValues.RootModule.Resources {
			if addresses, ok := r.AttributeValues["ip_address"].([]any); ok {
				return len(addresses)
			}
		}
		return 0
	}
	hint := w.awsHints("collapsed-set-block")[0]
	if got := plannedAddresses(); got != 2 {
		t.Errorf("three blocks plan %d addresses, want them merged into 2", got)
	}

	w.write(files{"main.tf": strings.Replace(module, repeated, firstCode(hint), 1)})
	w.awsHints()
	if got := plannedAddresses(); got != 3 {
		t.Errorf("with the hint's code, three blocks plan %d addresses, want 3", got)
	}
}

func TestHintsEndConflictsWithUnwrittenArguments(t *testing.T) {
	t.Parallel()
	const module = `
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  # tags hint
}

resource "aws_ec2_tag" "team" {
  resource_id = aws_vpc.main.id
  key         = "team"
  value       = "net"
}

resource "aws_iam_policy" "read" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}

resource "aws_iam_user" "ops" {
  name = "ops"
}

resource "aws_iam_role" "etl" {
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_policy_attachment" "all" {
  name       = "all"
  policy_arn = aws_iam_policy.read.arn
  users      = [aws_iam_user.ops.name]
  # roles hint
}

resource "aws_iam_role_policy_attachment" "etl" {
  role       = aws_iam_role.etl.name
  policy_arn = aws_iam_policy.read.arn
}
`
	w := newAWSWorkspace(t, newAWS, files{"main.tf": module})
	hints := w.awsHints("inline-standalone-conflict", "inline-standalone-conflict")
	w.apply()
	w.wantChanges("update aws_vpc.main", "update aws_iam_policy_attachment.all")

	paste := strings.NewReplacer("  # tags hint\n", firstCode(hints[0]), "  # roles hint\n", firstCode(hints[1]))
	w.write(files{"main.tf": paste.Replace(module)})
	w.awsHints()
	w.wantChanges()
}

// The adopted defaults claim lists that a table or an ACL of one's own leaves alone.
func TestHintsEndConflictsWithAdoptedDefaults(t *testing.T) {
	t.Parallel()
	const module = awsNetwork + `
resource "aws_vpn_gateway" "office" {
  vpc_id = aws_vpc.main.id
}

resource "aws_default_route_table" "main" {
  default_route_table_id = aws_vpc.main.default_route_table_id
  # table hint
}

resource "aws_route_table" "unwritten" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "written" {
  vpc_id           = aws_vpc.main.id
  propagating_vgws = []
}

resource "aws_vpn_gateway_route_propagation" "office" {
  for_each       = { a = aws_default_route_table.main.id, b = aws_route_table.unwritten.id, c = aws_route_table.written.id }
  route_table_id = each.value
  vpn_gateway_id = aws_vpn_gateway.office.id
}

resource "aws_default_network_acl" "main" {
  default_network_acl_id = aws_vpc.main.default_network_acl_id
  # ACL hint
}

resource "aws_network_acl_association" "a" {
  network_acl_id = aws_default_network_acl.main.id
  subnet_id      = aws_subnet.a.id
}

resource "aws_subnet" "b" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.2.0/24"
}

resource "aws_network_acl" "written" {
  vpc_id     = aws_vpc.main.id
  subnet_ids = []
}

resource "aws_network_acl_association" "b" {
  network_acl_id = aws_network_acl.written.id
  subnet_id      = aws_subnet.b.id
}
`
	w := newAWSWorkspace(t, newAWS, files{"main.tf": module})
	hints := w.awsHints(slices.Repeat([]string{"inline-standalone-conflict"}, 4)...)
	w.apply()
	w.wantChanges("update aws_default_route_table.main", "update aws_route_table.written",
		"update aws_default_network_acl.main", "update aws_network_acl.written")

	paste := strings.NewReplacer("  # table hint\n", firstCode(hints[0]), "  propagating_vgws = []\n", firstCode(hints[1]),
		"  # ACL hint\n", firstCode(hints[2]), "  subnet_ids = []\n", firstCode(hints[3]))
	w.write(files{"main.tf": paste.Replace(module)})
	w.awsHints()
	w.wantChanges()
}

const awsScalingGroup = awsNetwork + `
resource "aws_launch_template" "web" {
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "web" {
  name                      = "web"
  vpc_zone_identifier       = [aws_subnet.a.id]
  min_size                  = 0
  max_size                  = 3
  wait_for_capacity_timeout = "0"
  launch_template {
    id = aws_launch_template.web.id
  }
  # group
}
`

func TestGroupUndoesAttachmentBelowProvider5(t *testing.T) {
	t.Parallel()
	const module = awsScalingGroup + `
resource "aws_lb_target_group" "web" {
  vpc_id   = aws_vpc.main.id
  port     = 80
  protocol = "HTTP"
}

resource "aws_autoscaling_attachment" "web" {
  autoscaling_group_name = aws_autoscaling_group.web.name
  lb_target_group_arn    = aws_lb_target_group.web.arn
}
`
	w := newAWSWorkspace(t, oldAWS, files{"main.tf": module})
	hint := w.awsHints("inline-standalone-conflict")[0]
	w.apply()
	w.wantChanges("update aws_autoscaling_group.web")

	w.write(files{"main.tf": strings.Replace(module, "  # group\n", firstCode(hint), 1)})
	w.awsHints()
	w.wantChanges()
}
