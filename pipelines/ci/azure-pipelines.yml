# Steps for a build validation pipeline. Copy this file into your repository, and use it as:
#   steps:
#     - template: azure-pipelines.yml
#       parameters: {package: "git+https://HOST/OWNER/realdiff"}
# The build service needs the permission "Contribute to pull requests".
parameters:
  - name: package
    displayName: What pip installs realdiff from
    type: string
  - name: gate
    type: string
    default: warn-only
    values: [warn-only, fail-on-findings]

steps:
  - checkout: self
    fetchDepth: 0

  - task: UsePythonVersion@0
    inputs:
      versionSpec: "3.13"

  - task: Cache@2
    inputs:
      key: 'realdiff | "$(Agent.OS)" | "$(Build.BuildId)"'
      restoreKeys: 'realdiff | "$(Agent.OS)"'
      path: $(Pipeline.Workspace)/realdiff-cache

  - bash: |
      set -eu
      python -m venv "$AGENT_TEMPDIRECTORY/realdiff"
      "$AGENT_TEMPDIRECTORY/realdiff/bin/pip" install --quiet "$REALDIFF_PACKAGE"
    displayName: Install realdiff
    env:
      REALDIFF_PACKAGE: ${{ parameters.package }}

  - bash: |
      set -eu
      realdiff="$AGENT_TEMPDIRECTORY/realdiff/bin/realdiff"
      out="$BUILD_ARTIFACTSTAGINGDIRECTORY/realdiff"
      mkdir -p "$PIPELINE_WORKSPACE/realdiff-cache"
      # Whatever the outcome, the findings hold it, and `post` decides whether the build fails.
      "$realdiff" --ci=azuredevops --findings "$out/findings.json" --cache-dir "$PIPELINE_WORKSPACE/realdiff-cache" || true
      "$realdiff" report --findings "$out/findings.json" --format html --output "$out/report.html"
    displayName: Compare

  - publish: $(Build.ArtifactStagingDirectory)/realdiff
    artifact: realdiff-$(System.JobAttempt)

  - bash: |
      "$AGENT_TEMPDIRECTORY/realdiff/bin/realdiff" post --provider=azuredevops --gate "$REALDIFF_GATE" \
        --findings "$BUILD_ARTIFACTSTAGINGDIRECTORY/realdiff/findings.json"
    displayName: Comment on the pull request
    env:
      REALDIFF_GATE: ${{ parameters.gate }}
      SYSTEM_ACCESSTOKEN: $(System.AccessToken)
