"""What is written the same for every repository."""

INSTRUCTION = """\
- After an edit, call `run_check` (or run `realdiff check`). It runs only the tests that the edit affects.
- Before you finish, call `run_analysis` with `waitSeconds` (or run `realdiff`), and explain or undo each unexpected change in behavior.
- A run that is refused, failed, cancelled or still running is not clean.
"""  # noqa: E501

HOOK = """\
#!/bin/sh
# Written by `realdiff init`: runs the tests that each pushed branch affects. `git push --no-verify` skips it.
remote=$1
while read -r _ commit ref pushed; do
  case "$ref" in refs/heads/*) ;; *) continue ;; esac
  case "$commit" in *[!0]*) ;; *) continue ;; esac
  # What the remote has of the branch, or else of its default one.
  set --
  for base in "$pushed" "refs/remotes/$remote/HEAD" "refs/remotes/$remote/main" "refs/remotes/$remote/master"; do
    if git merge-base "$base" "$commit" >/dev/null 2>&1; then
      set -- --base "$base"
      break
    fi
  done
  REALDIFF check --pr "$commit" "$@" </dev/null || exit
done
"""
