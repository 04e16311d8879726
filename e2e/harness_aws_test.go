//go:build tools

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The AWS provider versions that .ci/run installs: the last before 5.0, and a recent one.
const (
	oldAWS = "4.67.0"
	newAWS = "6.46.0"
)

// startFakeAWS serves a simulated AWS on loopback until the test ends, and returns its URL.
func startFakeAWS(t *testing.T) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), motoPython(t), "-B", "testdata/fake_aws.py")
	cmd.Env = newWorkspace(t, nil).env
	cmd.Env = append(cmd.Env, "AWS_EC2_METADATA_DISABLED=true")
	cmd.Stderr = t.Output()
	if _, err := cmd.StdinPipe(); err != nil { // the server ends when this closes
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("the simulated AWS did not start: %v", err)
	}
	return strings.TrimSpace(url)
}

// newAWSWorkspace returns a module that is locked to one version of the real AWS
// provider, which talks to a simulated AWS of its own.
func newAWSWorkspace(t *testing.T, version string, content files) *workspace {
	t.Helper()
	w := newWorkspace(t, content)
	url := startFakeAWS(t)
	w.useAWS(version)
	// Version 4 does not read AWS_ENDPOINT_URL. The proxy catches a service that is
	// missing from the list below, so that no request leaves loopback.
	w.env = append(w.env,
		"AWS_ENDPOINT_URL="+url, "HTTP_PROXY="+url, "HTTPS_PROXY="+url, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=testing", "AWS_SECRET_ACCESS_KEY=testing",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
	w.write(files{"provider.tf": fmt.Sprintf(`provider "aws" {
  region                      = "us-east-1"
  max_retries                 = 5 # under load the provider can drop a loopback connection
  skip_metadata_api_check     = true
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_region_validation      = true
  endpoints {
    autoscaling     = %[1]q
    ec2             = %[1]q
    elbv2           = %[1]q
    iam             = %[1]q
    route53resolver = %[1]q
    sts             = %[1]q
  }
}
`, url)})
	return w
}

// outside runs Python against the module's simulated AWS, as someone else would who uses
// the account. In it, aws(SERVICE) is a client.
func (w *workspace) outside(script string) {
	w.t.Helper()
	const clients = "import os, boto3\naws = lambda s: boto3.client(s, region_name='us-east-1', endpoint_url=os.environ['AWS_ENDPOINT_URL'])\n"
	w.must(motoPython(w.t), "-B", "-c", clients+script)
}

func motoPython(t testing.TB) string {
	t.Helper()
	return filepath.Join(filepath.Dir(tool(t, "moto_server")), "python3")
}

// useAWS makes OpenTofu run this provider version, and states it for tfsteady.
func (w *workspace) useAWS(version string) {
	w.t.Helper()
	w.useProviders(map[string]string{"hashicorp/aws": filepath.Dir(tool(w.t, "terraform-provider-aws_v"+version))})
	w.write(files{"versions.tf": fmt.Sprintf(`terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = %q }
  }
}
`, version)})
}
