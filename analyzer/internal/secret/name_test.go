package secret

import (
	"strings"
	"testing"
)

func TestName(t *testing.T) {
	for want, names := range map[bool]string{
		true: `password db_password dbPassword DB_PASSWORD dbpassword passwords password2 password_wo password_hash passwd pwd db_pass
			passphrase secret client_secret secret_string secret-value token authToken api_key apikey api_keys APIKey private_key
			private_key_pem secret_access_key tunnel1_preshared_key psk credentials connection_string slack_webhook_url db.password`,
		false: `key name kms_key_id kms_key secret_name secret_id secret_arn token_ttl password_length password_policy public_key ssh_key
			key_name hash_key partition_key tag_key bypass compass tokenizer creation_token http_tokens create_password
			manage_master_user_password max_tokens value content data string url connection private_key_path api_key_source ssm_path_password _ 1`,
	} {
		for name := range strings.FieldsSeq(names) {
			if Name(name) != want {
				t.Errorf("Name(%q) = %v", name, !want)
			}
		}
	}
}

func TestAssigned(t *testing.T) {
	for _, c := range []struct {
		text           string
		isConfig, want bool
	}{
		{`password = "x"`, true, true},
		{`{"name": "a", "apiKey": "x"}`, true, true},
		{`export DB_PASSWORD=x`, true, true},
		{`  password: x`, false, true},
		{`password = x`, false, true},
		{`run --user=a --token='x'`, false, true},
		{`[{"name": "API_TOKEN", "value": "x"}]`, false, true},
		{`[{"name": "API_TOKEN", "value": "${x}"}, {"name": "PORT", "value": "1"}]`, false, false},
		{`curl -H "Authorization: Bearer x"`, false, true},
		{`curl -H "Authorization: Bearer $TOKEN"`, false, false},
		{`https://hooks.slack.com/services/T0/B0/x`, false, true},
		{`https://example.com/?api_key=x`, false, true},
		{`arn:aws:secretsmanager:r:1:secret:name`, false, false},
		{`automountServiceAccountToken=false`, false, false},
		{`mountToken=True --password=x`, false, true},
		{`password = var.x`, true, false},
		{`password = "${var.x}"`, true, false},
		{`PASSWORD=$(cat file)`, false, false},
		{`secret_name = "x"`, true, false},
		{`password = ""`, true, false},
		{`count = var.password == "" ? 0 : 1`, true, false},
		{`x = var.on ? var.password : null`, true, false},
	} {
		if Assigned(c.text, c.isConfig) != c.want {
			t.Errorf("Assigned(%s) = %v", c.text, !c.want)
		}
	}
}
