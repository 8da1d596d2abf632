"""Keeps from child processes the variables that would give them the user's repository, local or hosted."""

from collections.abc import Mapping

# `git rev-parse --local-env-vars`, less the `git -c` settings, which git itself passes on to other repositories.
_REPOSITORY_LOCAL = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_CONFIG",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_INTERNAL_SUPER_PREFIX",
        "GIT_NAMESPACE",
        "GIT_NO_REPLACE_OBJECTS",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_REPLACE_REF_BASE",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)

_PROVIDER_TOKENS = frozenset(
    "ACTIONS_ID_TOKEN_REQUEST_TOKEN ACTIONS_RUNTIME_TOKEN AZURE_DEVOPS_EXT_PAT CI_DEPENDENCY_PROXY_PASSWORD "
    "CI_DEPLOY_PASSWORD CI_JOB_JWT CI_JOB_JWT_V2 CI_JOB_TOKEN CI_REGISTRY_PASSWORD GH_ENTERPRISE_TOKEN GH_TOKEN "
    "GITHUB_ENTERPRISE_TOKEN GITHUB_TOKEN GITLAB_ACCESS_TOKEN GITLAB_PRIVATE_TOKEN GITLAB_TOKEN "
    "REALDIFF_GITLAB_TOKEN SYSTEM_ACCESSTOKEN".split()
)
# What is written to these files steers the job's later steps, and one of those holds the token.
_JOB_CONTROLS = frozenset("GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY".split())
_SHORTEST_TOKEN = 12


def for_subject(env: Mapping[str, str]) -> dict[str, str]:
    """What the repository's own build and tests get. A copy of a token under another name is dropped too."""
    tokens = [token for name in _PROVIDER_TOKENS if len(token := env.get(name, "").strip()) >= _SHORTEST_TOKEN]
    return {
        name: value
        for name, value in without_git_variables(env).items()
        if name not in _PROVIDER_TOKENS and name not in _JOB_CONTROLS and not any(token in value for token in tokens)
    }


def without_git_variables(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if name not in _REPOSITORY_LOCAL}
