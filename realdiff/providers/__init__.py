"""Keeps a pull request's comments true to the latest findings, on GitHub, Azure DevOps and GitLab."""
