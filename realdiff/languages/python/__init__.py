"""Python: its files, environments and test commands."""
