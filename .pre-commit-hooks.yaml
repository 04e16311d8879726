# A template may have any name, so every text file is passed, and tfsteady finds
# the modules that use it. A path that starts with a dash would be read as a flag,
# and the flag in each entry keeps a file named "rules" from being read as a command.

- id: tfsteady
  name: tfsteady
  description: Find Terraform and OpenTofu code that makes plans churn, in the files of this commit.
  entry: tfsteady --format=text
  language: golang
  types: [text]
  exclude: ^-|(^|/)\.(terraform|terragrunt-cache)/
  require_serial: true

- id: tfsteady-fix
  name: tfsteady --fix
  description: Like tfsteady, and apply the safe fixes.
  entry: tfsteady --fix
  language: golang
  types: [text]
  exclude: ^-|(^|/)\.(terraform|terragrunt-cache)/
  require_serial: true

- id: tfsteady-changes
  name: tfsteady (new findings)
  description: Report only what this commit introduces, and the instances that it displaces.
  entry: tfsteady --base=HEAD
  language: golang
  types: [text]
  exclude: ^-|(^|/)\.(terraform|terragrunt-cache)/
  require_serial: true
