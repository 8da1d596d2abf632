"""What the change edited, as far as the source shows it."""
