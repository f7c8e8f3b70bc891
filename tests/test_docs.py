"""Every example in the manual runs, and prints what the manual shows. `...` elides."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        pytest.param(line, shown, id=line[:60])
        for page in PAGES
        for block in blocks(page, "console")
        for line, shown in re.findall(r"^\$ proofs-check ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
    ],
)
def test_shell_examples(command, line, shown):
    status, output, errors = command(line.replace("\\\n", ""))
    assert status != 2 or shown.startswith("proofs-check: error"), errors
    assert doctest.OutputChecker().check_output(shown, output or errors, FLAGS), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    assert [
        link for link in re.findall(r"\]\((?!http)([^)#]+)", prose) if not (page.parent / link).exists()
    ] == []
