"""How many harder steps are proved, and how fast: `python -m tests.benchmarks.harder_steps`.

The steps are comparative statics, classical inequalities and olympiad problems, model-labelled as true.
The prover has been tuned on them, so its share on unseen steps is lower. Times are CPU times, in-process.
"""

import statistics
from time import process_time

from proofs_check.prover import decide
from proofs_check.reading import read_statement
from tests.benchmarks.timing import duration
from tests.prover.test_rules import HARDER_STEPS


def main():
    times, proved = [], 0
    for step in HARDER_STEPS:
        statement = read_statement(step["claim"], step["assume"], step["let"])
        start = process_time()
        verdict = decide(statement, repair=False).verdict
        times.append(process_time() - start)
        proved += verdict == "proved"
        if verdict != "proved":
            print(f"{verdict}: {step['claim']}")
    print(f"{proved} of {len(times)} proved")
    print(f"median {duration(statistics.median(times))}, longest {duration(max(times))}")


if __name__ == "__main__":
    main()
