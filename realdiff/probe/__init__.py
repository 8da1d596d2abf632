"""Compares edited Python functions on generated inputs. docs/probe.md is its description."""
