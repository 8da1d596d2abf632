"""The `probe` section of .realdiff/config.yml."""

from pydantic import BaseModel, ConfigDict, Field

HOOKS_FILE = ".realdiff/probe.py"


class ProbeSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    max_examples: int = Field(default=2_000, ge=1, le=10_000_000)
    seed: int = 0
    tolerance: float = Field(default=0, ge=0)
    ignore: list[str] = Field(default_factory=list)
    allow_effects: bool = False
    call_seconds: float = Field(default=2, gt=0, le=3_600)
    call_memory_mib: int = Field(default=1_024, ge=16, le=1 << 20)
    target_seconds: float = Field(default=30, gt=0)
    tests_seconds: float = Field(default=60, ge=0)
