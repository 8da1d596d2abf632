"""Reads findings.json, whether this version or RealDiff 0.4.0 wrote it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from realdiff.errors import RefusalError
from realdiff.files import write_atomically
from realdiff.findings import Findings
from realdiff.findings_upgrade import upgraded

_REMEDY = "Give the file that `realdiff --findings FILE` wrote."


@dataclass(frozen=True)
class FindingsFile:
    path: Path
    document: dict[str, Any]
    findings: Findings

    @property
    def is_from_original(self) -> bool:
        return "classification" not in self.document

    def save_policy(self, applied: Findings) -> None:
        """Changes what a baseline decides and nothing else, so that the file keeps the shape that it came in."""
        decided = json.loads(applied.to_json())
        document = self.document | {key: decided[key] for key in ("policyVerdict", "policyExitCode", "baseline")}
        counts = {key: value for key, value in decided["baseline"].items() if isinstance(value, int)}
        document["summary"] = (document.get("summary") or decided["summary"]) | counts
        document["members"] = [
            {key: value for key, value in old.items() if key != "suppression"}
            | ({"suppression": new["suppression"]} if "suppression" in new else {})
            for old, new in zip(document.get("members") or (), decided["members"], strict=True)
        ]
        write_atomically(self.path, json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n")


def open_findings(path: Path) -> FindingsFile:
    try:
        document = json.loads(path.read_bytes())
        return FindingsFile(path, document, Findings.model_validate_json(json.dumps(upgraded(document))))
    except OSError as error:
        raise RefusalError(f"Cannot read {path}: {error.strerror}.", _REMEDY) from error
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text"
    except (ValueError, RecursionError) as error:
        problem = f"it is not valid JSON ({error})"
    except (AttributeError, TypeError):
        problem = "its objects have another shape"
    raise RefusalError(f"{path} is not a findings file: {problem}.", _REMEDY)


def read_findings(path: Path) -> Findings:
    return open_findings(path).findings
