host_addresses = { mail = "10.9.0.3", wiki = "10.9.0.4" }
