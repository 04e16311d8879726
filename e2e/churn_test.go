//go:build tools

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

const sixKindsModule = awsScalingGroup + `
resource "aws_autoscaling_schedule" "morning" {
  scheduled_action_name  = "morning"
  autoscaling_group_name = aws_autoscaling_group.web.name
  recurrence             = "0 7 * * *"
  desired_capacity       = 1
  lifecycle {
    ignore_changes = all # moto does not give it back as AWS does
  }
}

resource "aws_security_group" "app" {
  vpc_id = aws_vpc.main.id
}

resource "aws_instance" "app" {
  ami             = "ami-12c6146b"
  instance_type   = "t3.micro"
  subnet_id       = aws_subnet.a.id
  security_groups = [aws_security_group.app.id]
}

data "aws_ami" "os" {
  most_recent = true
  owners      = ["123456789012"]
  filter {
    name   = "name"
    values = ["vendor-*"]
  }
}

resource "aws_instance" "bastion" {
  ami           = data.aws_ami.os.id
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.a.id
  # bastion
}

resource "aws_iam_role_policy" "read" {
  role   = "ours"
  name   = "data"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}

resource "aws_iam_role_policy" "write" {
  role = "ours"
  name = "data" # again
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:PutObject", Resource = "*" }] })

  depends_on = [aws_iam_role_policy.read] # so that this one wins
}

` + sharedAttachment + `
resource "terraform_data" "upstream" {
  input = "one"
}

module "worker" {
  source     = "./worker"
  depends_on = [terraform_data.upstream]
}
`

const sharedAttachment = `resource "aws_iam_policy_attachment" "logs" {
  name       = "logs"
  roles      = ["ours"]
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
`

const workerModule = `
data "aws_vpc" "shared" {
  default = true
}

resource "aws_security_group" "this" {
  vpc_id = data.aws_vpc.shared.id
  # waits
}
`

const (
	beforeDeployment = `
import json
trust = json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]})
for role in "ours", "theirs":
    aws("iam").create_role(RoleName=role, AssumeRolePolicyDocument=trust)
aws("ec2").register_image(Name="vendor-1")
`
	afterDeployment = `
aws("ec2").register_image(Name="vendor-2")
aws("iam").attach_role_policy(RoleName="theirs", PolicyArn="arn:aws:iam::aws:policy/ReadOnlyAccess")
aws("autoscaling").set_desired_capacity(AutoScalingGroupName="web", DesiredCapacity=1)
`
)

// One deployment serves six rules, since each run of the provider is slow. Every change in
// the second plan is one rule's, and the hints and the fix end them all.
func TestHintsEndSixKindsOfChurn(t *testing.T) {
	t.Parallel()
	module := strings.Replace(sixKindsModule, "  # group\n", "  desired_capacity = 0\n  # group\n", 1)
	w := newAWSWorkspace(t, newAWS, files{"main.tf": module, "worker/main.tf": workerModule})
	hints := w.awsHints("autoscaled-capacity", "security-group-as-name", "floating-image",
		"competing-owners", "account-wide-attachment", "deferred-data-source")
	w.outside(beforeDeployment)
	w.apply()

	w.outside(afterDeployment)
	module = strings.Replace(module, `input = "one"`, `input = "two"`, 1)
	w.write(files{"main.tf": module})
	w.wantChanges("update aws_autoscaling_group.web", "replace aws_instance.app", "replace aws_instance.bastion",
		"update aws_iam_role_policy.read", "update aws_iam_policy_attachment.logs",
		"update terraform_data.upstream", "replace module.worker.aws_security_group.this")

	waiting := regexp.MustCompile(`(?m)(^  .*\n)+`).FindAllString(hints[5], 3)
	w.write(files{
		"main.tf": strings.NewReplacer("  # group\n", firstCode(hints[0]), "  # bastion\n", firstCode(hints[2]),
			"  name = \"data\" # again\n", firstCode(hints[3]), sharedAttachment, firstCode(hints[4]),
			"  depends_on = [terraform_data.upstream]\n", waiting[0]).Replace(module),
		"worker/main.tf": waiting[1] + strings.Replace(workerModule, "  # waits\n", waiting[2], 1),
	})
	w.must(binary(t), "--fix")
	w.awsHints()
	w.wantChanges("update aws_iam_role_policy.read", "replace aws_iam_role_policy.write", "update terraform_data.upstream",
		"create aws_iam_role_policy_attachment.logs", "forget aws_iam_policy_attachment.logs")
}
