"""Time `audit` on generated manuscripts of 300 and 3,000 steps, and the formula reader beside SymPy's."""

import json
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from sympy.parsing.latex import parse_latex

from proofs_check.auditing import audit
from proofs_check.reading import read_statement

STEPS = Path(__file__).parents[1] / "data" / "steps.jsonl"
ASSUMPTIONS = r"%@ assume 0 < p < 1, r > 0, \lambda > 0, T > 0, b > 0, 0 < c < a"
# Each has three steps. Its numbers differ at every use, so that no verdict is reused, and SLIP is + or -.
SECTIONS = [
    r"""q_{ID} &:= \frac{p e^{-K\lambda}}{1 - p + p e^{-K\lambda}} \\
    q_{ID} - p &= \frac{p e^{-K\lambda} - p(1 - p + p e^{-K\lambda})}{1 - p + p e^{-K\lambda}} \\
    &= -\frac{p(1 SLIP p)(1 - e^{-K\lambda})}{1 - p + p e^{-K\lambda}} \\ &< 0""",
    r"""\int_0^T \lambda e^{-(Kr + \lambda)t}\,dt
    &= \frac{\lambda(1 SLIP e^{-(Kr + \lambda)T})}{Kr + \lambda} \\
    &< \frac{K\lambda}{Kr + \lambda} \\ &= \frac{K}{1 + Kr/\lambda}""",
    r"""\frac{\partial}{\partial c}\frac{(a - Kc)^2}{Mb} &= -\frac{2 \cdot K(a - Kc)}{Mb} \\
    &= \frac{2 \cdot K(Kc SLIP a)}{Mb} \\ &= \frac{2 \cdot K^2 c}{Mb} SLIP \frac{2 \cdot Ka}{Mb}""",
]


def manuscript(steps, directives):
    rng, parts = Random(steps), [ASSUMPTIONS * directives]
    for index in range(steps // 3):
        body = SECTIONS[index % len(SECTIONS)].replace("SLIP", "+" if rng.random() < 0.1 else "-")
        for mark, value in {"ID": index, "K": index + 2, "M": rng.randint(2, 99)}.items():
            body = body.replace(mark, f"{{{value}}}")
        parts.append(f"Some words about $p$ and $a > c$.\n\\begin{{align}}\n{body}\n\\end{{align}}")
    return "\n".join(parts)


def median_milliseconds(read, steps):
    times = []
    for step in steps:
        start = time.process_time()
        try:
            read(step)
        except Exception:  # SymPy's parser has errors of its own
            continue
        times.append(time.process_time() - start)
    return f"{1000 * statistics.median(times):.2f} ms on the {len(times)} of {len(steps)} that it reads"


def main():
    steps = [json.loads(line) for line in STEPS.read_text().splitlines()]
    ours = median_milliseconds(
        lambda step: read_statement(f"${step['latex']}$", step["assume"], step["let"]), steps
    )
    print(f"reading a LaTeX step with its assumptions: {ours}")
    theirs = median_milliseconds(lambda step: parse_latex(step["latex"], backend="lark"), steps)
    print(f"SymPy's Lark parser, the step alone: {theirs}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "paper.tex"
        for directives in (True, False):
            for count in (300, 3000):
                path.write_text(manuscript(count, directives))
                start = time.perf_counter()
                summary = audit(path).summary
                kind = "with" if directives else "without"
                print(f"{count} steps {kind} directives: {time.perf_counter() - start:.1f} s, {summary}")


if __name__ == "__main__":
    main()
