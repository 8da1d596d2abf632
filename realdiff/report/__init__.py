"""Everything that people read, made from the findings alone."""
