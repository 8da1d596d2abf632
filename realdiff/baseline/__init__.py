"""Findings that a team has accepted, so that they no longer fail a run."""
