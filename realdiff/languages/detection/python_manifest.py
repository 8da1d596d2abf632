"""What a Python project's packaging files say, read without running any of them."""

import ast
import configparser
import re
import tomllib
import warnings
from dataclasses import dataclass
from typing import Any

from realdiff.languages.detection.paths import Read, is_inside_repository, join, read_text

COMPUTED = object()  # an argument of setup() that only running setup.py would tell


@dataclass(frozen=True)
class Document:
    """Nested data from a user's file. A key that is absent, or holds the wrong type, reads as empty."""

    data: Any

    def get(self, *keys: str) -> Any:
        value = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *keys: str) -> str:
        return value.strip() if isinstance(value := self.get(*keys), str) else ""

    def table(self, *keys: str) -> dict[str, Any]:
        value = self.get(*keys)
        return {key: item for key, item in value.items() if isinstance(key, str)} if isinstance(value, dict) else {}

    def tables(self, *keys: str) -> list["Document"]:
        value = self.get(*keys)
        return [Document(item) for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]

    def strings(self, *keys: str) -> list[str]:
        """A list of strings, or the lines of one."""
        value = self.get(*keys)
        items = value.splitlines() if isinstance(value, str) else value if isinstance(value, list | tuple) else []
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]


@dataclass(frozen=True)
class Manifest:
    folder: str
    pyproject: Document
    setup: Document  # setup()'s arguments, from setup.cfg and setup.py
    setup_source: str
    tox: Document
    pytest_settings: dict[str, Any]
    problem: str | None  # why pyproject.toml could not be read

    @property
    def name(self) -> str:
        pyproject = self.pyproject
        return pyproject.text("project", "name") or pyproject.text("tool", "poetry", "name") or self.setup.text("name")


def read_manifest(folder: str, read: Read) -> Manifest:
    pyproject, problem = read_toml(join(folder, "pyproject.toml"), read)
    setup_cfg, tox = (_read_ini(join(folder, name), read) for name in ("setup.cfg", "tox.ini"))
    setup_source = read_text(read, join(folder, "setup.py"))
    setup = Document(_setup_cfg_arguments(setup_cfg) | _setup_py_arguments(setup_source))
    sections = (
        read_toml(join(folder, "pytest.toml"), read)[0].get("pytest"),
        _read_ini(join(folder, "pytest.ini"), read).get("pytest"),
        pyproject.get("tool", "pytest", "ini_options"),
        pyproject.get("tool", "pytest"),
        tox.get("pytest"),
        setup_cfg.get("tool:pytest"),
    )
    # An empty section still says that the project uses pytest.
    pytest_settings = next(({"addopts": ""} | section for section in sections if isinstance(section, dict)), {})
    return Manifest(folder, pyproject, setup, setup_source, tox, pytest_settings, problem)


def read_toml(path: str, read: Read) -> tuple[Document, str | None]:
    """The document, or an empty one and what is wrong with the file."""
    try:
        return Document(tomllib.loads(read_text(read, path))), None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return Document({}), f"{path} is not valid TOML: {error}"


def path_dependencies(manifest: Manifest) -> dict[str, str]:
    """Name -> path, for the dependencies that pyproject.toml takes from elsewhere in the repository."""
    tool = Document(manifest.pyproject.get("tool"))
    tables = [("uv", "sources"), ("poetry", "dependencies"), ("poetry", "dev-dependencies")]
    groups = [("poetry", "group", group, "dependencies") for group in tool.table("poetry", "group")]
    paths = {
        name: join(manifest.folder, source.text("path"))
        for keys in [*tables, *groups]
        for name in tool.table(*keys)
        for source in tool.tables(*keys, name)
        if source.text("path")
    }
    return {name: path for name, path in paths.items() if is_inside_repository(path)}


def local_requirement(line: str) -> tuple[str, list[str]] | None:
    """The path and extras of a requirements line such as `-e ../lib[fast]`."""
    pattern = r"""(?:(?:-e|--editable)[ =]*["']?(?:file:)?(?![\w+]+[:@])|["']?(?:file:)?(?=\.))"""
    match = re.match(pattern + r"""([^\s\[#;"']+)(?:\[(.*?)\])?""", line)
    return (match[1], re.findall(r"[\w.-]+", match[2] or "")) if match else None


def _read_ini(path: str, read: Read) -> Document:
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters=("=",))
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    try:
        parser.read_string(read_text(read, path))
    except configparser.ParsingError:
        pass  # the lines that could be read are kept
    except configparser.Error:
        return Document({})
    return Document({section: dict(parser[section]) for section in parser.sections()})


def _setup_cfg_arguments(setup_cfg: Document) -> dict[str, Any]:
    arguments = setup_cfg.table("metadata") | setup_cfg.table("options")
    for name in ("extras_require", "entry_points"):
        if table := setup_cfg.table(f"options.{name}"):
            arguments[name] = table
    folders = [line.partition("=") for line in setup_cfg.strings("options", "package_dir")]
    arguments["package_dir"] = {package.strip(): folder.strip() for package, _, folder in folders}
    if where := setup_cfg.text("options.packages.find", "where"):
        arguments["package_dir"].setdefault("", where)
    return arguments


def _setup_py_arguments(source: str) -> dict[str, Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return {}
    names: dict[str, Any] = {}
    for statement in module.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                names[name] = _evaluate(value, names)
    for node in ast.walk(module):
        match node:
            case ast.Call(func=ast.Name(id="setup") | ast.Attribute(attr="setup"), keywords=[_, *_] as keywords):
                arguments: dict[str, Any] = {}
                for keyword in keywords:
                    value = _evaluate(keyword.value, names)
                    arguments |= {keyword.arg: value} if keyword.arg else Document(value).table()
                return arguments
    return {}


def _evaluate(node: ast.expr, names: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            return names.get(name, COMPUTED)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_evaluate(item, names) for item in items]
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return {key.value: _evaluate(item, names) for key, item in pairs if isinstance(key, ast.Constant)}
        case ast.Call(func=ast.Name(id="dict"), args=[], keywords=keywords):
            return {keyword.arg: _evaluate(keyword.value, names) for keyword in keywords}
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            lists = [part for part in (_evaluate(left, names), _evaluate(right, names)) if isinstance(part, list)]
            return [item for part in lists for item in part] if lists else COMPUTED
    return COMPUTED
