"""What this run is asked to trace. docs/trace-contract.md describes each field."""

import json
from typing import Any


class Plan:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            plan: dict[str, Any] = json.load(file)
        self.mode: str = plan["mode"]
        self.is_traced = self.mode in ("survey", "record")
        self.root: str = plan["root"]
        self.trees: str = plan["trees"]
        self.origin: str = plan["origin"]
        self.output: str = plan["output"]
        self.seed: int = plan["seed"]
        self.reach: bool = plan["reach"]

        scope = plan["scope"]
        self.harness = set(scope["harness"])
        self.excluded = set(scope["excluded"])
        self.modules = set(scope["modules"])

        focus = plan["focus"]
        self.edited: dict[str, dict[str, Any]] = focus["edited"]
        self.aliases: dict[str, str] = focus["aliases"]
        self.fields: dict[str, list[str]] = focus["fields"]
        self.names = set(focus["names"])
        self.files = set(focus["files"])
        self.test_data = set(focus["testData"])
        self.packages = set(focus["packages"])
        self.watch = set(focus["watch"])
        self.differing = set(focus["differing"])
        self.pool: int = focus["pool"]
        self.wide: bool = focus["wide"]
        self.wide_files = set(focus["wideFiles"])
        self.state: bool = focus["state"]
        self.tests_edited: bool = focus["testsEdited"]
        self.exhaustive: bool = focus["exhaustive"]

        selection = plan["selection"]
        self.only: set[str] | None = None if selection["only"] is None else set(selection["only"])
        self.company: bool = selection["company"]
        self.only_files: list[str] | None = selection["onlyFiles"]
        self.skip = set(selection["skip"])
        self.skip_files = set(selection["skipFiles"])
        self.record: set[str] | None = None if selection["record"] is None else set(selection["record"])
        self.brief = set(selection["brief"])
        self.shard: int = selection["shard"]
        self.shards: int = selection["shards"]
        self.assigned: dict[str, int] = selection["assigned"]
