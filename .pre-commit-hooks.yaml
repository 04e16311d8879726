# A template may have any name, so every text file and link is passed, and tfsteady
# finds the modules that use it. A path that starts with a dash would be read as a flag.

- id: tfsteady-changes
  name: tfsteady (this commit)
  description: Report only what this commit introduces, and what it destroys or replaces.
  entry: tfsteady --as-files --base=HEAD
  language: golang
  types: [] # the default, file, leaves out links
  types_or: [text, symlink]
  exclude: ^-|(^|/)\.(terraform|terragrunt-cache)/
  require_serial: true
  always_run: true # a commit that only deletes passes no file

- id: tfsteady
  name: tfsteady
  description: Find Terraform and OpenTofu code that makes plans churn, in the files of this commit.
  entry: tfsteady --as-files
  language: golang
  types: [] # the default, file, leaves out links
  types_or: [text, symlink]
  exclude: ^-|(^|/)\.(terraform|terragrunt-cache)/
  require_serial: true

- id: tfsteady-fix
  name: tfsteady --fix
  description: Like tfsteady, and apply the safe fixes.
  entry: tfsteady --as-files --fix
  language: golang
  types: [] # the default, file, leaves out links
  types_or: [text, symlink]
  exclude: ^-|(^|/)\.(terraform|terragrunt-cache)/
  require_serial: true
