"""Ways to reduce a goal to simpler ones. Each takes a `Goal`, and returns a proof or None."""
