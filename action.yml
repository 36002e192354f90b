name: realmsync
description: Plan, deliver and watch a Keycloak realm that is kept in git.
inputs:
  args:
    description: The command line, split at white space, such as `drift --comment --all-envs`.
    default: plan --comment
  working-directory:
    description: Where to run it, inside a checkout.
    default: .
  token:
    description: For comments and pull requests.
    default: ${{ github.token }}
outputs:
  exit-code:
    description: 0, 1 for an error, 2 for differences, or 3 for a blocking finding. The step fails on all but 0.
    value: ${{ steps.run.outputs.exit-code }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: 1.26.x
        cache: false # it would be keyed by the caller's go.sum

    - name: Build realmsync
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -trimpath -o "$RUNNER_TEMP/realmsync" ./cmd/realmsync

    # A plan needs the merge base, and only the file's history tells pending from drift.
    - name: Fetch the full history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)"
        fi

    - name: Run realmsync
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        REALMSYNC_FORGE_TOKEN: ${{ inputs.token }}
      run: |
        read -r -a words <<<"${ARGS//$'\n'/ }"
        code=0
        "$RUNNER_TEMP/realmsync" "${words[@]}" || code=$?
        echo "exit-code=$code" >>"$GITHUB_OUTPUT"
        exit "$code"
