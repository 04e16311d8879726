data "azurerm_storage_account_sas" "deferred" {
  name  = "releases"
  start = timestamp()
}

data "http" "chained" {
  url = data.azurerm_storage_account_sas.deferred.sas
}

data "azurerm_storage_account_sas" "at_plan" {
  start = plantimestamp()
  lifecycle {
    postcondition {
      condition     = self.expiry != ""
      error_message = timestamp()
    }
  }
}

resource "terraform_data" "chained" {
  input = data.http.chained.response_body # want `timestamp.. reaches input`
}

resource "terraform_data" "steady" {
  input = [data.azurerm_storage_account_sas.deferred.name, data.azurerm_storage_account_sas.at_plan.sas]
}
