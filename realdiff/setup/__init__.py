"""What `realdiff init` writes into a repository."""
