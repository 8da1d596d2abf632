"""Writes docs/findings.schema.json from the findings model. Run it where realdiff is installed."""

import json
from pathlib import Path

from realdiff.findings import Findings

if __name__ == "__main__":
    schema = json.dumps(Findings.model_json_schema(), indent=2)
    (Path(__file__).parents[1] / "docs/findings.schema.json").write_text(f"{schema}\n")
