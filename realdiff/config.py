"""A repository's settings: .realdiff/config.yml, and the variables that add to it."""

import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from realdiff.errors import RefusalError
from realdiff.probe.settings import ProbeSettings

CONFIG_FILE = ".realdiff/config.yml"
DEFAULT_BASELINE = ".realdiff/baseline.yml"
_MISNAMED_CONFIG_FILES = (".realdiff/config.yaml", ".realdiff.yml", ".realdiff.yaml")

Language = Literal["dotnet", "java", "node", "go", "rust", "python"]


def _as_list(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str) else value


def _not_blank(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    if not text.strip():
        raise ValueError("it is empty")
    return text.strip()


def _splits_into_words(command: str) -> str:
    if "\N{NO-BREAK SPACE}" in command:
        raise ValueError("it holds a no-break space, which a shell does not take for a space")
    return command


def _inside_repository(text: str) -> str:
    path = posixpath.normpath(text.replace("\\", "/"))
    if path.partition("/")[0] in ("", "..", "~") or re.match(r"[A-Za-z]:/", path):
        raise ValueError(f"'{text}' must be a relative path that stays inside the repository")
    return path


Text = Annotated[str, AfterValidator(_not_blank)]
Command = Annotated[Text, AfterValidator(_splits_into_words)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
RepositoryPath = Annotated[Text, AfterValidator(_inside_repository)]
RepositoryPaths = Annotated[list[RepositoryPath], BeforeValidator(_as_list)]


class Redaction(BaseModel):
    """What is hidden in reports, beyond the built-in rules."""

    model_config = ConfigDict(extra="forbid")

    names: Texts = Field(default_factory=list)
    types: Texts = Field(default_factory=list)
    paths: Texts = Field(default_factory=list)


class Config(BaseModel):
    """What the user set. Detection supplies the rest."""

    model_config = ConfigDict(extra="forbid")

    language: Language | None = None
    workdir: RepositoryPath | None = None
    build: Command | None = None
    test: Command | None = None
    test_projects: RepositoryPaths = Field(default_factory=list)
    source_roots: RepositoryPaths = Field(default_factory=list)
    include_namespaces: Texts = Field(default_factory=list)
    exclude_namespaces: Texts = Field(default_factory=list)
    redaction: Redaction = Field(default_factory=Redaction)
    baseline: RepositoryPath | dict[str, Any] | None = None
    copy_files: RepositoryPaths = Field(default_factory=list)
    always_run: Texts = Field(default_factory=list)
    serial: bool = False
    probe: ProbeSettings = Field(default_factory=ProbeSettings)

    @field_validator("language", mode="before")
    @classmethod
    def _in_any_letter_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("redaction", "probe", mode="before")
    @classmethod
    def _may_be_left_empty(cls, value: Any) -> Any:
        return {} if value is None else value


def load_config(repo: Path, env: Mapping[str, str]) -> Config:
    """The settings of the checkout at `repo`. They serve both sides."""
    config = _read_file(repo)
    config.redaction.names = _merged(config.redaction.names, env.get("REALDIFF_REDACT_NAMES", ""))
    config.redaction.types = _merged(config.redaction.types, env.get("REALDIFF_REDACT_TYPES", ""))
    config.redaction.paths = _merged(config.redaction.paths, env.get("REALDIFF_REDACT_PATHS", ""))
    config.exclude_namespaces = _merged(config.exclude_namespaces, env.get("REALDIFF_EXCLUDE_NAMESPACES", ""))
    return config


class BaselineFile(NamedTuple):
    path: Path
    is_nested: bool = False
    """The rules stand under the configuration's `baseline` key."""


def baseline_file(repo: Path, config: Config) -> BaselineFile | None:
    if isinstance(config.baseline, dict):
        return BaselineFile(repo / CONFIG_FILE, is_nested=True)
    path = repo / (config.baseline or DEFAULT_BASELINE)
    return BaselineFile(path) if config.baseline or os.path.lexists(path) else None


def _read_file(repo: Path) -> Config:
    for name in _MISNAMED_CONFIG_FILES:
        if os.path.lexists(repo / name):
            raise RefusalError(f"{repo / name} would be ignored.", f"Move its settings to {CONFIG_FILE}.")
    if not os.path.lexists(repo / CONFIG_FILE):
        return Config()
    from realdiff.yaml_models import load_model  # most repositories have no file, and need no YAML library

    return load_model(repo / CONFIG_FILE, Config)


def _merged(configured: list[str], variable: str) -> list[str]:
    added = filter(None, (item.strip() for item in re.split("[,;]", variable)))
    return list(dict.fromkeys([*configured, *added]))
