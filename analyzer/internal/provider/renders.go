package provider

// Renders reports whether an attribute of a data source is computed from the data
// source's arguments alone, so that it changes whenever they do.
func Renders(typ, attr string) bool {
	switch typ {
	case "template_file", "template_cloudinit_config", "cloudinit_config":
		return attr == "rendered"
	case "aws_iam_policy_document":
		return attr == "json" || attr == "minified_json"
	default:
		return false
	}
}

// PathArguments returns the arguments of a data source that name local files or directories, on
// whose content its result depends. One may be a pattern.
func PathArguments(typ string) []string {
	switch typ {
	case "local_file", "local_sensitive_file":
		return []string{"filename"}
	case "archive_file", "sops_file":
		return []string{"source_dir", "source_file"}
	case "external":
		return []string{"program"}
	case "kubectl_path_documents", "kubectl_filename_list":
		return []string{"pattern"}
	default:
		return nil
	}
}
