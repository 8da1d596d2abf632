"""The stages of a run in the Chrome trace format, which Perfetto and chrome://tracing open."""

import json

from realdiff.findings import Findings


def timeline(findings: Findings) -> bytes:
    events = [
        {
            "name": stage.name,
            "cat": stage.name.partition(" ")[0],
            "ph": "X",
            "ts": stage.start_milliseconds * 1000,
            "dur": stage.milliseconds * 1000,
            "pid": 1,
            "tid": stage.lane,
            "args": {"state": stage.state, "detail": stage.detail},
        }
        for stage in (findings.timings.stages if findings.timings else ())
    ]
    return json.dumps({"traceEvents": events, "displayTimeUnit": "ms"}, indent=1).encode() + b"\n"
