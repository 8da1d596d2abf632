"""Writes one commit into a folder, which becomes a small repository of its own."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import anyio

from realdiff.errors import RefusalError
from realdiff.files import write_error
from realdiff.git.command import Git, complaint, split_paths
from realdiff.git.submodules import Part

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_LFS_POINTER_MAX_BYTES = 1024
# What decides how files are converted: without these, `git status` in the checkout would see edits.
_INHERITED_SETTINGS = (
    "core.autocrlf",
    "core.eol",
    "core.filemode",
    "core.ignorecase",
    "core.precomposeunicode",
    "core.symlinks",
    "filter.",
)


async def check_out(part: Part, top: Path) -> None:
    git, folder = part.store.git, top / part.prefix
    index = folder / ".git" / "index"
    tags = await part.store.refs("refs/tags/")
    try:
        index.parent.mkdir(parents=True, exist_ok=True)
        result = await git.attempt("read-tree", "--reset", "-u", part.sha, index=index, work_tree=folder)
        if result.returncode and b"filter lfs failed" in result.stderr:
            raise RefusalError(f"Git LFS could not fill in a file:\n{complaint(result)}", _lfs_remedy(part))
        if result.returncode:
            raise git.failure("read-tree", result)
        # Written last, so that it includes the objects which a partial clone has only just fetched.
        await anyio.to_thread.run_sync(_write_git_dir, git, index.parent, part.sha, tags)
        await _refuse_lfs_pointers(part, folder, index)
    except OSError as error:
        raise write_error(folder, error) from error


def _write_git_dir(git: Git, git_dir: Path, sha: str, tags: Mapping[str, str]) -> None:
    for name in ("refs/heads", "refs/tags", "info"):
        (git_dir / name).mkdir(parents=True, exist_ok=True)
    # The private objects bring their alternates along, and a kept checkout outlives the scratch folder.
    unfinished = shutil.ignore_patterns("tmp_*", ".tmp-*", "*.keep")
    shutil.copytree(git.objects, git_dir / "objects", ignore=unfinished, copy_function=_link, dirs_exist_ok=True)
    for name in ("shallow", "info/attributes", "info/exclude"):
        with suppress(FileNotFoundError):
            shutil.copyfile(git.common_dir / name, git_dir / name)
    (git_dir / "packed-refs").write_bytes(os.fsencode("".join(f"{tags[name]} {name}\n" for name in sorted(tags))))
    (git_dir / "config").write_bytes(os.fsencode(_config_text(git.config)))
    (git_dir / "HEAD").write_text(f"{sha}\n")


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except (FileExistsError, FileNotFoundError):
        return
    except OSError:
        shutil.copyfile(source, target)


def _config_text(users: Mapping[str, str]) -> str:
    settings = {key: value for key, value in users.items() if key.startswith(_INHERITED_SETTINGS)}
    # A copy of the folder has new inodes and ctimes, which must not make its index stale.
    settings |= {"core.bare": "false", "core.checkstat": "minimal", "core.trustctime": "false", "gc.auto": "0"}
    settings["core.repositoryformatversion"] = "0"
    if (object_format := users.get("extensions.objectformat", "sha1")) != "sha1":
        settings |= {"core.repositoryformatversion": "1", "extensions.objectformat": object_format}
    lines = []
    for key, value in settings.items():
        section, _, rest = key.partition(".")
        subsection, _, name = rest.rpartition(".")
        header = f"{section} {_quoted(subsection)}" if subsection else section
        lines.append(f"[{header}]\n\t{name} = {_quoted(value)}\n")
    return "".join(lines)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


async def _refuse_lfs_pointers(part: Part, folder: Path, index: Path) -> None:
    paths = await part.store.entries(part.sha)
    rules = [folder / path for path in paths if path.rpartition("/")[2] == ".gitattributes"]
    if not any(
        file.is_file() and b"filter=lfs" in file.read_bytes() for file in (*rules, folder / ".git/info/attributes")
    ):
        return
    listing = await part.store.git.output("ls-files", "-z", ":(attr:filter=lfs)", index=index, work_tree=folder)
    if pointers := [part.prefix + path for path in split_paths(listing) if _is_lfs_pointer(folder / path)]:
        more = f" and {len(pointers) - 10} more" if len(pointers) > 10 else ""
        cause = f"These Git LFS files are still pointers: {', '.join(pointers[:10])}{more}."
        raise RefusalError(cause, _lfs_remedy(part))


def _is_lfs_pointer(file: Path) -> bool:
    is_small = file.is_file() and not file.is_symlink() and file.stat().st_size <= _LFS_POINTER_MAX_BYTES
    return is_small and file.read_bytes().startswith(_LFS_POINTER)


def _lfs_remedy(part: Part) -> str:
    commands = "git lfs install && git lfs fetch --all"
    return f"Install Git LFS, unset GIT_LFS_SKIP_SMUDGE, and run in {part.store.git.root}: {commands}"
