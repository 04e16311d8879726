name: tfsteady
description: Find Terraform and OpenTofu code that is valid but makes plans churn.
branding:
  icon: anchor
  color: purple

inputs:
  paths:
    description: Directories or files to check, one a line.
    default: "."
  base:
    description: Report only what is new since the merge base with this ref. Check out with fetch-depth 0.
    default: ""
  fail-on:
    description: The least severity that fails the step (error, warning, note or never). By default the config file decides.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF.
    default: ""
  summary:
    description: Add the report to the job summary (true or false).
    default: "true"
  args:
    description: Further flags, one a line, such as --baseline=tfsteady-baseline.json.
    default: ""
  working-directory:
    description: The directory to run in.
    default: "."

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build tfsteady
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: GOBIN="$RUNNER_TEMP/tfsteady-bin" go install -buildvcs=false ./cmd/tfsteady

    # Inputs reach the script as variables only: a branch name is untrusted text.
    - name: Run tfsteady
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_SUMMARY: ${{ inputs.summary }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        args=()
        add_lines() {
          while read -r line; do
            line=${line%$'\r'}
            if [[ -n $line ]]; then args+=("$line"); fi
          done <<<"$1"
        }
        if [[ -n $INPUT_BASE ]]; then args+=("--base=$INPUT_BASE"); fi
        if [[ -n $INPUT_FAIL_ON ]]; then args+=("--fail-on=$INPUT_FAIL_ON"); fi
        add_lines "$INPUT_ARGS"
        args+=(--)
        add_lines "$INPUT_PATHS"

        tfsteady=$RUNNER_TEMP/tfsteady-bin/tfsteady
        if [[ -n $INPUT_SARIF_FILE ]]; then
          mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
          rm -f -- "$INPUT_SARIF_FILE" # a pull request may have put a link there
          # Exit 1 means findings, which the run below shows and fails on.
          "$tfsteady" --format=sarif "${args[@]}" >"$INPUT_SARIF_FILE" || (($? == 1)) || exit 2
        fi
        status=0
        "$tfsteady" --format=github "${args[@]}" || status=$?
        if [[ $INPUT_SUMMARY == true ]]; then
          # The run above has said all that went wrong, and decides the step.
          "$tfsteady" --format=markdown "${args[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        fi
        exit "$status"
