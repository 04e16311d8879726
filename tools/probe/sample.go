package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// seeds holds the settings without which a type refuses every plan.
var seeds = map[string]settings{
	"aws_alb_listener":            forwarding("default_action"),
	"aws_alb_listener_rule":       forwarding("action"),
	"aws_dynamodb_table":          {"billing_mode": cty.StringVal("PAY_PER_REQUEST"), "hash_key": cty.StringVal("alpha"), "attribute.name": cty.StringVal("alpha")},
	"aws_lambda_function":         {"handler": cty.StringVal("alpha"), "runtime": cty.StringVal("nodejs18.x"), "filename": cty.StringVal("alpha")},
	"aws_lb_listener":             forwarding("default_action"),
	"aws_lb_listener_rule":        forwarding("action"),
	"aws_lightsail_instance":      {"availability_zone": cty.StringVal(awsRegion + "a")},
	"aws_s3_directory_bucket":     {"location.name": cty.StringVal("alpha")},
	"aws_vpc_ipam":                {"operating_regions.region_name": cty.StringVal(awsRegion)},
	"azurerm_application_gateway": {"sku.name": cty.StringVal("Standard_v2"), "sku.tier": cty.StringVal("Standard_v2"), "sku.capacity": cty.NumberIntVal(2)},
	"azurerm_linux_function_app":  {"service_plan_id": cty.StringVal("")},
	"azurerm_mssql_elasticpool": {
		"sku.name": cty.StringVal("GP_Gen5"), "sku.tier": cty.StringVal("GeneralPurpose"), "sku.family": cty.StringVal("Gen5"), "sku.capacity": cty.NumberIntVal(4),
		"max_size_gb": cty.NumberIntVal(100), "per_database_settings.min_capacity": cty.Zero, "per_database_settings.max_capacity": cty.NumberIntVal(4),
	},
	"azurerm_redis_cache":          {"capacity": cty.NumberIntVal(1), "family": cty.StringVal("C"), "sku_name": cty.StringVal("Standard")},
	"azurerm_windows_function_app": {"service_plan_id": cty.StringVal("")},
	"google_container_cluster":     {"initial_node_count": cty.NumberIntVal(1)},
}

func forwarding(action string) settings {
	return settings{action + ".type": cty.StringVal("forward"), action + ".target_group_arn": cty.StringVal("alpha")}
}

// textSamples gives two plausible values for the strings whose paths match.
var textSamples = []struct {
	path   *regexp.Regexp
	values [2]string
}{
	{regexp.MustCompile(`^aws_.*\.region$`), [2]string{awsRegion, "us-west-2"}},
	{regexp.MustCompile(`^azurerm_.*\.location$`), [2]string{"westeurope", "northeurope"}},
	{regexp.MustCompile(`[._]arns?$`), [2]string{"arn:aws:iam::123456789012:role/alpha", "arn:aws:iam::123456789012:role/bravo"}},
	{regexp.MustCompile(`ipv6[^.]*cidr[^.]*$|cidr_ipv6$`), [2]string{"2001:db8:1::/56", "2001:db8:2::/56"}},
	{regexp.MustCompile(`cidr[^.]*$`), [2]string{"10.0.0.0/16", "10.1.0.0/16"}},
	{regexp.MustCompile(`^aws_.*[._](policy|json|document)$`), [2]string{`{"Id":"alpha","Statement":[]}`, `{"Id":"bravo","Statement":[]}`}},
	{regexp.MustCompile(`\.container_definitions$`), [2]string{`[{"name":"alpha"}]`, `[{"name":"bravo"}]`}},
	{regexp.MustCompile(`[._](at|date|time|timestamp|rfc3339)$|^time_.*\.id$`), [2]string{"2090-01-01T00:00:00Z", "2091-01-01T00:00:00Z"}},
	{regexp.MustCompile(`^local_.*_permission$`), [2]string{"0600", "0644"}},
	{regexp.MustCompile(`[._]duration$`), [2]string{"20s", "30s"}},
	{regexp.MustCompile(`\.(engine_version|min_master_version)$`), [2]string{"6.2", "7.0"}},
	{regexp.MustCompile(``), [2]string{"alpha", "bravo"}},
}

// A sampler makes up values for the arguments of one type.
type sampler struct {
	typ     string
	allowed map[string][]string
	texts   map[string][2]string
}

// sample returns the ith value for an argument. The first two differ if they can.
func (s *sampler) sample(path string, ty cty.Type, i int) cty.Value {
	switch {
	case ty == cty.Bool:
		return cty.BoolVal(i == 0)
	case ty == cty.Number:
		return cty.NumberIntVal(int64(20 + 10*i))
	case ty.IsListType():
		return cty.ListVal([]cty.Value{s.sample(path, ty.ElementType(), i)})
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{s.sample(path, ty.ElementType(), i)})
	case ty.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": s.sample(path, ty.ElementType(), i)})
	case ty.IsObjectType():
		attrs := map[string]cty.Value{}
		for name, inner := range ty.AttributeTypes() {
			attrs[name] = s.sample(path+"."+name, inner, i)
		}
		return cty.ObjectVal(attrs)
	default:
		return cty.StringVal(s.text(path, i))
	}
}

func (s *sampler) text(path string, i int) string {
	if allowed := s.allowed[path]; len(allowed) > 0 {
		return allowed[i%len(allowed)]
	}
	if _, ok := s.texts[path]; !ok {
		for _, candidate := range textSamples {
			if candidate.path.MatchString(s.typ + "." + path) {
				s.texts[path] = candidate.values
				break
			}
		}
	}
	return s.texts[path][i%2]
}

var (
	allowedValues = regexp.MustCompile(`(?:expected ([\w.]+) to be one of|must be one of:|Valid Values:) \[([^\]]*)\]`)
	quotedOrWord  = regexp.MustCompile(`"([^"]*)"|([^\s",]+)`)
	pathInText    = regexp.MustCompile(`(?:\nPath: |Attribute )(.*)(?:\n| value must be one of)`)
	pathIndex     = regexp.MustCompile(`\.\d+|\[[^\[\]]*\]`)
)

// withoutIndexes removes indexes, of which those in brackets may hold more brackets.
func withoutIndexes(path string) string {
	for pathIndex.MatchString(path) {
		path = pathIndex.ReplaceAllString(path, "")
	}
	return path
}

// learn reads the allowed values out of the errors that made-up ones gave.
func (s *sampler) learn(problems []diagnostic) {
	for _, problem := range problems {
		match := allowedValues.FindStringSubmatch(problem.text)
		if match == nil {
			continue
		}
		path := problem.path // it stops at a set, unlike those in the text
		if inText := pathInText.FindStringSubmatch(problem.text); inText != nil {
			path = withoutIndexes(inText[1])
		} else if strings.Contains(match[1], ".") || path == "" {
			path = withoutIndexes(match[1])
		}
		var values []string
		for _, word := range quotedOrWord.FindAllStringSubmatch(match[2], -1) {
			if text := word[1] + word[2]; text != "" {
				values = append(values, text)
			}
		}
		s.allowed[path] = sortedOnce(values) // some providers list the keys of a map
	}
}

// zero returns what the SDK stores for a computed attribute that has no value.
func zero(ty cty.Type) cty.Value {
	switch {
	case ty == cty.String:
		return cty.StringVal("")
	case ty == cty.Number:
		return cty.Zero
	case ty == cty.Bool:
		return cty.False
	case ty.IsListType():
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsSetType():
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsMapType():
		return cty.MapValEmpty(ty.ElementType())
	default:
		return cty.NullVal(ty)
	}
}

// A respelling is a pair of strings that a provider may take for the same value.
// Its letter is the one in the table.
type respelling struct {
	letter string
	// prefix starts the names of the types that it is tried on.
	prefix string
	pair   func(sample string) (from, to string)
}

var respellings = []respelling{
	{"i", "", func(s string) (string, string) {
		if upper := strings.ToUpper(s); upper != s {
			return s, upper
		}
		return s, strings.ToLower(s)
	}},
	{"j", "", func(s string) (string, string) {
		if !strings.HasPrefix(s, "{") && !strings.HasPrefix(s, "[") {
			s = fmt.Sprintf(`{"name":%q}`, s)
		}
		return s, strings.Replace(s, `":`, `": `, 1)
	}},
	{"w", "azurerm_", func(s string) (string, string) { return s, s[:1] + " " + s[1:] }},
	{"t", "", func(s string) (string, string) { return s, s + "\n" }},
	{"d", "", func(s string) (string, string) { return s, s + "." }},
	{"k", "google_", func(s string) (string, string) {
		return "https://localhost/compute/v1/projects/" + googleProject + "/global/things/" + s, s
	}},
}
