package provider

import (
	"regexp"
	"slices"
	"strings"
)

// stateful lists, by provider and without its prefix, the types that hold data or an
// identity that others rely on.
var stateful = map[string]string{
	"aws": `
		db_instance rds_cluster rds_cluster_instance rds_global_cluster docdb_cluster docdb_global_cluster docdbelastic_cluster
		neptune_cluster neptune_global_cluster redshift_cluster redshiftserverless_namespace dynamodb_table dynamodb_global_table
		dynamodb_table_replica keyspaces_keyspace keyspaces_table timestreamwrite_database timestreamwrite_table qldb_ledger
		dsql_cluster timestreaminfluxdb_db_instance lightsail_database elasticache_cluster elasticache_replication_group
		elasticache_global_replication_group elasticache_serverless_cache memorydb_cluster elasticsearch_domain opensearch_domain
		opensearchserverless_collection glue_catalog_database athena_database prometheus_workspace grafana_workspace
		db_snapshot db_cluster_snapshot ebs_snapshot backup_vault glacier_vault
		s3_bucket s3_directory_bucket s3tables_table_bucket s3tables_table ebs_volume lightsail_disk efs_file_system
		fsx_lustre_file_system fsx_ontap_file_system fsx_ontap_volume fsx_openzfs_file_system fsx_openzfs_volume fsx_windows_file_system
		ecr_repository ecrpublic_repository codecommit_repository codeartifact_domain codeartifact_repository
		cloudwatch_log_group cloudtrail_event_data_store
		kms_key kms_external_key kms_replica_key kms_replica_external_key cloudhsm_v2_cluster secretsmanager_secret
		acmpca_certificate_authority iam_access_key iam_user cognito_user_pool cognito_user_pool_client cognito_identity_pool
		directory_service_directory organizations_account organizations_organization identitystore_user api_gateway_api_key
		route53_zone route53_delegation_set route53_key_signing_key route53domains_domain
		sqs_queue sns_topic kinesis_stream kinesis_video_stream mq_broker msk_cluster msk_serverless_cluster
		eks_cluster ecs_cluster emr_cluster mwaa_environment
		eip lightsail_static_ip globalaccelerator_accelerator lb alb elb cloudfront_distribution api_gateway_rest_api
		apigatewayv2_api transfer_server vpn_connection dx_connection`,
	"azurerm": `
		resource_group subscription mssql_server mssql_database mssql_managed_instance mssql_managed_database sql_server sql_database
		postgresql_server postgresql_database postgresql_flexible_server postgresql_flexible_server_database
		mysql_server mysql_database mysql_flexible_server mysql_flexible_database mariadb_server mariadb_database mongo_cluster
		cosmosdb_account cosmosdb_sql_database cosmosdb_sql_container cosmosdb_mongo_database cosmosdb_mongo_collection
		cosmosdb_cassandra_keyspace cosmosdb_cassandra_table cosmosdb_gremlin_database cosmosdb_gremlin_graph cosmosdb_table
		cosmosdb_postgresql_cluster redis_cache redis_enterprise_cluster managed_redis kusto_cluster kusto_database
		synapse_workspace synapse_sql_pool search_service databricks_workspace log_analytics_workspace application_insights
		storage_account storage_container storage_share storage_table storage_queue storage_data_lake_gen2_filesystem
		managed_disk snapshot netapp_volume recovery_services_vault data_protection_backup_vault container_registry
		key_vault key_vault_key key_vault_secret key_vault_certificate key_vault_managed_hardware_security_module
		user_assigned_identity app_configuration dns_zone private_dns_zone
		servicebus_namespace servicebus_queue servicebus_topic servicebus_subscription eventhub_namespace eventhub iothub
		kubernetes_cluster public_ip public_ip_prefix api_management express_route_circuit`,
	"google": `
		project folder sql_database_instance sql_database alloydb_cluster alloydb_instance spanner_instance spanner_database
		bigtable_instance bigtable_table bigquery_dataset bigquery_table firestore_database redis_instance redis_cluster
		memcache_instance memorystore_instance storage_bucket compute_disk compute_region_disk compute_snapshot filestore_instance
		netapp_volume artifact_registry_repository sourcerepo_repository logging_project_bucket_config
		kms_key_ring kms_crypto_key secret_manager_secret secret_manager_regional_secret privateca_certificate_authority
		service_account service_account_key iam_workload_identity_pool dns_managed_zone
		pubsub_topic pubsub_subscription cloud_tasks_queue managed_kafka_cluster
		container_cluster dataproc_cluster composer_environment compute_address compute_global_address`,
	"random": `password`,
	"tls":    `private_key`,
}

// statefulEndings tell such types in the providers that have no list.
const statefulEndings = `database db bucket volume volume_claim disk dns_zone queue topic cluster floating_ip reserved_ip
	cloudflare_zone github_repository gitlab_project kubernetes_namespace vault_mount`

// Stateful reports whether objects of a type hold data or an identity that others
// rely on: databases, buckets, disks, keys, zones, queues, clusters, fixed addresses.
func Stateful(typ string) bool {
	provider, rest, _ := strings.Cut(typ, "_")
	if types, listed := stateful[provider]; listed {
		return slices.Contains(strings.Fields(types), rest)
	}
	typ = "_" + apiVersion.ReplaceAllString(typ, "")
	return slices.ContainsFunc(strings.Fields(statefulEndings), func(ending string) bool { return strings.HasSuffix(typ, "_"+ending) })
}

var apiVersion = regexp.MustCompile(`_v\d$`)
