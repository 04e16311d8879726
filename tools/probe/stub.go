package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// What the providers are configured with. A default that holds one of these comes
// from the provider block, and differs from user to user.
const (
	awsRegion     = "us-east-1"
	googleProject = "probe-project"
	googleRegion  = "us-central1"
	azureID       = "00000000-0000-0000-0000-000000000000"
)

// A stub stands in for every cloud. It serves the made-up sign-in that a provider
// needs to configure itself, and refuses nearly everything else.
type stub struct {
	plain, secure *httptest.Server
	home          string
}

// onlyLoopback fails unless nothing can leave this network namespace.
func onlyLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("providers are run only where loopback is the one network; use tools/probe/run")
		}
	}
	return nil
}

func startStub(home string) (*stub, error) {
	s := &stub{home: home}
	s.plain, s.secure = httptest.NewServer(s), httptest.NewTLSServer(s)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.secure.Certificate().Raw})
	return s, os.WriteFile(filepath.Join(home, "ca.pem"), certificate, 0o600)
}

func (s *stub) close() {
	s.plain.Close()
	s.secure.Close()
}

func (s *stub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch {
	case strings.HasSuffix(r.URL.Path, "/metadata/endpoints"):
		cloud := fmt.Sprintf(`{"name": "Stub", "resourceManager": %[1]q, "microsoftGraphResourceId": %[1]q,
			"suffixes": {"storage": "localhost", "keyVaultDns": "localhost"},
			"authentication": {"loginEndpoint": %[1]q, "audiences": [%[1]q], "tenant": "common", "identityProvider": "AAD"}}`, s.secure.URL)
		if r.URL.Query().Get("api-version") < "2022" { // the older form lists all clouds
			cloud = "[" + cloud + "]"
		}
		fmt.Fprint(w, cloud)
	case strings.HasSuffix(r.URL.Path, "/token"):
		claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"oid": %[1]q, "tid": %[1]q, "appid": %[1]q}`, azureID))
		fmt.Fprintf(w, `{"access_token": "e30.%s.x", "token_type": "Bearer", "expires_in": 86400}`, claims)
	case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".DescribeTable"): // every update of a table asks
		fmt.Fprint(w, `{"Table": {"TableName": "alpha", "TableStatus": "ACTIVE"}}`)
	case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".ValidateStateMachineDefinition"):
		fmt.Fprint(w, `{"result": "OK"}`)
	default:
		http.Error(w, "{}", http.StatusBadRequest)
	}
}

// environment returns all the variables that a provider gets: none of the user's.
func (s *stub) environment() []string {
	return []string{
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "PLUGIN_PROTOCOL_VERSIONS=5",
		"HOME=" + s.home, "TMPDIR=" + s.home, "SSL_CERT_FILE=" + filepath.Join(s.home, "ca.pem"),
		"HTTPS_PROXY=" + s.plain.URL, "HTTP_PROXY=" + s.plain.URL, "AWS_ENDPOINT_URL=" + s.plain.URL,
		"AWS_EC2_METADATA_DISABLED=true", "GCE_METADATA_HOST=" + s.plain.Listener.Addr().String(),
		"ARM_PROVIDER_ENHANCED_VALIDATION=false", "CHECKPOINT_DISABLE=1", "GOGC=400", "GOMAXPROCS=1",
		"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_SDK_MUX=off",
	}
}

// settings returns the provider block that points a provider at the stub.
func (s *stub) settings(provider string, schema *block) (cty.Value, error) {
	settings := map[string]any{}
	for name := range schema.blocks {
		settings[name] = []any{}
	}
	switch provider {
	case "aws":
		maps.Copy(settings, s.awsSettings(schema))
	case "azurerm":
		maps.Copy(settings, s.azureSettings(schema))
	case "google":
		account, err := s.googleAccount()
		if err != nil {
			return cty.NilVal, err
		}
		maps.Copy(settings, map[string]any{
			"credentials": account, "universe_domain": "localhost",
			"project": googleProject, "region": googleRegion, "zone": googleRegion + "-a",
		})
	}
	text, err := json.Marshal(settings)
	if err != nil {
		return cty.NilVal, err
	}
	return ctyjson.Unmarshal(text, schema.typ)
}

func (s *stub) awsSettings(schema *block) map[string]any {
	endpoints := map[string]string{} // version 4 does not read AWS_ENDPOINT_URL
	for service := range schema.blocks["endpoints"].attrs {
		endpoints[service] = s.plain.URL
	}
	return map[string]any{
		"region": awsRegion, "access_key": "testing", "secret_key": "testing", "max_retries": 1, "endpoints": []any{endpoints},
		"skip_credentials_validation": true, "skip_requesting_account_id": true, "skip_metadata_api_check": "true",
	}
}

func (s *stub) azureSettings(schema *block) map[string]any {
	settings := map[string]any{
		"metadata_host": s.secure.Listener.Addr().String(), "environment": "Stub", "features": []any{map[string]any{}},
		"subscription_id": azureID, "tenant_id": azureID, "client_id": azureID, "client_secret": "testing",
		"use_cli": false, "use_msi": false,
	}
	if _, ok := schema.attrs["resource_provider_registrations"]; ok {
		settings["resource_provider_registrations"] = "none"
	} else {
		settings["skip_provider_registration"] = true
	}
	return settings
}

// googleAccount makes up the key file of a service account.
func (s *stub) googleAccount() (string, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return "", err
	}
	account, err := json.Marshal(map[string]string{
		"type": "service_account", "client_email": "probe@localhost", "universe_domain": "localhost", "token_uri": s.plain.URL + "/token",
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	})
	return string(account), err
}
