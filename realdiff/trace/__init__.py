"""The contract between the engine and every tracer. docs/trace-contract.md is its description."""
