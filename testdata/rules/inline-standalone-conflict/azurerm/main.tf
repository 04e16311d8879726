variable "group" {}
variable "name" {}

resource "azurerm_network_security_group" "x" {
  security_rule { name = "a" } # want `resource_group_name += azurerm_network_security_group.x.resource_group_name`
}

resource "azurerm_network_security_rule" "x" { network_security_group_name = azurerm_network_security_group.x.name }

resource "azurerm_route_table" "x" {
  route { name = "a" } # want `resource "azurerm_route" "x_route"`
}

resource "azurerm_route" "x" { route_table_name = azurerm_route_table.x.name }

resource "azurerm_virtual_network" "x" {
  name                = var.name
  resource_group_name = var.group
  subnet {} # want `while azurerm_subnet.x adds`
}

resource "azurerm_subnet" "x" {
  virtual_network_name = var.name
  resource_group_name  = var.group
}

resource "azurerm_subnet" "in_another_group" {
  virtual_network_name = var.name
  resource_group_name  = "other"
}

resource "azurerm_key_vault" "x" {
  access_policy {} # want `azurerm_key_vault_access_policy.x`
}

resource "azurerm_key_vault_access_policy" "x" { key_vault_id = azurerm_key_vault.x.id }
