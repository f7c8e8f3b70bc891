"""A LaTeX manuscript as events: its displays, inline formulas, directives and theorems."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream

from proofs_check.auditing.displays import chains
from proofs_check.auditing.events import (
    Block,
    Boundary,
    Directive,
    Display,
    Event,
    Inline,
    Missing,
    Unreadable,
)
from proofs_check.auditing.macros import Macro, Macros
from proofs_check.auditing.sources import Sources
from proofs_check.reading.errors import ReadError
from proofs_check.reading.limits import MAX_LENGTH
from proofs_check.reading.tex import Stream, Tex, braced, commands, joined, tex_tokens, tokens_at

MAX_INPUT_DEPTH = 20
DIRECTIVE = "%@"  # a token that starts so holds a whole directive
DISPLAYS = (
    "(equation|align|flalign|alignat|gather|multline|eqnarray|displaymath|dmath|empheq|IEEEeqnarray)\\*?"
)

_VERBATIM = re.compile(r"[vV]erbatim\*?|comment|lstlisting|minted|filecontents\*?|tikzpicture")
_THEOREMS = "theorem lemma proposition corollary claim definition remark example assumption thm lem prop cor"
_REMARKS = re.compile(r"(?i)re?m|def|ex|ass|note|hyp")
_SECTIONS = commands("part chapter section subsection appendix")
_REFERENCES = commands("ref eqref cref Cref autoref")
_INPUTS = commands("input include subfile import subimport")
_PACKAGES = dict.fromkeys(commands("usepackage RequirePackage"), ".sty")
_PACKAGES |= dict.fromkeys(commands("documentclass LoadClass"), ".cls")
_CLAUSE = re.compile(
    r"(?i)[\s,]*(where|with|since|because|using|as|if|when|for|provided|given|by|the last|here)\b"
)
_MOST_UNCLOSED = 5
_LONGEST_OPENING = 20  # tokens
_END_OF_FILE = r"\end of file"
_FORMULA_ENDS = (_END_OF_FILE, r"\begin document", r"\end document", r"\[")
# The derivatives and brackets of the `physics` package.
_PHYSICS = r"""
\NewDocumentCommand\dv{s O{} m g}{\IfValueTF{#4}{\frac{d^{#2}#3}{d#4^{#2}}}{\frac{d^{#2}}{d#3^{#2}}}}
\NewDocumentCommand\pdv{s O{} m g g}{\IfValueTF{#5}{\frac{\partial^2 #3}{\partial #4 \partial #5}}
  {\IfValueTF{#4}{\frac{\partial^{#2}#3}{\partial #4^{#2}}}{\frac{\partial^{#2}}{\partial #3^{#2}}}}}
\NewDocumentCommand\abs{s m}{\left|#2\right|} \newcommand\dd{\mathrm{d}}
\NewDocumentCommand\qty{g}{\IfValueT{#1}{\{#1\}}} \NewDocumentCommand\eval{m}{\left.#1\right|}
"""


def latex_events(sources: Sources) -> list[Event]:
    return Scanner(sources).scan(_file_tokens(*sources.read(sources.main)))


def _file_tokens(text: str, start: int) -> list[Tex]:
    """The tokens outside comments and verbatim text, and one for each directive."""
    text = re.split(r"(?m)^\\endinput\b(?!\s*\\(?:fi|else)\b)", text, maxsplit=1)[0]
    walker, tokens = LatexWalker(text, tolerant_parsing=True), list[Tex]()
    taken = position = 0
    while mark := re.compile(r"[\\%]").search(text, position):
        try:
            token = walker.get_token(mark.start(), environments=True)
        except LatexWalkerEndOfStream:
            break
        position = max(token.pos + token.len, mark.end())
        if token.tok == "begin_environment" and _VERBATIM.fullmatch(token.arg):
            position = text.find(closing := rf"\end{{{token.arg}}}", position) % (len(text) + 1) + len(
                closing
            )
        elif token.tok == "macro" and token.arg in ("verb", "url", "href"):
            literal = re.compile(r"\{[^}\n]*\}|\*?(\S).*?\1|").match(text, position)
            position = literal.end() if literal else position
        elif token.tok != "comment":
            continue
        tokens += tex_tokens(text[taken : token.pos], start + taken)
        if token.tok == "comment" and token.arg.startswith("@"):
            tokens.append(Tex("%" + token.arg, start + token.pos))
        taken = position
    return tokens + tex_tokens(text[taken:], start + taken)


class Scanner:
    """Goes through a manuscript's tokens once, as TeX would, with the macros known at each point."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.macros = Macros()
        self.stream = Stream([])
        self.stream.retries = _MOST_UNCLOSED
        self.events: list[Event] = []
        self.theorems = set(_THEOREMS.split())
        self.reading = [sources.main.resolve()]
        self.packages: set[Path] = set()
        self.environments: list[tuple[str, Macros]] = []
        self.groups: list[dict[str, Macro] | None] = []
        self.previous = ""
        self.hidden: set[str] = set()  # environments
        self.options: set[str] = set()  # of the class and the packages
        self.declared_options: dict[str, list[Tex]] = {}
        self.theorem_labels: list[str] = []
        self.prose: list[Tex] = []
        self.cited: list[str] = []
        self.last_display: list[Tex] = []
        self.explained: Display | None = None  # the display that the sentence under way may explain

    def scan(self, tokens: list[Tex]) -> list[Event]:
        self.stream.push(tokens)
        while self.stream.rest:
            try:
                for token in self._tokens():
                    self._act(token)
                    self.previous = token.text if token.text != " " else self.previous
            except ReadError as error:
                self.events.append(Unreadable("", error))
        self._end_sentence()
        return self.events

    def _tokens(self) -> Iterator[Tex]:
        """Expanded tokens, with the manuscript's own environments replaced and `begin{name}` as one."""
        for token in self.macros.expand(self.stream):
            if token.text.startswith(DIRECTIVE):
                line = token.text.removeprefix(DIRECTIVE)
                self.events.append(Directive.parse(line, token.at + 2, self.macros.snapshot().expanded))
            elif token.text in (r"\begin", r"\end"):
                name = self._word()
                macro = self.macros.table.get(key := f"{token.text[1:]} {name}")
                if macro and not (self._block(name) or re.fullmatch(DISPLAYS + "|cases", name)):
                    self.macros.call(macro, self.stream, token)
                else:
                    yield Tex(f"\\{key}", token.at)
            else:
                yield token

    def _word(self) -> str:
        return joined(self.macros.expanded(self.stream.argument())).strip()

    def _block(self, environment: str) -> Block | None:
        name = environment.rstrip("*")
        if name.lower() in ("proof", "pf"):
            return Block.PROOF
        if name not in self.theorems:
            return None
        return Block.REMARK if _REMARKS.match(name) else Block.THEOREM

    def _act(self, token: Tex) -> None:
        text, stream = token.text, self.stream
        if text in ("{", "}", r"\begingroup", r"\endgroup"):
            self._group(text)
        if text[0] not in "\\$":
            self.prose.append(token)
            if text == ".":
                self._end_sentence()
        elif text == "$" and stream.rest and stream.rest[0].text == "$":
            stream.take()
            self._display(token, "$")
        elif text in ("$", r"\(", r"\begin math"):
            closing = {"$": "$", r"\(": r"\)"}.get(text, r"\end math")
            formula, dollar = self._formula(token, closing), Tex("$", token.at)
            self.events.append(inline := Inline(chains(formula)))
            if self.explained and _CLAUSE.match(joined(self.prose[:_LONGEST_OPENING])):
                self.explained.clauses += inline.chains
            self.prose += [dollar, *formula, dollar]
        elif text == r"\[":
            self._display(token, r"\]")
        elif text.startswith(r"\begin "):
            self._begin(token, text.removeprefix(r"\begin "))
        elif text.startswith(r"\end ") and text != _END_OF_FILE:
            self._end(text.removeprefix(r"\end "))
        else:
            self._command(token)

    def _end_sentence(self) -> None:
        if self.explained:
            self.explained.after += joined(self.prose)
        self.explained = None

    def _group(self, mark: str) -> None:
        """Open or close a scope for macros. A command's argument is none."""
        if mark in ("{", r"\begingroup"):
            is_argument = mark == "{" and re.match(r"\\(?!begin |end )|[}\]]", self.previous)
            self.groups.append(None if is_argument else self.macros.table)
        elif self.groups and (outer := self.groups.pop()):
            self.macros.restore(outer)

    def _command(self, token: Tex) -> None:
        text = token.text
        if text in _SECTIONS:
            self.events.append(Boundary(Block.SECTION))
        elif text in _REFERENCES:
            self.cited += _labels(self.stream.argument())
        elif text == r"\label":
            self.theorem_labels += _labels(self.stream.argument())
        elif text in (r"\newtheorem", r"\declaretheorem", r"\spnewtheorem"):
            self.stream.accept("*")
            self.stream.optional()
            self.theorems.add(self._word())
        elif text in _INPUTS:
            self._input(token)
        elif text in _PACKAGES:
            self.options.update(_labels(self.stream.optional() or []))
            for name in reversed(self._word().split(",")):
                if (path := self._find(name.strip(), _PACKAGES[text])) and path not in self.packages:
                    self.packages.add(path)
                    self.stream.push(_file_tokens(*self.sources.read(path)))
                elif name.strip() == "physics":
                    self.stream.push(tokens_at(_PHYSICS, token.at))
        elif text == r"\DeclareOption" and not self.stream.accept("*"):
            name = self._word()
            self.declared_options[name] = self.stream.argument()
        elif text in (r"\ExecuteOptions", r"\ProcessOptions"):
            chosen = _labels(self.stream.argument()) if text == r"\ExecuteOptions" else self.options
            bodies = [self.declared_options.pop(name) for name in [*self.declared_options] if name in chosen]
            self.stream.push([token for body in bodies for token in body])
        elif text == r"\excludecomment":
            self.hidden.add(self._word())
        elif text == _END_OF_FILE:
            self.reading.pop()

    def _find(self, name: str, suffix: str) -> Path | None:
        return self.sources.find(name, suffix, Path(self.sources.place(self.stream.at)[0]).parent)

    def _input(self, token: Tex) -> None:
        stream, name = self.stream, ""
        if token.text.endswith("import"):
            name = self._word().rstrip("/") + "/"
        if stream.peek() == "{":
            name += self._word().strip('"')
        else:
            name = joined(stream.argument())
            while stream.rest and re.fullmatch(r"[\w./-]", stream.rest[0].text):
                name += stream.take().text
        if not (path := self._find(name, ".tex")):
            error = ReadError("this file is missing, or lies outside the manuscript's folder", token.at)
            installed = not self.environments and re.fullmatch(r"[\w-]+(\.\w+)?", name)
            self.events.append(Missing(name) if installed else Unreadable(f"{token.text}{{{name}}}", error))
            return
        if path.resolve() in self.reading or len(self.reading) > MAX_INPUT_DEPTH:
            cause = f"{name} includes itself, or files nest deeper than the limit of {MAX_INPUT_DEPTH}"
            raise ValueError(f"{self.sources.where(token.at)}: {cause}")
        self.reading.append(path.resolve())
        stream.push([*_file_tokens(*self.sources.read(path)), Tex(_END_OF_FILE, token.at)])

    def _begin(self, token: Tex, name: str) -> None:
        if name in self.hidden:
            while self.stream.rest and (self.stream.take().text != r"\end" or self._word() != name):
                pass
            return
        if name == "numcases":
            side, rows = self.stream.argument(), self._formula(token, r"\end numcases")
            opening, closing = tokens_at(r"\begin{cases}", token.at), tokens_at(r"\end{cases}\]", token.at)
            cells = (each for each in rows if each.text != "$")
            self.stream.push([Tex(r"\[", token.at), *side, *opening, *cells, *closing])
            return
        if re.fullmatch(DISPLAYS, name):
            if name.startswith(("alignat", "IEEE", "empheq")):
                self.stream.optional()
                self.stream.argument()
            self._display(token, rf"\end {name}")
            return
        self.environments.append((name, self.macros.snapshot()))
        if block := self._block(name):
            title = joined(self.stream.optional() or [])
            self.theorem_labels = []
            cited = re.findall(r"ref\{([^}]*)\}", title.replace(" ", ""))
            self.events.append(Boundary(block, self.theorem_labels if block is Block.THEOREM else cited))

    def _end(self, name: str) -> None:
        if name == "document" and len(self.reading) == 1:
            self.stream.rest.clear()
        elif self.environments and self.environments[-1][0] == name:
            outer = self.environments.pop()[1].table
            if name != "document":
                self.macros.restore(outer)
            if self._block(name):
                self.events.append(Boundary(Block.END))
                self.theorem_labels = []

    def _display(self, opening: Tex, closing: str) -> None:
        tokens = self._formula(opening, closing)
        if closing == "$":
            self.stream.accept("$")
        one_number = not re.search("align|gather|eqnarray|empheq", closing)
        display = Display([], joined(self.prose), tuple(self.cited))
        start = next((each.text for each in tokens if each.text not in (" ", "&", r"\quad", r"\qquad")), "")
        if (
            start == "+"
            and len(self.last_display) < MAX_LENGTH
            and self.events
            and isinstance(last := self.events[-1], Display)
        ):
            # One side is broken over two displays.
            self.events.pop()
            tokens, display, one_number = [*self.last_display, Tex(r"\\", opening.at), *tokens], last, False
        display.chains = chains(tokens, one_number=one_number, one_formula="multline" in closing)
        self.events.append(display)
        self.last_display, self.explained = tokens, display
        display.after = " ".join(re.findall(r"intertext ?\{([^{}]*)", joined(tokens))) + " "
        self.prose, self.cited = [], []

    def _formula(self, opening: Tex, closing: str) -> list[Tex]:
        tokens, depth = list[Tex](), 0
        for token in self._tokens():
            text, at = token
            if text == closing and (depth <= 0 or text != "$"):
                return tokens
            if text == "}" and not depth and closing == "$" and not tokens:
                return tokens  # a dollar sign that is an argument
            if text in _SECTIONS or text in _FORMULA_ENDS or _opens_display(token):
                self.stream.push([token])
                break
            depth += (text == "{") - (text == "}")
            command, _, name = text.partition(" ")
            environment = command in (r"\begin", r"\end")
            tokens += [Tex(command, at), *braced(tex_tokens(name, at), at)] if environment else [token]
        raise ReadError("this formula is never closed", opening.at)


def _opens_display(token: Tex) -> bool:
    return bool(re.fullmatch(rf"\\begin {DISPLAYS}", token.text))


def _labels(tokens: list[Tex]) -> list[str]:
    return joined(tokens).replace(" ", "").split(",")
