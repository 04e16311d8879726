resource "aws_instance" "x" {
  ami                    = "ami-12c6146b"            #=> ami = "ami-1812bb61"
  instance_type          = "t3.micro"                #=> instance_type = "t3.small"
  subnet_id              = aws_subnet.a.id           #=> subnet_id = aws_subnet.b.id
  user_data              = "a"                       #=> user_data = "b"
  vpc_security_group_ids = [aws_security_group.a.id] #=> vpc_security_group_ids = [aws_security_group.b.id]
  #=> key_name = "k"
  #=> root_block_device { volume_size = 30 }
  #=> associate_public_ip_address = true
  #=> iam_instance_profile = "p"
}
resource "aws_instance" "y" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  user_data                   = "a"  #=> user_data = "b" #=>
  user_data_replace_on_change = true #=> user_data_replace_on_change = false
  #=> monitoring = true
  #=> metadata_options { http_tokens = "required" }
  #=> hibernation = true
  #=> ebs_optimized = false
}
resource "aws_route_table" "x" {
  vpc_id = aws_vpc.a.id #=> vpc_id = aws_vpc.b.id
  #=> tags = { a = "b" }
}
resource "aws_internet_gateway" "x" {
  vpc_id = aws_vpc.b.id #=> vpc_id = aws_vpc.a.id
}
resource "aws_egress_only_internet_gateway" "x" {
  vpc_id = aws_vpc.b.id #=> vpc_id = aws_vpc.a.id
}
resource "aws_eip" "x" {
  #=> domain = "vpc"
  #=> tags = { a = "b" }
  #=> public_ipv4_pool = "other"
}
resource "aws_eip" "nat" {
}
resource "aws_eip" "other" {
}
resource "aws_nat_gateway" "x" {
  subnet_id     = aws_subnet.a.id #=> subnet_id = aws_subnet.b.id
  allocation_id = aws_eip.nat.id  #=> allocation_id = aws_eip.other.id
  #=> connectivity_type = "public"
}
resource "aws_iam_role_policy" "x" {
  name   = "x"               #=> name = "y" #=>
  role   = aws_iam_role.a.id #=> role = aws_iam_role.b.id #=> role = aws_iam_role.a.name
  policy = local.policy.a    #=> policy = local.policy.b
}
resource "aws_iam_instance_profile" "x" {
  name = "x"                 #=> name = "y"
  role = aws_iam_role.a.name #=> role = aws_iam_role.b.name
  #=> path = "/x/"
}
resource "aws_iam_user" "x" {
  name = "x" #=> name = "y"
  #=> path = "/x/"
  #=> force_destroy = true
}
resource "aws_iam_user" "a" {
  name = "a"
}
resource "aws_iam_group" "x" {
  name = "x" #=> name = "y"
  #=> path = "/x/"
}
resource "aws_iam_group" "a" {
  name = "a"
}
resource "aws_iam_user_policy" "x" {
  name   = "x"                 #=> name = "y"
  user   = aws_iam_user.a.name #=> user = "b"
  policy = local.policy.a      #=> policy = local.policy.b
}
resource "aws_iam_user_policy_attachment" "x" {
  user       = aws_iam_user.a.name  #=> user = "b"
  policy_arn = aws_iam_policy.a.arn #=> policy_arn = aws_iam_policy.b.arn
}
resource "aws_iam_policy_attachment" "x" {
  name       = "x"                   #=> name = "y"
  roles      = [aws_iam_role.b.name] #=> roles = [aws_iam_role.a.name]
  policy_arn = aws_iam_policy.b.arn  #=> policy_arn = aws_iam_policy.a.arn
}
resource "aws_iam_group_membership" "x" {
  name  = "x"                   #=> name = "y"
  group = aws_iam_group.a.name  #=> group = "b"
  users = [aws_iam_user.a.name] #=> users = []
}
resource "aws_iam_access_key" "x" {
  user = aws_iam_user.a.name #=> user = "b"
  #=> status = "Inactive"
}
resource "aws_iam_openid_connect_provider" "x" {
  url             = "https://example.com"                        #=> url = "https://example.org"
  client_id_list  = ["a"]                                        #=> client_id_list = ["b"]
  thumbprint_list = ["9e99a48a9960b14926bb7f3b02e22da2b0ab7280"] #=> thumbprint_list = ["8e99a48a9960b14926bb7f3b02e22da2b0ab7280"]
}
resource "aws_route53_zone" "x" {
  name = "example.org" #=> name = "example.net" #=> name = "example.org." #=> name = "EXAMPLE.org"
  #=> comment = "x"
  #=> vpc { vpc_id = aws_vpc.a.id }
}
resource "aws_route53_zone" "a" {
  name = "example.com"
}
resource "aws_route53_record" "x" {
  zone_id = aws_route53_zone.a.zone_id #=> zone_id = aws_route53_zone.a.id
  name    = "www.example.com"          #=> name = "web.example.com" #=> name = "www.example.com." #=> name = "www"
  type    = "A"                        #=> type = "TXT"
  ttl     = 60                         #=> ttl = 30
  records = ["10.0.0.1"]               #=> records = ["10.0.0.2"]
}
resource "aws_s3_bucket" "x" {
  bucket = "x-bucket" #=> bucket = "y-bucket" #=>
  #=> force_destroy = true
  #=> object_lock_enabled = true
  #=> object_lock_enabled = false
}
resource "aws_s3_bucket" "a" {
  bucket = "a-bucket"
}
resource "aws_s3_bucket_public_access_block" "x" {
  bucket = aws_s3_bucket.a.id #=> bucket = aws_s3_bucket.a.bucket #=> bucket = "b-bucket"
  #=> block_public_acls = true
}
resource "aws_s3_bucket_versioning" "x" {
  bucket = aws_s3_bucket.a.id                     #=> bucket = "b-bucket"
  versioning_configuration { status = "Enabled" } #=> versioning_configuration { status = "Suspended" }
}
resource "aws_s3_bucket_notification" "x" {
  bucket = aws_s3_bucket.a.id #=> bucket = "b-bucket"
  #=> eventbridge = true
}
resource "aws_s3_object" "x" {
  bucket  = aws_s3_bucket.a.id #=> bucket = "b-bucket"
  key     = "a"                #=> key = "b"
  content = "a"                #=> content = "b"
  #=> content_type = "text/plain"
}
resource "aws_kms_key" "x" {
  #=> description = "x"
  #=> key_usage = "ENCRYPT_DECRYPT"
  #=> multi_region = true
  #=> multi_region = false
  #=> customer_master_key_spec = "RSA_2048"
  #=> enable_key_rotation = true
}
resource "aws_kms_key" "a" {
}
resource "aws_kms_key" "b" {
}
resource "aws_kms_alias" "x" {
  name          = "alias/x"        #=> name = "alias/y"
  target_key_id = aws_kms_key.a.id #=> target_key_id = aws_kms_key.b.id
}
resource "aws_vpc_endpoint" "x" {
  vpc_id       = aws_vpc.a.id                 #=> vpc_id = aws_vpc.b.id
  service_name = "com.amazonaws.us-east-1.s3" #=> service_name = "com.amazonaws.us-east-1.dynamodb"
  #=> vpc_endpoint_type = "Gateway"
  #=> vpc_endpoint_type = "Interface"
  #=> route_table_ids = [aws_route_table.b.id]
  #=> private_dns_enabled = true
}
resource "aws_launch_template" "a" {
  name          = "a-template"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}
resource "aws_autoscaling_group" "x" {
  name                      = "x" #=> name = "y"
  min_size                  = 0
  max_size                  = 1 #=> max_size = 2
  wait_for_capacity_timeout = "0"
  vpc_zone_identifier       = [aws_subnet.a.id]     #=> vpc_zone_identifier = [aws_subnet.b.id]
  launch_template { id = aws_launch_template.a.id } #=> launch_template { name = "other" }
}
resource "aws_launch_configuration" "x" {
  name          = "x"            #=> name = "y"
  image_id      = "ami-12c6146b" #=> image_id = "ami-1812bb61"
  instance_type = "t3.micro"     #=> instance_type = "t3.small"
  user_data     = "a"            #=> user_data = "b"
  #=> enable_monitoring = true
  #=> root_block_device { volume_size = 30 }
  #=> security_groups = [aws_security_group.a.id]
}
resource "aws_lambda_function" "x" {
  function_name = "x"                #=> function_name = "y"
  role          = aws_iam_role.a.arn #=> role = aws_iam_role.b.arn
  package_type  = "Image"
  image_uri     = "123456789012.dkr.ecr.us-east-1.amazonaws.com/x:1" #=> image_uri = "123456789012.dkr.ecr.us-east-1.amazonaws.com/x:2"
  #=> timeout = 9
  #=> architectures = ["arm64"]
}
resource "aws_lambda_function" "a" {
  function_name = "a"
  role          = aws_iam_role.a.arn
  package_type  = "Image"
  image_uri     = "123456789012.dkr.ecr.us-east-1.amazonaws.com/x:1"
}
resource "aws_lambda_permission" "x" {
  statement_id  = "x"                                 #=> statement_id = "y" #=>
  function_name = aws_lambda_function.a.function_name #=> function_name = "b" #=> function_name = aws_lambda_function.a.arn
  action        = "lambda:InvokeFunction"             #=> action = "lambda:GetFunction"
  principal     = "s3.amazonaws.com"                  #=> principal = "sns.amazonaws.com"
  #=> source_arn = aws_s3_bucket.a.arn
}
resource "aws_db_subnet_group" "x" {
  name       = "x"                                #=> name = "y"
  subnet_ids = [aws_subnet.a.id, aws_subnet.b.id] #=> subnet_ids = [aws_subnet.a.id]
  #=> description = "x"
}
resource "aws_db_instance" "x" {
  identifier        = "x"           #=> identifier = "y"
  engine            = "postgres"    #=> engine = "mysql" #=> engine = "Postgres"
  instance_class    = "db.t3.micro" #=> instance_class = "db.t3.small"
  allocated_storage = 20            #=> allocated_storage = 30
  username          = "x"           #=> username = "y"
  password          = "placeholder-1"
  #=> storage_encrypted = true
  #=> storage_encrypted = false
  #=> db_name = "x"
  #=> multi_az = true
}
resource "aws_db_parameter_group" "x" {
  name   = "x"          #=> name = "y"
  family = "postgres15" #=> family = "postgres16"
  #=> description = "x"
}
resource "aws_rds_cluster" "x" {
  cluster_identifier = "x"                 #=> cluster_identifier = "y"
  engine             = "aurora-postgresql" #=> engine = "aurora-mysql"
  master_username    = "x"                 #=> master_username = "y"
  master_password    = "placeholder-1"
  database_name      = "x" #=> database_name = "y"
  #=> storage_encrypted = true
  #=> backup_retention_period = 3
  #=> engine_mode = "provisioned"
}
resource "aws_dynamodb_table" "x" {
  name         = "xxx" #=> name = "yyy"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "a"
  attribute {
    name = "a"
    type = "S" #=> type = "N"
  }
  #=> deletion_protection_enabled = true
  #=> table_class = "STANDARD"
}
resource "aws_cloudwatch_event_rule" "x" {
  name                = "x"               #=> name = "y"
  schedule_expression = "rate(5 minutes)" #=> schedule_expression = "rate(6 minutes)"
  #=> event_bus_name = "default"
  #=> event_bus_name = "other"
}
resource "aws_cloudwatch_event_rule" "a" {
  name                = "a"
  schedule_expression = "rate(5 minutes)"
}
resource "aws_cloudwatch_event_target" "x" {
  rule      = aws_cloudwatch_event_rule.a.name #=> rule = "b"
  target_id = "x"                              #=> target_id = "y" #=>
  arn       = aws_sns_topic.a.arn              #=> arn = aws_lambda_function.a.arn
}
resource "aws_cloudwatch_log_group" "a" {
  name = "a"
}
resource "aws_flow_log" "x" {
  vpc_id          = aws_vpc.a.id #=> vpc_id = aws_vpc.b.id
  traffic_type    = "ALL"        #=> traffic_type = "REJECT"
  log_destination = aws_cloudwatch_log_group.a.arn
  iam_role_arn    = aws_iam_role.a.arn #=> iam_role_arn = aws_iam_role.b.arn
  #=> max_aggregation_interval = 600
  #=> max_aggregation_interval = 60
}
resource "aws_lb" "x" {
  name    = "x"                                #=> name = "y"
  subnets = [aws_subnet.a.id, aws_subnet.b.id] #=> subnets = [aws_subnet.a.id]
  #=> internal = true
  #=> load_balancer_type = "application"
  #=> load_balancer_type = "network"
  #=> security_groups = [aws_security_group.a.id]
  #=> idle_timeout = 9
}
resource "aws_lb" "a" {
  name    = "a"
  subnets = [aws_subnet.a.id, aws_subnet.b.id]
}
resource "aws_lb" "network" {
  name               = "network"
  load_balancer_type = "network"
  subnets            = [aws_subnet.a.id, aws_subnet.b.id] #=> subnets = [aws_subnet.a.id]
  #=> security_groups = [aws_security_group.a.id]
}
resource "aws_lb_target_group" "x" {
  name     = "x"          #=> name = "y"
  vpc_id   = aws_vpc.a.id #=> vpc_id = aws_vpc.b.id
  port     = 80           #=> port = 81
  protocol = "HTTP"       #=> protocol = "HTTPS"
  #=> target_type = "ip"
  #=> target_type = "instance"
  #=> health_check { path = "/x" }
  #=> protocol_version = "HTTP1"
}
resource "aws_lb_target_group" "a" {
  name        = "a"
  vpc_id      = aws_vpc.a.id
  port        = 80
  protocol    = "HTTP"
  target_type = "ip"
}
resource "aws_lb_listener" "x" {
  load_balancer_arn = aws_lb.a.arn #=> load_balancer_arn = aws_lb.a.id
  port              = 80           #=> port = 81
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.a.arn
  }
}
resource "aws_lb_target_group_attachment" "x" {
  target_group_arn = aws_lb_target_group.a.arn
  target_id        = "10.1.1.9" #=> target_id = "10.1.1.8"
  port             = 80         #=> port = 81 #=>
}
resource "aws_customer_gateway" "x" {
  bgp_asn    = 65000       #=> bgp_asn = 65001 #=> bgp_asn = "65000"
  ip_address = "192.0.2.1" #=> ip_address = "192.0.2.2"
  type       = "ipsec.1"
}
resource "aws_vpn_gateway" "x" {
  #=> amazon_side_asn = 64999
  #=> tags = { a = "b" }
}
resource "aws_acm_certificate" "x" {
  domain_name               = "a.example.com"   #=> domain_name = "b.example.com"
  validation_method         = "DNS"             #=> validation_method = "EMAIL"
  subject_alternative_names = ["c.example.com"] #=> subject_alternative_names = ["d.example.com"] #=> subject_alternative_names = ["c.example.com", "a.example.com"] #=>
  #=> key_algorithm = "RSA_2048"
}
resource "aws_vpc_peering_connection" "x" {
  vpc_id      = aws_vpc.a.id
  peer_vpc_id = aws_vpc.b.id #=> peer_vpc_id = aws_vpc.a.id
  #=> tags = { a = "b" }
}
resource "aws_ssm_parameter" "x" {
  name  = "x"      #=> name = "y"
  type  = "String" #=> type = "SecureString"
  value = "a"      #=> value = "b"
  #=> tier = "Advanced"
  #=> tier = "Standard"
  #=> data_type = "text"
}
resource "aws_sqs_queue" "x" {
  name = "x" #=> name = "y"
  #=> fifo_queue = false
  #=> delay_seconds = 9
}
resource "aws_sns_topic" "x" {
  name = "x" #=> name = "y"
  #=> display_name = "x"
  #=> fifo_topic = false
}
resource "aws_sns_topic" "a" {
  name = "a"
}
resource "aws_sns_topic_subscription" "x" {
  topic_arn = aws_sns_topic.a.arn
  protocol  = "lambda"                  #=> protocol = "sqs"
  endpoint  = aws_lambda_function.a.arn #=> endpoint = "arn:aws:sqs:us-east-1:123456789012:x"
  #=> raw_message_delivery = true
}
resource "aws_secretsmanager_secret" "x" {
  name = "x" #=> name = "y"
  #=> description = "x"
  #=> kms_key_id = aws_kms_key.a.id
}
resource "aws_secretsmanager_secret" "a" {
  name = "a"
}
resource "aws_secretsmanager_secret_version" "x" {
  secret_id     = aws_secretsmanager_secret.a.id
  secret_string = "a" #=> secret_string = "b"
}
resource "aws_network_acl" "x" {
  vpc_id = aws_vpc.a.id #=> vpc_id = aws_vpc.b.id
  #=> subnet_ids = [aws_subnet.b.id]
}
resource "aws_network_acl" "a" {
  vpc_id = aws_vpc.a.id
}
resource "aws_network_acl_rule" "x" {
  network_acl_id = aws_network_acl.a.id
  rule_number    = 1            #=> rule_number = 2
  protocol       = "tcp"        #=> protocol = "6" #=> protocol = "udp"
  rule_action    = "allow"      #=> rule_action = "deny"
  cidr_block     = "10.0.0.0/8" #=> cidr_block = "10.0.0.0/9"
  from_port      = 1
  to_port        = 2 #=> to_port = 3
  #=> egress = false
}
resource "aws_network_interface" "x" {
  subnet_id   = aws_subnet.a.id #=> subnet_id = aws_subnet.b.id
  private_ips = ["10.1.1.20"]   #=> private_ips = ["10.1.1.21"] #=> private_ips = ["10.1.1.20", "10.1.1.21"]
  #=> description = "x"
}
resource "aws_vpc_dhcp_options" "x" {
  domain_name         = "a"                      #=> domain_name = "b"
  domain_name_servers = ["10.0.0.1", "10.0.0.2"] #=> domain_name_servers = ["10.0.0.2", "10.0.0.1"]
}
resource "aws_ebs_volume" "x" {
  availability_zone = "us-east-1a" #=> availability_zone = "us-east-1b"
  size              = 20           #=> size = 30 #=> size = 10
  #=> type = "gp3"
  #=> encrypted = true
  #=> encrypted = false
}
resource "aws_efs_file_system" "x" {
  creation_token = "x" #=> creation_token = "y"
  #=> encrypted = true
  #=> performance_mode = "generalPurpose"
  #=> throughput_mode = "elastic"
}
resource "aws_ec2_transit_gateway" "x" {
  #=> description = "x"
  #=> default_route_table_association = "disable"
  #=> amazon_side_asn = 64999
}
resource "aws_ec2_transit_gateway" "y" {
  default_route_table_association = "disable" #=> default_route_table_association = "enable"
  default_route_table_propagation = "disable" #=>
}
resource "aws_ecs_cluster" "x" {
  name = "x" #=> name = "y"
  #=> tags = { a = "b" }
}
resource "aws_eks_cluster" "x" {
  name     = "x"                #=> name = "y"
  role_arn = aws_iam_role.a.arn #=> role_arn = aws_iam_role.b.arn
  version  = "1.30"             #=> version = "1.31"
  vpc_config {
    subnet_ids = [aws_subnet.a.id, aws_subnet.b.id] #=> subnet_ids = [aws_subnet.a.id]
    #=> endpoint_private_access = true
    #=> security_group_ids = [aws_security_group.a.id]
  }
  #=> enabled_cluster_log_types = ["api"]
}
resource "aws_kinesis_stream" "x" {
  name        = "x" #=> name = "y"
  shard_count = 1   #=> shard_count = 2
}
