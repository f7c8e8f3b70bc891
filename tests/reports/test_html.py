import shutil
from html import unescape

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import sync_playwright

from proofs_check import audit, verify
from proofs_check.reports import files
from proofs_check.reports.html import audit_page, verification_page

HOSTILE = r"""
\begin{equation}\label{<img src=x onerror=alert(1)>}
  (a+b)^2 = a^2 + 2ab + b^2
\end{equation}
\[ \unknown{<script>alert(1)</script>} = 1 \]
\[ x_{\text{<b>}} + 1 = 1 + x_{\text{<b>}} \]
"""


def test_a_manuscripts_text_stays_text(tmp_path):
    (file := tmp_path / "a&b.tex").write_text(HOSTILE)
    report = audit(file)
    for html in (audit_page(report, [file]), report._repr_html_()):
        assert "&lt;img src=x" in html
        assert "<math" in html
        assert not any(tag in html for tag in ("<img", "<script", "<b>"))


def test_any_name_can_be_shown_and_the_page_says_how_to_reproduce_it(command, tmp_path):
    (file := tmp_path / "my notes.txt").write_text("assume prior > 0\ncheck prior + a_b_c_d > a_b_c_d\n")
    assert command("audit --html", tmp_path / "page.html", file)[0] == 0
    page = unescape((tmp_path / "page.html").read_text("utf-8"))
    assert f"proofs-check audit '{file}' --timeout 5" in page
    assert "π" not in page  # only the papers call their prior that


def test_a_file_name_that_the_locale_cannot_decode_reaches_the_page(tmp_path):
    files.write_page(tmp_path / "page.html", "café".encode().decode("ascii", "surrogateescape"))
    assert (tmp_path / "page.html").read_text("utf-8") == "café"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_in_a_browser(tmp_path):
    (file := tmp_path / "report.html").write_text(
        verification_page(verify("dks.prop4", "dks.eq10", points=4)), "utf-8"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
        assert "--seed 0" in page.inner_text("header")
        assert "Correction" in page.inner_text(".finding >> nth=0")
        assert page.locator("mfrac").first.bounding_box()["height"] > 20
        assert page.locator("figure img").first.evaluate("image => image.naturalWidth") > 0

        assert page.locator(".premise math").count() > 0
        assert page.locator("[id='dks.prop4'] dd a[href='#dks.prop4.sequences']").count() == 1

        page.uncheck("#show-proved")
        assert page.locator(".claim.proved:visible").count() == 0
        assert page.locator(".claim.refuted:visible").count() > 0
        page.goto(f"{file.as_uri()}#dks.eq10")
        assert page.is_visible("[id='dks.eq10']")

        page.check("#show-proved")
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        long_formula = page.locator("[id='dks.eq10'] .statement")
        assert long_formula.evaluate("formula => formula.scrollWidth <= formula.clientWidth")


def test_results_are_typeset_in_a_real_kernel():
    cells = [
        "from proofs_check import prove, verify; prove('x/2 < x', ['x > 0'])",
        "verify('dks.eq10')",
        "from numeric import continuous; continuous.Model(1, 1, 4, 0.5, digits=20)",
        "print(prove('x/2 < x', ['x > 0']))",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=120).execute()
    step, claims, model = (cell.outputs[-1].data["text/html"] for cell in notebook.cells[:3])
    [printed] = notebook.cells[3].outputs
    assert printed.text.startswith("proved  x/2 < x")
    assert "<mfrac>" in step and "proved" in step
    assert "<math" in claims and "dks.eq10" in claims
    assert "0.43263402406952375594" in model
