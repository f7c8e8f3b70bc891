"""The claims of each paper, in its own numbering."""
