version: "2"

# Give --build-tags tools for ./e2e/... only: under that tag hashicorp/hcl has a
# file that does not compile.

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - thelper
    - tparallel
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        offline:
          files: ["!$test", "!**/tools/probe/*.go"]
          deny:
            - pkg: net/http
              desc: tfsteady never uses the network
        rules:
          files: ["**/rules/*.go"]
          deny:
            - pkg: os/exec
              desc: a rule sees a module only through its Pass
    errcheck:
      check-type-assertions: true
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.Print(f|ln)?|print|println)$
          msg: write to a stream that is passed in
        - pattern: ^os\.Chdir$
          msg: modules are checked in parallel, so the working directory must not change
    gocognit:
      min-complexity: 30
    govet:
      enable-all: true
      disable: [fieldalignment, shadow]
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      test: { name: false }
      tb: { name: false }
  exclusions:
    warn-unused: false
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
