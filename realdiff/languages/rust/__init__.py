"""Rust, tested with cargo."""
