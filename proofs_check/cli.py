"""The `proofs-check` command. Each subcommand imports what it needs, so that `--help` is instant."""

from __future__ import annotations

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofs_check.reports import files

if TYPE_CHECKING:
    from proofs_check.claims.outcomes import Verification
    from proofs_check.results import Report

BAD_CALL, SURPRISE, INTERRUPTED = 2, 3, 130

PARAMETERS = {
    "discrete": {
        "delta": "discount factor, in (0, 1)",
        "gamma": "worth of a good arm relative to the safe one, above 1",
        "lam": "success rate of one agent's effort",
        "n": "number of agents (default 1)",
        "ell": "safe payoff per period (default 1)",
        "prior": "belief that the arm is good, in [0, 1]",
    },
    "continuous": {
        "r": "discount rate",
        "s": "safe payoff flow",
        "h": "mean lump sum, above s",
        "lam2": "player 2's arrival rate, in (s/h, 1)",
    },
}

Outcome = tuple[str, int]  # what to print, and the exit status


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # the shell closed it
            setattr(sys, stream, io.StringIO())
    # argparse would take the formula "-x<0" for an option, but not with a space before it.
    words = sys.argv[1:] if arguments is None else arguments
    options = _parser().parse_args(
        [f" {word}" if re.match(r"-[^-ho]|-[ho].*[<=>]", word) else word for word in words]
    )
    try:
        output, status = options.command(options)
        _show(output)
    except (ValueError, OSError, ImportError) as error:
        status, problem = BAD_CALL, f"error: {error}"
    except ArithmeticError as error:
        status, problem = SURPRISE, f"error: {error}"
    except KeyboardInterrupt:
        status, problem = INTERRUPTED, "interrupted"
    except Exception as error:  # left to Python, it would exit with 1, which means "refuted"
        status, problem = SURPRISE, f"internal error: {type(error).__name__}: {error}"
    else:
        return int(status)
    print(f"proofs-check: {problem}", file=sys.stderr)
    return status


def _show(output: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(output.encode(encoding, "backslashreplace").decode(encoding), end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise ValueError(f"cannot write the results: {error.strerror}") from error


def _verify(options: argparse.Namespace) -> Outcome:
    from proofs_check.reports import terminal

    _check_page(options.html, options.claims)
    report = _verified(options, options.ids)
    if options.html:
        from proofs_check.reports.html import verification_page

        selection = [*options.ids, *(f"--claims={file}" for file in options.claims)]
        files.write_page(options.html, verification_page(report, selection))
    return _json(report) if options.json else terminal.verification(report, options.list), report.exit_status


def _explain(options: argparse.Namespace) -> Outcome:
    from proofs_check.reports import terminal

    report = _verified(options, [options.id])
    output = _json(report) if options.json else terminal.explanation(report, options.id.lower())
    return output, report.exit_status


def _verified(options: argparse.Namespace, ids: Sequence[str]) -> Verification:
    from proofs_check import verify
    from proofs_check.reports import terminal

    settings = {
        name: value for name in ("digits", "seed", "points") if (value := getattr(options, name)) is not None
    }
    at = dict(pair for group in options.at for pair in group)
    with terminal.progress_bar("Verifying") as progress:
        return verify(*ids, at=at, claims=options.claims, progress=progress, **settings)


def _prove(options: argparse.Namespace) -> Outcome:
    from proofs_check import Report, prove
    from proofs_check.reports import terminal

    report = Report([prove(options.statement, options.assume, options.let, options.timeout)])
    return _json(report) if options.json else terminal.proof(report.results[0]), report.exit_status


def _audit(options: argparse.Namespace) -> Outcome:
    from proofs_check import audit
    from proofs_check.reports import terminal

    _check_page(options.html, options.files)
    with terminal.progress_bar("Auditing") as progress:
        report = audit(*options.files, timeout=options.timeout, progress=progress)
    if options.html:
        from proofs_check.reports.html import audit_page

        files.write_page(options.html, audit_page(report, options.files))
    return _json(report) if options.json else terminal.audit(report), report.exit_status


def _solve(options: argparse.Namespace) -> Outcome:
    from proofs_check.reports import solutions, terminal

    given = {
        name: value for name in PARAMETERS[options.model] if (value := getattr(options, name)) is not None
    }
    style = "json" if options.json else "csv" if options.csv else "table"
    digits = options.digits if options.digits is not None else 15 if style == "table" else 50
    extras = {
        name: getattr(options, name)
        for name in ("deadline", "periods", "switches", "beliefs")
        if name in options
    }
    with terminal.progress_bar("Solving") as progress:
        return solutions.solved(options.model, given, extras, digits, style, progress), 0


def _plot(options: argparse.Namespace) -> Outcome:
    from proofs_check.reports import figures

    files.check_writable(options.output)
    at = dict(pair for group in options.at for pair in group)
    files.write(options.output, figures.image(options.figure, options.output.suffix.lstrip(".").lower(), at))
    return "", 0


def _json(report: Report[Any]) -> str:
    from proofs_check.reports.records import as_json

    return as_json(report)


def _check_page(page: Path | None, inputs: Sequence[Path]) -> None:
    if page:
        if page.exists() and (
            page.suffix.lower() not in (".html", ".htm") or any(map(page.samefile, inputs))
        ):
            raise ValueError(f"{page} exists and is no earlier report, so it will not be overwritten")
        files.check_writable(page)


def _assignments(text: str) -> list[tuple[str, str]]:
    pairs = [item.partition("=") for item in text.split(",") if item.strip()]
    if not all(name.strip() and value for name, _, value in pairs):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, as in delta=0.9, not {text!r}")
    return [(name.strip(), value) for name, _, value in pairs]


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"proofs-check {version('proofs-check')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="proofs-check",
        description="Verify two papers on exponential bandits, solve their models, and check your algebra.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Any, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
        added = commands.add_parser(function.__name__[1:], help=summary, description=summary, epilog=epilog)
        added.set_defaults(command=function)
        return added

    step_status = "Exit status: 0 proved, 1 refuted, 2 bad call or unreadable input, 3 anything else."
    verify = command(
        _verify,
        "verify the papers' claims",
        "Exit status: 0 every claim has the verdict on record, 1 one that should hold is refuted, "
        "2 bad call, 3 any other surprise.",
    )
    verify.add_argument(
        "ids", nargs="*", metavar="ID", help="claims, with all under them: hz, dks.prop4, hz.eq21"
    )
    verify.add_argument(
        "--list", action="store_true", help="show every claim's verdict, not only the summary"
    )
    explain = command(_explain, "show a claim's statement, assumptions, derivation and evidence")
    explain.add_argument("id", metavar="ID", help="for example hz.thm3.i")
    prove = command(_prove, "prove or refute one step, in plain text or LaTeX", step_status)
    prove.add_argument(
        "statement", type=str.strip, metavar="STATEMENT", help='for example "log(1+g) > g/(1+g)"'
    )
    for flag, example in (("--assume", '"0 < p < 1" or "n integer"'), ("--let", '"u(p) = p*(1-p)"')):
        prove.add_argument(
            flag, action="append", default=[], type=str.strip, metavar="TEXT", help=f"{example}; repeatable"
        )
    audit = command(_audit, "check the algebra in LaTeX, Markdown or plain derivation files", step_status)
    audit.add_argument("files", nargs="+", type=Path, metavar="FILE")
    _add_models(command(_solve, "solve either model"))
    plot = command(_plot, "draw a figure from the solvers")
    plot.add_argument(
        "figure", metavar="FIGURE", help="such as hz.fig2 or dks.fig2; any other name lists them all"
    )
    plot.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE", help="a .png, .svg or .pdf file"
    )

    for each in (verify, explain):
        each.add_argument(
            "--digits", type=int, metavar="N", help="digits of the numerical checks (default 50)"
        )
        each.add_argument("--seed", type=int, metavar="N", help="seed of the test points (default 0)")
        each.add_argument("--points", type=int, metavar="N", help="test points for each paper (default 24)")
        each.add_argument(
            "--claims",
            action="append",
            default=[],
            type=Path,
            metavar="FILE",
            help="run a Python file of your own claims",
        )
    for each in (verify, explain, plot):
        each.add_argument(
            "--at",
            action="extend",
            nargs="+",
            default=[],
            type=_assignments,
            metavar="NAME=VALUE",
            help="your own parameters",
        )
    for each in (prove, audit):
        each.add_argument(
            "--timeout", type=float, default=5, metavar="SECONDS", help="for each step (default 5)"
        )
    for each in (verify, explain, prove, audit):
        each.add_argument("--json", action="store_true", help="print the results as JSON")
    for each in (verify, audit):
        each.add_argument("--html", type=Path, metavar="FILE", help="also write a self-contained report")
    return parser


def _add_models(solve: argparse.ArgumentParser) -> None:
    models = solve.add_subparsers(dest="model", required=True)
    epilog = (
        "Any parameter may be a list, 0.5,0.9, or a range, FIRST:LAST:COUNT. Each combination gives one row."
    )
    discrete = models.add_parser("discrete", help="Hu and Zou's model", epilog=epilog)
    continuous = models.add_parser("continuous", help="Das, Klein and Schmid's model", epilog=epilog)
    for model, parameters in zip((discrete, continuous), PARAMETERS.values(), strict=True):
        for name, meaning in parameters.items():
            model.add_argument(f"--{name}", required="default" not in meaning, metavar="X", help=meaning)
        model.add_argument("--digits", type=int, metavar="N", help="default 15, and 50 with --json or --csv")
        style = model.add_mutually_exclusive_group()
        style.add_argument("--json", action="store_true", help="print JSON, with numbers as strings")
        style.add_argument("--csv", action="store_true", help="print CSV")
    discrete.add_argument("--deadline", type=int, metavar="T", help="last period in which the team may work")
    discrete.add_argument("--periods", type=int, default=8, metavar="N", help="periods to show (default 8)")
    continuous.add_argument("--switches", metavar="LIST", help="Proposition 4's free thresholds")
    continuous.add_argument(
        "--beliefs", metavar="LIST", help="beliefs at which to show payoffs; a list or a range"
    )
