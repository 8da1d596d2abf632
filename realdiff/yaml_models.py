"""Reads a YAML file into a pydantic model, and words every mistake with its file and line."""

import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from realdiff.errors import RefusalError

M = TypeVar("M", bound=BaseModel)

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 200_000
_MERGE_TAG = "tag:yaml.org,2002:merge"
_SYNTAX_REMEDY = "Fix the YAML: indent with spaces, and quote a value that holds ': ' or starts with a symbol."


def load_model(path: Path, model: type[M]) -> M:
    """The file's content as `model`. An empty file is an empty mapping."""
    root = _compose(path)
    data = None if root is None else _construct(path, root)
    try:
        return model.model_validate({} if data is None else data)
    except ValidationError as error:
        # A mistyped key also makes the right one missing; the typo is the better message.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        line, keys = _locate(root, problem["loc"])
        cause, remedy = _explain(problem, keys, model)
        raise RefusalError(f"{path}:{line}: {cause}", remedy) from None


def line_of(path: Path, *keys: str | int) -> int:
    """The line of the value under `keys`, or of the nearest enclosing value that exists."""
    return _locate(_compose(path), keys)[0]


def _compose(path: Path) -> yaml.Node | None:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RefusalError(
            f"{path}: cannot be read: {error.strerror}.", "Check the path and its permissions."
        ) from None
    if len(content) > MAX_BYTES:
        raise RefusalError(f"{path}: larger than {MAX_BYTES:,} bytes.", "Check that this is the file you meant.")
    try:
        root: yaml.Node | None = yaml.compose(content, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_refusal(path, error) from None
    except yaml.reader.ReaderError as error:
        raise RefusalError(f"{path}: not readable as text: {error.reason}.", "Save it as UTF-8.") from None
    except RecursionError:
        raise RefusalError(f"{path}: nested more than {MAX_DEPTH} levels deep.", "Flatten it.") from None
    if root is not None:
        _check_shape(path, root)
    return root


def _construct(path: Path, root: yaml.Node) -> Any:
    try:
        return yaml.constructor.SafeConstructor().construct_document(root)
    except yaml.MarkedYAMLError as error:
        raise _syntax_refusal(path, error) from None
    except (ValueError, LookupError, AttributeError) as error:  # 2024-13-01, or `!!bool maybe`
        raise RefusalError(f"{path}: a value cannot be read: {error}.", "Correct it, or quote it.") from None


def _syntax_refusal(path: Path, error: yaml.MarkedYAMLError) -> RefusalError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    problem = ", ".join(filter(None, (error.context, error.problem)))
    return RefusalError(f"{path}:{line}: not valid YAML: {problem}.", _SYNTAX_REMEDY)


def _check_shape(path: Path, root: yaml.Node) -> None:
    """Aliases are followed, so that one which loops or multiplies meets a limit."""
    pending, seen = [(root, 1)], 0
    while pending:
        node, depth = pending.pop()
        seen += 1
        if depth > MAX_DEPTH:
            raise RefusalError(f"{path}:{_line(node)}: nested more than {MAX_DEPTH} levels deep.", "Flatten it.")
        if seen > MAX_VALUES:
            raise RefusalError(f"{path}: expands to more than {MAX_VALUES:,} values.", "Use fewer aliases.")
        if isinstance(node, yaml.MappingNode):
            _refuse_duplicate_keys(path, node)
            pending += [(child, depth + 1) for pair in node.value for child in pair]
        elif isinstance(node, yaml.SequenceNode):
            pending += [(child, depth + 1) for child in node.value]


def _refuse_duplicate_keys(path: Path, mapping: yaml.MappingNode) -> None:
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE_TAG:
            if key.value in lines:
                cause = f"{path}:{_line(key)}: '{key.value}' is already set on line {lines[key.value]}."
                raise RefusalError(cause, "Keep one of them.")
            lines[key.value] = _line(key)


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _locate(node: yaml.Node | None, keys: Sequence[str | int]) -> tuple[int, list[str | int]]:
    """The line for `keys`, and those of them that are in the file (pydantic adds the names of union members)."""
    line, found = _line(node) if node else 1, []
    for key in keys:
        if isinstance(node, yaml.MappingNode):
            pair = next((pair for pair in reversed(node.value) if pair[0].value == str(key)), None)
            if pair is None:
                continue
            line, node = _line(pair[0]), pair[1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(key, int) and 0 <= key < len(node.value):
            node = node.value[key]
            line = _line(node)
        else:
            continue
        found.append(key)
    return line, found


def _explain(problem: ErrorDetails, keys: list[str | int], model: type[BaseModel]) -> tuple[str, str]:
    kind, location = problem["type"], problem["loc"]
    if kind in ("extra_forbidden", "invalid_key"):
        key, valid = str(location[-1]), _valid_keys(model, location[:-1])
        nearest = difflib.get_close_matches(key.lower(), valid, n=1, cutoff=0.5)
        hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
        return f"unknown key '{key}'.", f"{hint}The keys here are: {', '.join(valid)}."
    if kind == "missing":
        return f"the key '{location[-1]}' is missing.", "Add it."
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
    subject = f"'{name}'" if name else "the file"
    if kind in ("model_type", "dict_type"):
        return f"{subject} should hold `key: value` lines.", f"The keys are: {', '.join(_valid_keys(model, location))}."
    if kind == "value_error":
        return f"{subject}: {problem['msg'].removeprefix('Value error, ').rstrip('.')}.", "Correct that value."
    wanted = problem["msg"].removeprefix("Input ")
    remedy = "Put the value in quotes." if kind == "string_type" else "Correct that value."
    return f"{subject} {wanted[:1].lower()}{wanted[1:]}, not {problem['input']!r:.60}.", remedy


def _valid_keys(model: type[BaseModel], location: Sequence[str | int]) -> list[str]:
    for key in location:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        if isinstance(key, str) and key in fields:
            model = next(_models_in(fields[key].annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from _models_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
