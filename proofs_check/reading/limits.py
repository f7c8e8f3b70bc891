"""The limits on one formula. Each is far above what a paper needs, and is refused quickly."""

MAX_LENGTH = 20_000  # characters
MAX_NESTING = 50  # of brackets
MAX_DEPTH = 100  # of operations
MAX_DIGITS = 1000
MAX_ORDER = 12  # of a derivative
MAX_CYCLED = 300  # operations in the term of a cyclic or symmetric sum
