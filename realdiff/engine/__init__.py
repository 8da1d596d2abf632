"""Decides what changed. It works one test at a time, and knows nothing of languages or processes."""
