"""Brute-force answers that share no formula with `symbolic` or `numeric`."""
