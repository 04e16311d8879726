package secret

import (
	"slices"
	"strings"
	"unicode"
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	// endings are found even where no separator precedes them, as in dbpassword.
	endings = strings.Fields(`password passwd passphrase passcode secret token credential
		apikey privatekey secretkey accesskey connectionstring`)
	// abbreviations must be whole words, since they also end bypass and compass.
	abbreviations = set("pass pw pwd psk creds")
	// compounds are the words that are secret only after one of some others.
	compounds = map[string]map[string]bool{
		"key": set(`access account admin api app application auth client hmac integration license master
			preshared private raw routing secret shared signing subscription`),
		"material": set("key"),
		"string":   set("connection conn"),
		"url":      set("webhook"),
	}
	// forms say how a value is spelled or stored, and not what it is.
	forms = set("b64 base64 content data encoded hash json list map override pem plain plaintext string text value values wo")
	// switches start the names of settings that are about a secret, as in create_password.
	switches = set("allow create disable enable generate get has is manage max min require rotate use")
	// notSecret are the providers' arguments that only sound like secrets.
	notSecret = set("creation_token idempotency_token http_tokens image_pull_secret image_pull_secrets")
	// descriptions end the names of what tells which thing is meant or where it is.
	descriptions = set(`alias arn bucket cidr description domain email env environment from host hostname id identifier index label
		location login name namespace path port prefix project region role stage suffix tag title type user username version zone`)
)

// Name reports whether an argument, field or variable of this name holds a secret:
// password, dbPassword, api_keys and private_key_pem do; key, kms_key_id, secret_name
// and token_ttl do not.
func Name(name string) bool {
	if !mayBeSecret(name) || notSecret[name] {
		return false
	}
	parts := words(name)
	if len(parts) > 1 && (switches[parts[0]] || slices.Contains(parts, "path")) { // as in ssm_path_password
		return false
	}
	for n, word := range slices.Backward(parts) {
		last := strings.TrimSuffix(word, "s")
		if abbreviations[word] || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) }) {
			return true
		}
		if n > 0 && compounds[last][parts[n-1]] {
			return true
		}
		if !forms[word] {
			break
		}
	}
	return false
}

// mayBeSecret looks for the start of a telling word, in either case. It spares nearly
// every name the cost of being split into words.
func mayBeSecret[Text string | []byte](text Text) bool {
	var window [4]byte
	for i := range len(text) {
		window = [4]byte{window[1], window[2], window[3], text[i] | 0x20}
		switch string(window[:]) {
		case "pass", "secr", "toke", "cred", "conn", "webh":
			return true
		}
		if string(window[1:]) == "key" || string(window[1:]) == "psk" || string(window[2:]) == "pw" {
			return true
		}
	}
	return false
}

// Describes reports whether a name is that of a thing's identity or place. Such a
// field is not made secret by standing beside one, as in credentials.username.
func Describes(name string) bool {
	parts := words(name)
	return len(parts) > 0 && descriptions[strings.TrimSuffix(parts[len(parts)-1], "s")]
}

// words splits snake, kebab and camel case into lower-case words. It drops the
// digits that number a name, as in password2.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			spaced.WriteRune(unicode.ToLower(r))
		} else {
			spaced.WriteByte(' ')
		}
		previous = r
	}
	parts := strings.Fields(spaced.String())
	for i, part := range parts {
		if !forms[part] {
			parts[i] = strings.TrimRight(part, "0123456789")
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}
