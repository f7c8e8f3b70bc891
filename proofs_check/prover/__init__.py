"""Statement -> verdict."""
