name: realdiff
description: Shows what a pull request does, outside its own diff, that no test noticed.
branding:
  icon: git-pull-request
  color: blue

inputs:
  mode:
    description: compare, or observe to only list the affected tests in the job's summary.
    default: compare
  repo:
    description: The checkout. It needs the full history (fetch-depth 0).
    default: ${{ github.workspace }}
  work:
    description: Where to put checkouts and traces.
    default: .realdiff/work
  findings:
    description: Where to write findings.json.
    default: .realdiff/artifacts/findings.json
  cache-dir:
    description: Remembers what the base's tests reach, from one run to the next. Empty turns that off.
    default: .realdiff/cache
  cache-retention:
    description: How long a cache entry serves.
    default: 1d
  gate:
    description: warn-only, or fail-on-findings.
    default: warn-only
  post:
    description: Whether to comment on the pull request.
    default: "true"
  strict:
    description: Whether to comment on findings of any confidence.
    default: "false"
  token:
    description: Posts the comments. By default GITHUB_TOKEN if it is set, or else the job's own token.
    default: ""

outputs:
  analysis-exit:
    description: The comparison's exit code.
    value: ${{ steps.compare.outputs.analysis-exit }}
  findings:
    description: The path of findings.json.
    value: ${{ steps.compare.outputs.findings }}
  status:
    description: analyzed, refused or failed.
    value: ${{ steps.compare.outputs.status }}
  verdict:
    description: clean, findings or could_not_analyze, before any baseline.
    value: ${{ steps.compare.outputs.verdict }}

runs:
  using: composite
  steps:
    # Kept off PATH, so that the tests run on the Python that the job chose.
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install realdiff
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/realdiff"
        "$RUNNER_TEMP/realdiff/bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "bin=$RUNNER_TEMP/realdiff/bin" >> "$GITHUB_OUTPUT"

    - id: restore
      if: inputs.cache-dir != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ inputs.cache-dir }}
        key: realdiff-${{ runner.os }}-${{ github.event.pull_request.base.sha || github.sha }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          realdiff-${{ runner.os }}-${{ github.event.pull_request.base.sha || github.sha }}-
          realdiff-${{ runner.os }}-

    # Pull requests can read the caches of their base branch.
    - id: warm
      name: Warm the cache
      if: inputs.mode != 'observe' && github.event_name == 'push' && inputs.cache-dir != ''
      shell: bash
      env:
        REALDIFF_BIN: ${{ steps.install.outputs.bin }}
        REALDIFF_INPUT_REPO: ${{ inputs.repo }}
        REALDIFF_INPUT_WORK: ${{ inputs.work }}
        REALDIFF_INPUT_CACHE: ${{ inputs.cache-dir }}
        REALDIFF_INPUT_RETENTION: ${{ inputs.cache-retention }}
      run: |
        env -u GITHUB_TOKEN "$REALDIFF_BIN/realdiff" warm "$REALDIFF_INPUT_REPO" --target HEAD \
          --work "$REALDIFF_INPUT_WORK" --cache-dir "$REALDIFF_INPUT_CACHE" --cache-retention "$REALDIFF_INPUT_RETENTION"

    - id: compare
      name: Compare
      if: inputs.mode != 'observe' && github.event_name != 'push'
      shell: bash
      env:
        REALDIFF_BIN: ${{ steps.install.outputs.bin }}
        REALDIFF_INPUT_REPO: ${{ inputs.repo }}
        REALDIFF_INPUT_WORK: ${{ inputs.work }}
        REALDIFF_INPUT_FINDINGS: ${{ inputs.findings }}
        REALDIFF_INPUT_CACHE: ${{ inputs.cache-dir }}
        REALDIFF_INPUT_RETENTION: ${{ inputs.cache-retention }}
        REALDIFF_INPUT_STRICT: ${{ inputs.strict }}
        REALDIFF_INPUT_POST: ${{ inputs.post }}
        REALDIFF_INPUT_MODE: ${{ inputs.mode }}
      run: |
        if [ "$REALDIFF_INPUT_MODE" != compare ]; then
          echo "::error::realdiff: the input mode takes compare or observe."; exit 3
        fi
        for flag in "$REALDIFF_INPUT_STRICT" "$REALDIFF_INPUT_POST"; do
          case "$flag" in
            [Tt]rue | TRUE | [Ff]alse | FALSE) ;;
            *) echo "::error::realdiff: the inputs strict and post take true or false."; exit 3 ;;
          esac
        done
        findings=$REALDIFF_INPUT_FINDINGS
        options=(--ci=github --work "$REALDIFF_INPUT_WORK" --findings "$findings")
        if [ -n "$REALDIFF_INPUT_CACHE" ]; then
          options+=(--cache-dir "$REALDIFF_INPUT_CACHE" --cache-retention "$REALDIFF_INPUT_RETENTION")
        fi
        case "$REALDIFF_INPUT_STRICT" in [Tt]*) options+=(--strict) ;; esac

        rm -f -- "$findings"
        code=0
        env -u GITHUB_TOKEN "$REALDIFF_BIN/realdiff" "$REALDIFF_INPUT_REPO" "${options[@]}" || code=$?
        printf 'analysis-exit=%s\nfindings=%s\n' "$code" "$findings" >> "$GITHUB_OUTPUT"
        if [ ! -f "$findings" ]; then
          printf 'status=failed\nverdict=could_not_analyze\n' >> "$GITHUB_OUTPUT"
          exit $((code > 1 ? code : 4))
        fi
        "$REALDIFF_BIN/python" -I - "$findings" >> "$GITHUB_OUTPUT" <<'PYTHON'
        import json, sys
        with open(sys.argv[1], "rb") as file:
            print("status={status}\nverdict={verdict}".format_map(json.load(file)))
        PYTHON
        case "$REALDIFF_INPUT_POST" in [Ff]*) exit $((code > 1 ? code : 0)) ;; esac

    # Never fails the job. On a push it only makes the map that pull requests into that branch will need.
    - id: observe
      name: List the affected tests
      if: inputs.mode == 'observe'
      shell: bash
      env:
        REALDIFF_BIN: ${{ steps.install.outputs.bin }}
        REALDIFF_INPUT_REPO: ${{ inputs.repo }}
        REALDIFF_INPUT_WORK: ${{ inputs.work }}
        REALDIFF_INPUT_CACHE: ${{ inputs.cache-dir }}
      run: |
        options=(--format markdown --work "$REALDIFF_INPUT_WORK")
        if [ -n "$REALDIFF_INPUT_CACHE" ]; then options+=(--cache-dir "$REALDIFF_INPUT_CACHE"); fi
        summary=$GITHUB_STEP_SUMMARY
        if [ "$GITHUB_EVENT_NAME" != push ]; then
          options+=(--ci=github)
        elif [ -n "$REALDIFF_INPUT_CACHE" ]; then
          options+=(--base HEAD --pr HEAD --refresh)
          summary=/dev/null
        else
          exit 0
        fi
        if ! env -u GITHUB_TOKEN "$REALDIFF_BIN/realdiff" affected "$REALDIFF_INPUT_REPO" "${options[@]}" >> "$summary"; then
          echo "::warning::realdiff could not list the affected tests."
          printf '### realdiff: No answer\n\nAny test may be affected. The log of this step has the cause.\n' >> "$summary"
        fi

    - id: save
      if: inputs.cache-dir != ''
      uses: actions/cache/save@v4
      with:
        path: ${{ inputs.cache-dir }}
        key: ${{ steps.restore.outputs.cache-primary-key }}

    - id: post
      name: Comment on the pull request
      if: inputs.mode != 'observe' && github.event_name != 'push' && inputs.post == 'true'
      shell: bash
      env:
        REALDIFF_BIN: ${{ steps.install.outputs.bin }}
        GITHUB_TOKEN: ${{ inputs.token || env.GITHUB_TOKEN || github.token }}
        REALDIFF_INPUT_FINDINGS: ${{ inputs.findings }}
        REALDIFF_INPUT_GATE: ${{ inputs.gate }}
      run: |
        "$REALDIFF_BIN/realdiff" post --provider=github --findings "$REALDIFF_INPUT_FINDINGS" --gate "$REALDIFF_INPUT_GATE"
