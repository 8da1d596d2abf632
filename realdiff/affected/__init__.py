"""Which tests a change affects, from a map of what each test ran. docs/affected.md is its description."""
