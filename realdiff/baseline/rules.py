"""The baseline file, and which findings each of its rules is about."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from realdiff.config import BaselineFile, Text
from realdiff.errors import RefusalError
from realdiff.findings import Member, RuleKind
from realdiff.yaml_models import line_of, load_model

SCHEMA = "realdiff.baseline/2"
_PATH_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_MEMBER_WILDCARDS = {"**/": ".*/", "**": ".*", "*": ".*", "?": "."}


def today() -> date:
    return datetime.now(UTC).date()


def _day(value: Any) -> date | None:
    if value is None or type(value) is date:
        return value
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value.strip()):
        return date.fromisoformat(value.strip())
    raise ValueError(f"write the day as YYYY-MM-DD, not {value!s:.40}")


def _as_git_spells_it(path: str) -> str:
    return path.strip().replace("\\", "/").removeprefix("./")


Digest = Annotated[str, BeforeValidator(lambda value: "" if value is None else value), AfterValidator(str.strip)]
EmptyIfNull = BeforeValidator(lambda value: [] if value is None else value)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", alias_generator=to_camel)


class Rule(_Strict):
    kind: ClassVar[RuleKind]

    id: Text
    reason: Text
    expires: Annotated[date | None, BeforeValidator(_day)] = None

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires < today()


class Acknowledgement(Rule):
    kind = "acknowledgement"

    member: Text
    path: Annotated[str, AfterValidator(_as_git_spells_it)]
    base_digest: Digest
    pr_digest: Digest

    @property
    def pair(self) -> tuple[str, str]:
        return self.base_digest, self.pr_digest

    def is_about(self, member: Member) -> bool:
        return self.member == member.member_name and self.path == member.file_path


class PathIgnore(Rule):
    kind = "pathIgnore"

    pattern: Annotated[Text, AfterValidator(_as_git_spells_it)]

    def is_about(self, member: Member) -> bool:
        return bool(_glob(self.pattern, is_path=True).fullmatch(member.file_path))


class MemberIgnore(Rule):
    kind = "memberIgnore"

    pattern: Text

    def is_about(self, member: Member) -> bool:
        return bool(_glob(self.pattern, is_path=False).fullmatch(member.member_name))


AnyRule = PathIgnore | MemberIgnore | Acknowledgement


@lru_cache(maxsize=4096)
def _glob(pattern: str, is_path: bool) -> re.Pattern[str]:
    wildcards = _PATH_WILDCARDS if is_path else _MEMBER_WILDCARDS
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", pattern))
    return re.compile("".join(wildcards.get(piece) or re.escape(piece) for piece in pieces), re.DOTALL)


class Rules(_Strict):
    schema_name: Literal["realdiff.baseline/2"] = Field(default="realdiff.baseline/2", alias="schema")
    acknowledgements: Annotated[list[Acknowledgement], EmptyIfNull] = []
    ignore_paths: Annotated[list[PathIgnore], EmptyIfNull] = []
    ignore_members: Annotated[list[MemberIgnore], EmptyIfNull] = []

    @property
    def in_order(self) -> list[AnyRule]:
        """As they are tried."""
        return [*self.ignore_paths, *self.ignore_members, *self.acknowledgements]


class _Config(BaseModel):
    baseline: Rules


def read_rules(file: BaselineFile) -> Rules:
    rules = load_model(file.path, _Config).baseline if file.is_nested else load_model(file.path, Rules)
    seen = set()
    for field in ("acknowledgements", "ignore_paths", "ignore_members"):
        for index, rule in enumerate(getattr(rules, field)):
            if rule.id in seen:
                line = line_of(file.path, *["baseline"] * file.is_nested, to_camel(field), index, "id")
                raise RefusalError(f"{file.path}:{line}: the id '{rule.id}' is used twice.", "Give each rule its own.")
            seen.add(rule.id)
    return rules
