# Copy to .github/workflows/realdiff.yml, and replace OWNER with the account that hosts realdiff.
name: realdiff

on:
  pull_request:
  # Optional: warms the cache that pull requests read.
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: realdiff-${{ github.ref }}
  cancel-in-progress: true

jobs:
  realdiff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: realdiff
        uses: OWNER/realdiff@main
        with:
          gate: warn-only
      - if: ${{ !cancelled() && steps.realdiff.outputs.findings }}
        uses: actions/upload-artifact@v4
        with:
          name: realdiff
          path: ${{ steps.realdiff.outputs.findings }}
          include-hidden-files: true
