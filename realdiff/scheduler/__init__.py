"""Runs a graph of stages under one CPU budget, and owns the processes that they start."""
