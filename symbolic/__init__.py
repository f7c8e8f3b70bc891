"""Exact SymPy expressions for both models, derived from their primitives on first use."""
