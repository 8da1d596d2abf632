"""Refs, snapshots, checkouts and edited files. The repository of the user is only ever read."""
