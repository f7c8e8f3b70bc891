import textwrap

import pytest

from proofs_check.auditing import audit
from proofs_check.auditing.judging import Step
from proofs_check.auditing.running import read
from proofs_check.notation import plain


@pytest.fixture
def write(tmp_path):
    def write(text, name="paper.tex"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text).removeprefix("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def readings(write):
    """How each relation of a document is read, without judging any."""

    def readings(text, name="paper.tex"):
        outcomes = [entry.outcome for entry in read(write(text, name)).entries]
        return [
            plain(each.statement.claim)
            if isinstance(each, Step)
            else "unread"
            if each.verdict == "unread"
            else each.statement
            for each in outcomes
        ]

    return readings


@pytest.fixture
def results(write):
    return lambda text, name="paper.tex": audit(write(text, name), timeout=60).results


@pytest.fixture
def verdicts(results):
    return lambda text, name="paper.tex": " ".join(result.verdict for result in results(text, name))
