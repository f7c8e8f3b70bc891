"""How many further steps are decided, and how fast: `python -m tests.benchmarks.harder_steps`.

Both sets are model-labelled. The fresh steps are of the kinds in steps.jsonl, true and false, and the
prover was not tuned on them. The harder steps are true comparative statics, classical inequalities and
olympiad problems; it was tuned on those. Times are CPU times, in-process, without repairs.
"""

import json
import statistics
from time import process_time

from tabulate import tabulate

from proofs_check.prover import decide
from proofs_check.reading import read_statement
from tests.benchmarks.timing import duration
from tests.prover.generators import DATA


def row(name):
    times, right, wrong = [], 0, 0
    for step in map(json.loads, (DATA / name).read_text().splitlines()):
        statement = read_statement(step["claim"], step["assume"], step["let"])
        start = process_time()
        verdict = decide(statement, repair=False).verdict
        times.append(process_time() - start)
        if verdict == ("proved" if step.get("truth", True) else "refuted"):
            right += 1
        else:
            wrong += verdict != "undecided"
            print(f"{verdict}: {step['claim']}")
    return name, len(times), right, wrong, duration(statistics.median(times)), duration(max(times))


def main():
    rows = [row("fresh-steps.jsonl"), row("harder-steps.jsonl")]
    print(tabulate(rows, ["set", "steps", "right", "wrong", "median", "longest"], tablefmt="github"))


if __name__ == "__main__":
    main()
