package funcs

import (
	"crypto/md5"  //nolint:gosec // Terraform has md5()
	"crypto/sha1" //nolint:gosec // and sha1()
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Names returns the sorted names of the functions that [Call] computes.
func Names() []string { return slices.Sorted(maps.Keys(table)) }

var table = map[string]entry{
	// Sequences.
	"chunklist":    {2, 2, chunklist, 0},
	"coalescelist": {1, -1, coalescelist, lazy | quick},
	"compact":      {1, 1, compact, keepsEmpty},
	"concat":       {1, -1, concat, 0},
	"distinct":     {1, 1, distinct, keepsEmpty},
	"element":      {2, 2, element, lazy | quick},
	"flatten":      {1, 1, flatten, keepsEmpty},
	"list":         {0, -1, legacyList, lazy},
	"one":          {1, 1, one, quick},
	"range":        {1, 3, numberRange, keepsEmpty},
	"reverse":      {1, 1, reverse, keepsEmpty},
	"slice":        {3, 3, slice, 0},
	"sort":         {1, 1, sortStrings, keepsEmpty},

	// Sets and searches.
	"alltrue":         {1, 1, quantifier(false), 0},
	"anytrue":         {1, 1, quantifier(true), 0},
	"contains":        {2, 2, contains, 0},
	"index":           {2, 2, index, 0},
	"matchkeys":       {3, 3, matchkeys, 0},
	"setintersection": {1, -1, setFilter(true), 0},
	"setproduct":      {2, -1, setproduct, keepsEmpty},
	"setsubtract":     {2, 2, setFilter(false), 0},
	"setunion":        {1, -1, setunion, 0},

	// Maps.
	"keys":      {1, 1, keys, keepsEmpty},
	"lookup":    {2, 3, lookup, lazy | quick | unmarks},
	"map":       {0, -1, legacyMap, lazy},
	"merge":     {0, -1, merge, 0},
	"transpose": {1, 1, transpose, computed},
	"values":    {1, 1, mapValues, keepsEmpty},
	"zipmap":    {2, 2, zipmap, 0},

	// Any value.
	"coalesce":     {1, -1, coalesce, lazy},
	"issensitive":  {1, 1, issensitive, quick | unmarks},
	"length":       {1, 1, length, lazy | quick},
	"nonsensitive": {1, 1, nonsensitive, lazy | unmarks},
	"sensitive":    {1, 1, sensitive, lazy},
	"tobool":       conversion(cty.Bool),
	"tolist":       conversion(cty.List(cty.DynamicPseudoType)),
	"tomap":        conversion(cty.Map(cty.DynamicPseudoType)),
	"tonumber":     conversion(cty.Number),
	"toset":        conversion(cty.Set(cty.DynamicPseudoType)),
	"tostring":     conversion(cty.String),

	// Numbers.
	"abs":      library(stdlib.AbsoluteFunc, nil),
	"ceil":     library(stdlib.CeilFunc, nil),
	"floor":    library(stdlib.FloorFunc, nil),
	"log":      library(stdlib.LogFunc, nil),
	"max":      library(stdlib.MaxFunc, nil),
	"min":      library(stdlib.MinFunc, nil),
	"parseint": library(stdlib.ParseIntFunc, quadraticCost),
	"pow":      library(stdlib.PowFunc, nil),
	"signum":   {1, 1, signum, computed},
	"sum":      {1, 1, sum, computed},

	// Strings.
	"basename":    stringFunc(path.Base),
	"chomp":       library(stdlib.ChompFunc, nil),
	"dirname":     stringFunc(path.Dir),
	"endswith":    stringTest(strings.HasSuffix),
	"format":      library(stdlib.FormatFunc, formatCost),
	"formatdate":  library(stdlib.FormatDateFunc, nil),
	"formatlist":  {1, -1, formatlist, 0},
	"indent":      library(stdlib.IndentFunc, indentCost),
	"join":        library(stdlib.JoinFunc, joinCost),
	"lower":       stringFunc(strings.ToLower),
	"regex":       library(stdlib.RegexFunc, regexCost),
	"regexall":    library(stdlib.RegexAllFunc, regexCost),
	"replace":     textual(3, replace),
	"split":       library(stdlib.SplitFunc, splitCost),
	"startswith":  stringTest(strings.HasPrefix),
	"strcontains": stringTest(strings.Contains),
	"strrev":      library(stdlib.ReverseFunc, nil),
	"substr":      library(stdlib.SubstrFunc, nil),
	"timeadd":     library(stdlib.TimeAddFunc, nil),
	"timecmp":     textual(2, timecmp),
	"title":       library(stdlib.TitleFunc, nil),
	"trim":        library(stdlib.TrimFunc, trimCost),
	"trimprefix":  library(stdlib.TrimPrefixFunc, nil),
	"trimspace":   stringFunc(strings.TrimSpace),
	"trimsuffix":  library(stdlib.TrimSuffixFunc, nil),
	"upper":       stringFunc(strings.ToUpper),

	// Encodings and hashes.
	"base64decode": textual(1, base64decode),
	"base64encode": stringFunc(base64encode),
	"base64gzip":   textual(1, base64gzip),
	"base64sha256": digest(sha256.New, base64.StdEncoding.EncodeToString),
	"base64sha512": digest(sha512.New, base64.StdEncoding.EncodeToString),
	"csvdecode":    library(stdlib.CSVDecodeFunc, csvCost),
	"jsondecode":   textual(1, jsondecode),
	"jsonencode":   library(stdlib.JSONEncodeFunc, nil),
	"md5":          digest(md5.New, hex.EncodeToString),
	"sha1":         digest(sha1.New, hex.EncodeToString),
	"sha256":       digest(sha256.New, hex.EncodeToString),
	"sha512":       digest(sha512.New, hex.EncodeToString),
	"urldecode":    textual(1, urldecode),
	"urlencode":    stringFunc(url.QueryEscape),
	"uuidv5":       textual(2, uuidv5),
	"yamldecode":   textual(1, yamldecode),
	"yamlencode":   library(yaml.YAMLEncodeFunc, nil),

	// Networks.
	"cidrcontains": {2, 2, cidrcontains, computed},
	"cidrhost":     networkFunc(2, 2, cidrhost),
	"cidrnetmask":  networkFunc(1, 1, cidrnetmask),
	"cidrsubnet":   networkFunc(3, 3, cidrsubnet),
	"cidrsubnets":  networkFunc(1, -1, cidrsubnets),

	// Files.
	"file":             fileFunc(utf8Text),
	"filebase64":       fileFunc(base64Text),
	"filebase64sha256": fileDigest("filebase64sha256", sha256.New, base64.StdEncoding.EncodeToString),
	"filebase64sha512": fileDigest("filebase64sha512", sha512.New, base64.StdEncoding.EncodeToString),
	"fileexists":       {1, 1, fileexists, computed},
	"filemd5":          fileDigest("filemd5", md5.New, hex.EncodeToString),
	"fileset":          {2, 2, fileset, computed},
	"filesha1":         fileDigest("filesha1", sha1.New, hex.EncodeToString),
	"filesha256":       fileDigest("filesha256", sha256.New, hex.EncodeToString),
	"filesha512":       fileDigest("filesha512", sha512.New, hex.EncodeToString),
	"pathexpand":       textual(1, pathexpand),
	"templatefile":     {2, 2, templatefile, 0},
	"templatestring":   {2, 2, templatestring, 0},
}
