"""Installs a side's dependencies in the user's cache, once for each set of manifests."""

import json
import os
import posixpath
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from realdiff.errors import BuildError, RefusalError
from realdiff.languages.node.packages import DEPENDENCY_KINDS, LOCKS, MANIFEST, Package, Packages
from realdiff.scheduler.processes import capture, run_process, tail
from realdiff.workspace.store import cached

# Only these are copied, so that a new script or description installs nothing, and no script of the project's runs.
_INSTALLED_BY = (
    *DEPENDENCY_KINDS,
    *"name version private workspaces bin overrides resolutions pnpm packageManager peerDependenciesMeta".split(),
    *"dependenciesMeta bundleDependencies trustedDependencies patchedDependencies allowScripts".split(),
)
_SETTINGS = (".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml", ".pnpmfile.cjs", "bunfig.toml")
_NPM_FILES = (MANIFEST, "package-lock.json", "npm-shrinkwrap.json")
_SUPPORT_FOLDERS = ("patches/", ".yarn/")
_LOCAL = re.compile(r"(?:file|link|portal):(.+)")
_VARIABLES = {
    "HUSKY": "0",
    "YARN_NODE_LINKER": "node-modules",
    "YARN_ENABLE_TELEMETRY": "0",
    "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0",
    "npm_config_update_notifier": "false",
}


@dataclass(frozen=True)
class Installation:
    folder: Path
    """Stands for the repository's root."""
    key: str


async def install(
    packages: Packages, files: Sequence[str], repo: Path, runtime: str, env: Mapping[str, str], log: Path
) -> Installation | None:
    if not any(each.dependencies for each in packages.all):
        return None
    for path, name in local_dependencies(packages).items():
        if path.startswith(("/", "../")) or path == "..":
            raise RefusalError(
                f"The dependency {name} is at {path}, outside the repository, where neither side has a copy.",
                "Depend on a published version of it, or move it into the repository.",
            )
    inputs = dict(_inputs(packages, files, repo))
    digests = [(path, _digest(path, content, packages)) for path, content in sorted(inputs.items())]
    key = sha256(json.dumps([runtime, digests]).encode()).hexdigest()[:24]

    async def build(folder: Path) -> None:
        for path, content in inputs.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            # .npmrc may hold a token.
            (folder / path).touch(0o600 if posixpath.basename(path) in _SETTINGS else 0o755)
            (folder / path).write_bytes(content)
        variables = {name: text for name, text in env.items() if name != "NODE_ENV"} | _VARIABLES
        home = folder / packages.root.folder
        await _run_manager(await _command(packages, home, variables), home, variables, log)

    # Without a lock file, newer versions are taken once the entry has aged.
    return Installation(await cached(f"node-{key}", build, renew=packages.lock is not None), key)


async def _run_manager(command: list[str], folder: Path, env: Mapping[str, str], log: Path) -> None:
    if not await run_process(command, cwd=folder, env=env, log=log):
        return
    output = tail(log)
    # Many projects are installed with this option, and say so only in their CI's settings.
    may_be_peers = re.search(rb"code (?:ERESOLVE|EUSAGE)", log.read_bytes()) and command[1] != "exec"
    if not may_be_peers or await run_process([*command, "--legacy-peer-deps"], cwd=folder, env=env, log=log):
        raise BuildError(
            f"The dependencies could not be installed with `{' '.join(command)}`:\n{output}",
            "Make that command work in a fresh checkout.",
        )


def _digest(path: str, content: bytes, packages: Packages) -> str:
    """A release of the project itself installs nothing new."""
    if posixpath.split(path) in ((packages.root.folder.removesuffix("."), name) for name in _NPM_FILES):
        with suppress(ValueError, AttributeError):
            document = json.loads(content)
            for own in (document, document.get("packages", {}).get("", {})):
                own.pop("version", None)
            content = json.dumps(document).encode()
    return sha256(content).hexdigest()


def _inputs(packages: Packages, files: Sequence[str], repo: Path) -> Iterator[tuple[str, bytes]]:
    """Each file that decides what is installed."""
    tree, root = packages.tree, packages.root.folder
    for name in (*filter(None, [packages.lock]), *_SETTINGS):
        path = posixpath.normpath(posixpath.join(root, name))
        # A registry's settings are often kept out of git.
        sources = [tree / path, *([repo / path] if name in _SETTINGS and path not in files else [])]
        yield from [(path, source.read_bytes()) for source in sources if source.is_file()][:1]
    own = {each.folder for each in packages.all}
    local = [path for path in local_dependencies(packages) if path not in own]
    folders = (
        *(posixpath.normpath(posixpath.join(root, each)) + "/" for each in _SUPPORT_FOLDERS),
        *(f"{each}/" for each in local),
    )
    for path in files:
        if (path.startswith(folders) or path in local) and (tree / path).is_file():
            yield path, (tree / path).read_bytes()
    for package in [*packages.all, *([packages.at(".")] if "." in local else [])]:
        yield posixpath.normpath(posixpath.join(package.folder, MANIFEST)), _reduced(package)


def local_dependencies(packages: Packages) -> dict[str, str]:
    """The folders and archives of the repository that are depended on by path, each with its name."""
    return {
        posixpath.normpath(posixpath.join(package.folder, found[1])): name
        for package in packages.all
        for name, version in package.dependencies.items()
        if (found := _LOCAL.fullmatch(version))
    }


def _reduced(package: Package) -> bytes:
    manifest = {key: package.manifest[key] for key in _INSTALLED_BY if key in package.manifest}
    if "patch-package" in package.scripts.get("postinstall", "") + package.scripts.get("prepare", ""):
        manifest["scripts"] = {"postinstall": "patch-package"}
    return json.dumps(manifest, indent=2).encode()


async def _command(packages: Packages, folder: Path, env: Mapping[str, str]) -> list[str]:
    if packages.lock is None:
        uses_pnpm = (packages.tree / packages.root.folder / "pnpm-workspace.yaml").is_file()
        manager = "pnpm" if uses_pnpm else "npm"
    else:
        manager = LOCKS[packages.lock]
    if manager == "npm":
        return [
            "npm",
            "ci" if packages.lock else "install",
            "--include=dev",
            "--prefer-offline",
            "--no-audit",
            "--no-fund",
        ]
    lock = (packages.tree / packages.root.folder / packages.lock).read_bytes() if packages.lock else b""
    is_berry = manager == "yarn" and b"__metadata:" in lock
    arguments = ["install", *(["--immutable" if is_berry else "--frozen-lockfile"] if lock else [])]
    if shutil.which(manager, path=env.get("PATH", os.defpath)):
        # Yarn 1 and its successors cannot read each other's lock files.
        found = await capture([manager, "--version"], cwd=folder, env=env)
        if not found.returncode and (manager != "yarn" or found.stdout.startswith(b"1.") != is_berry):
            return [manager, *arguments]
    declared, _, version = str(packages.root.manifest.get("packageManager", "")).partition("+")[0].partition("@")
    version = version if declared == manager and version else _default_version(manager, lock)
    return [
        "npm",
        "exec",
        "--yes",
        f"--package={'@yarnpkg/cli-dist' if is_berry else manager}@{version}",
        "--",
        manager,
        *arguments,
    ]


def _default_version(manager: str, lock: bytes) -> str:
    """Of a package manager that is not installed: one that reads this lock file."""
    if manager == "pnpm":
        found = re.match(rb"lockfileVersion: '?(\d+)", lock)
        return {b"5": "7", b"6": "8"}.get(found[1] if found else b"", "10")
    return "4" if b"__metadata:" in lock else "1"
