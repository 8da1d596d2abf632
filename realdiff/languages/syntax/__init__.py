"""What the languages with a tree-sitter grammar share: outlining source, and splicing text into it."""
