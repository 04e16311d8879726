package main

import "strings"

// doubtful lists members that replace under conditions which made-up values do not
// meet, such as an answer of the cloud's or a well-formed id. It comes from the
// providers' sources and manuals. Where the condition can be told from the
// configuration, package provider has it in conditions.go instead.
var doubtful = map[string]string{
	"aws_batch_compute_environment":     "compute_resources.instance_type compute_resources.subnets compute_resources.security_group_ids",
	"aws_ecs_service":                   "capacity_provider_strategy",
	"aws_elasticache_replication_group": "transit_encryption_enabled",
	"aws_elasticsearch_domain":          "elasticsearch_version",
	"aws_instance":                      "launch_template.version",
	"aws_network_interface":             "private_ips private_ip_list",
	"aws_opensearch_domain":             "engine_version",

	"azurerm_api_management":                 "virtual_network_type virtual_network_configuration sku_name",
	"azurerm_app_configuration":              "sku",
	"azurerm_backup_protected_vm":            "source_vm_id",
	"azurerm_bastion_host":                   "sku",
	"azurerm_cognitive_account":              "customer_managed_key project_management_enabled custom_subdomain_name kind",
	"azurerm_cosmosdb_account":               "backup.type analytical_storage_enabled capabilities",
	"azurerm_cosmosdb_gremlin_graph":         "analytical_storage_ttl",
	"azurerm_cosmosdb_sql_container":         "analytical_storage_ttl partition_key_version",
	"azurerm_data_factory":                   "managed_virtual_network_enabled",
	"azurerm_data_protection_backup_vault":   "cross_region_restore_enabled immutability soft_delete",
	"azurerm_databricks_workspace":           "sku",
	"azurerm_disk_encryption_set":            "identity.type",
	"azurerm_eventhub":                       "namespace_id namespace_name resource_group_name",
	"azurerm_eventhub_namespace":             "sku",
	"azurerm_kubernetes_cluster":             "service_principal.client_id",
	"azurerm_linux_function_app":             "service_plan_id",
	"azurerm_log_analytics_storage_insights": "storage_account_id",
	"azurerm_log_analytics_workspace":        "sku",
	"azurerm_managed_disk":                   "encryption_settings",
	"azurerm_mongo_cluster":                  "create_mode data_api_mode_enabled identity",
	"azurerm_mssql_database":                 "enclave_type",
	"azurerm_mssql_elasticpool":              "enclave_type",
	"azurerm_mssql_managed_instance":         "dns_zone_partner_id database_format",
	"azurerm_mssql_virtual_machine":          "auto_backup",
	"azurerm_netapp_volume":                  "protocols service_level pool_name",
	"azurerm_policy_definition":              "parameters",
	"azurerm_policy_set_definition":          "parameters",
	"azurerm_postgresql_flexible_server":     "version",
	"azurerm_recovery_services_vault":        "cross_region_restore_enabled immutability",
	"azurerm_search_service":                 "sku",
	"azurerm_servicebus_namespace":           "customer_managed_key sku",
	"azurerm_snapshot":                       "encryption_settings",
	"azurerm_storage_table_entity":           "storage_table_id",
	"azurerm_virtual_network_gateway":        "sku",
	"azurerm_windows_function_app":           "service_plan_id",

	"google_bigquery_data_transfer_config": "params",
	"google_bigquery_table":                "schema",
	"google_bigtable_instance":             "cluster.zone cluster.storage_type cluster.kms_key_name",
	"google_compute_forwarding_rule":       "target allow_global_access",
	"google_compute_instance":              "network_interface.network_ip",
	"google_container_cluster":             "enable_l4_ilb_subsetting enable_fqdn_network_policy enable_k8s_beta_apis.enabled_apis",
	"google_spanner_database":              "ddl",
	"google_sql_database_instance":         "settings.ip_configuration.private_network",
}

// doubt makes the listed members of a type may replace where no plan said so.
func doubt(typ string, entries map[string]entry) {
	for path := range strings.FieldsSeq(doubtful[typ]) {
		if e, ok := entries[path]; ok && !e.effects.forcing() {
			kept := e.effects.remove == noChange
			e.effects = all(mayReplace)
			if kept {
				e.effects.remove = noChange
			}
			entries[path] = e
		}
	}
}
