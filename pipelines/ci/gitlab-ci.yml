# Copy this file into your repository, and use it as:
#   include:
#     - local: gitlab-ci.yml
#       inputs: {package: "git+https://HOST/OWNER/realdiff"}
# Set the masked variable GITLAB_TOKEN to a project access token with the `api` scope.
spec:
  inputs:
    package:
      description: What pip installs realdiff from.
    image:
      description: Has git, Python 3.12 or newer, and whatever your tests need.
      default: python:3.13
    gate:
      default: warn-only
      options: [warn-only, fail-on-findings]
---
realdiff:
  image: $[[ inputs.image ]]
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    REALDIFF_PACKAGE: $[[ inputs.package ]]
    REALDIFF_GATE: $[[ inputs.gate ]]
  cache:
    key: realdiff
    paths: [.realdiff/cache]
    when: always
  before_script:
    - tool="$(mktemp -d)"
    - python3 -m venv "$tool"
    - '"$tool/bin/pip" install --quiet "$REALDIFF_PACKAGE"'
  script:
    - |
      out=.realdiff/artifacts
      rm -f "$out/findings.json"
      # Whatever the outcome, the findings hold it, and `post` decides whether the job fails.
      "$tool/bin/realdiff" --ci=gitlab --findings "$out/findings.json" --cache-dir .realdiff/cache || true
      "$tool/bin/realdiff" report --findings "$out/findings.json" --format html --output "$out/report.html"
      "$tool/bin/realdiff" report --findings "$out/findings.json" --format junit --output "$out/junit.xml"
      "$tool/bin/realdiff" post --provider=gitlab --findings "$out/findings.json" --gate "$REALDIFF_GATE"
  artifacts:
    when: always
    paths: [.realdiff/artifacts]
    reports:
      junit: .realdiff/artifacts/junit.xml
