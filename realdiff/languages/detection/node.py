"""The commands of a Node project whose settings name none."""

import json
from contextlib import suppress

from realdiff.languages.detection.paths import Read

_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run", "bun.lockb": "bun run"}
_RUNNERS = {"vitest": "npx vitest run", "jest": "npx jest", "mocha": "npx mocha"}
_SCRIPTS = ("test", "test:unit", "unit", "tests")


def commands(marker: str, files: set[str], read: Read) -> tuple[str | None, str]:
    manager = next((name for lock, name in _MANAGERS.items() if lock in files), "npm")
    with suppress(ValueError, TypeError, AttributeError):
        manifest = json.loads((read("package.json") or b"").decode("utf-8-sig"))
        scripts = {name: text for name, text in manifest.get("scripts", {}).items() if "no test specified" not in text}
        if script := next((name for name in _SCRIPTS if name in scripts), None):
            return None, f"{manager} {'run ' * (script != 'test' and manager == 'npm')}{script}"
        if runner := next((name for name in _RUNNERS if name in manifest.get("devDependencies", {})), None):
            return None, _RUNNERS[runner]
        if "pnpm-workspace.yaml" in files:
            return None, "pnpm --recursive test"
        return None, "npm test --workspaces --if-present" if "workspaces" in manifest else "node --test"
    return None, f"{manager} test"
