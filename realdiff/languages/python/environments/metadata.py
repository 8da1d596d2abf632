"""A project's installed metadata (version, entry points, scripts), written without building it."""

import re
from dataclasses import dataclass
from pathlib import Path

from realdiff.languages.detection.paths import Read, join, read_text
from realdiff.languages.detection.python_manifest import COMPUTED, Document, Manifest
from realdiff.languages.python.environments.distributions import canonical_name

EntryPoints = dict[str, dict[str, str]]

_SCRIPT_GROUPS = ("console_scripts", "gui_scripts")
_LONGEST_SHEBANG = 120
_SCRIPT = """\
import sys
from {module} import {name}

if __name__ == "__main__":
    sys.exit({name}{attributes}())
"""


@dataclass(frozen=True)
class Metadata:
    name: str
    version: str  # empty where only a build, or version control, would tell
    entry_points: EntryPoints | None  # None where only a build would tell


def read_metadata(manifest: Manifest, roots: list[str], read: Read) -> Metadata:
    return Metadata(manifest.name, _version(manifest, roots, read), _entry_points(manifest))


def parse_entry_points(text: str) -> EntryPoints:
    groups: EntryPoints = {}
    group = ""
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            group = line.strip("[]")
        elif "=" in line and not line.startswith(("#", ";")):
            name, _, target = line.partition("=")
            groups.setdefault(group, {})[name.strip()] = target.replace(" ", "")
    return groups


def write_metadata(site: Path, manifest: Manifest, version: str, entry_points: EntryPoints) -> None:
    folder = site / f"{canonical_name(manifest.name).replace('-', '_')}-{version.replace('-', '_')}.dist-info"
    folder.mkdir(parents=True, exist_ok=True)
    project = Document(manifest.pyproject.get("project"))
    fields = [("Metadata-Version", "2.1"), ("Name", manifest.name), ("Version", version)]
    fields.append(("Summary", project.text("description") or manifest.pyproject.text("tool", "poetry", "description")))
    fields.append(("Requires-Python", project.text("requires-python")))
    fields += [("Requires-Dist", line) for line in project.strings("dependencies")]
    headers = "".join(f"{key}: {' '.join(value.split())}\n" for key, value in fields if value)
    (folder / "METADATA").write_text(headers, "utf-8")
    (folder / "entry_points.txt").write_text(_format_entry_points(entry_points), "utf-8")
    (folder / "RECORD").touch()


def write_scripts(site: Path, entry_points: EntryPoints, python: Path) -> None:
    fits_a_shebang = len(str(python)) < _LONGEST_SHEBANG and not re.search(r"\s", str(python))
    shebang = f"#!{python}" if fits_a_shebang else "#!/usr/bin/env python"
    for name, target in (item for group in _SCRIPT_GROUPS for item in entry_points.get(group, {}).items()):
        match = re.match(r"([\w.]+):(\w+)([\w.]*)", target)
        if match and re.fullmatch(r"\w[\w.+-]*", name):
            body = _SCRIPT.format(module=match[1], name=match[2], attributes=match[3])
            script = site / "bin" / name
            script.parent.mkdir(parents=True, exist_ok=True)
            script.write_text(f"{shebang}\n{body}", "utf-8")
            script.chmod(0o755)


def _format_entry_points(entry_points: EntryPoints) -> str:
    return "".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in entry_points.items()
    )


def _version(manifest: Manifest, roots: list[str], read: Read) -> str:
    pyproject, tool = manifest.pyproject, Document(manifest.pyproject.get("tool"))
    stated = pyproject.text("project", "version") or tool.text("poetry", "version") or manifest.setup.text("version")
    if _is_version(stated):
        return stated
    files = [tool.text("hatch", "version", "path"), tool.text("pdm", "version", "path")]
    files += tool.strings("setuptools", "dynamic", "version", "file")
    files += [stated.removeprefix("file:").strip()] if stated.startswith("file:") else []
    paths = [join(manifest.folder, file) for file in files if file]
    attribute = tool.text("setuptools", "dynamic", "version", "attr") or stated.removeprefix("attr:").strip()
    module = attribute.rpartition(".")[0] or tool.text("flit", "module", "name") or manifest.name.replace("-", "_")
    endings = (".py", "/__init__.py", "/__about__.py", "/__version__.py", "/_version.py", "/version.py")
    paths += [join(root, module.replace(".", "/") + ending) for root in roots for ending in endings]
    for path in paths:
        text = read_text(read, path).strip()
        match = re.search(r"""^(?:__version__|VERSION|version)\b[^\n"'(]*=\s*["']v?([^"']+)["']""", text, re.MULTILINE)
        if _is_version(version := match[1] if match else text):
            return version
    return ""


def _is_version(text: str) -> bool:
    return bool(re.fullmatch(r"\d[\w.+!-]*", text))


def _entry_points(manifest: Manifest) -> EntryPoints | None:
    project, poetry = Document(manifest.pyproject.get("project")), Document(manifest.pyproject.get("tool", "poetry"))
    tables = [("console_scripts", project.table("scripts")), ("gui_scripts", project.table("gui-scripts"))]
    tables += [(group, project.table("entry-points", group)) for group in project.table("entry-points")]
    tables += [("console_scripts", poetry.table("scripts"))]
    tables += [(group, poetry.table("plugins", group)) for group in poetry.table("plugins")]
    from_setup = Document(manifest.setup.get("entry_points"))
    for group, entries in from_setup.table().items():
        if entries is COMPUTED or (isinstance(entries, list) and COMPUTED in entries):
            return None
        tables += parse_entry_points("\n".join([f"[{group}]", *from_setup.strings(group)])).items()
    tables += parse_entry_points(from_setup.text()).items()
    groups: EntryPoints = {}
    for group, entries in tables:
        for name, target in entries.items():
            if text := Document(target).text() or Document(target).text("reference"):
                groups.setdefault(group, {})[name] = text.replace(" ", "")
    dynamic = {"scripts", "gui-scripts", "entry-points"} & set(project.strings("dynamic"))
    return None if from_setup.data is COMPUTED or (dynamic and not groups) else groups
