"""Side-by-side timing, in CPU seconds so that a busy machine matters less."""

from time import process_time

from tabulate import tabulate


def best(job, repeats=5):
    """The least CPU time of several runs."""
    times = []
    for _ in range(repeats):
        start = process_time()
        job()
        times.append(process_time() - start)
    return min(times)


def duration(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def report(rows):
    """Print rows of (job, our seconds, the alternative's seconds, the ratio that is the target)."""
    cells = [
        (job, duration(ours), duration(theirs), f"{theirs / ours:.1f}x", f"{target}x" if target else "")
        for job, ours, theirs, target in rows
    ]
    print(tabulate(cells, ["job", "ours", "alternative", "ratio", "target"], tablefmt="github"))
