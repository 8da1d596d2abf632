- id: realdiff
  name: realdiff
  description: Shows what the staged change does, outside its own diff, that no test noticed.
  entry: realdiff --staged
  language: python
  pass_filenames: false
  require_serial: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
