"""A Markdown manuscript, reduced to the tokens that the LaTeX scanner reads."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt

from proofs_check.auditing.events import Event
from proofs_check.auditing.latex import DIRECTIVE, DISPLAYS, Scanner
from proofs_check.auditing.sources import Sources
from proofs_check.reading.tex import Tex, tex_tokens, tokens_at

_HEADING, _OPEN, _CLOSE = "\x01", "\x02", "\x03"  # marks that take the place of one character
_MARKS = {_HEADING: r"\section", _OPEN: r"\[", _CLOSE: r"\]"}
_PARAGRAPH = r"(?:(?!\n\s*\n).){1,5000}?"
_PIECE = re.compile(
    rf"""<!--(?P<comment>.*?)(?:-->|\Z)
    | (?P<code>`+)(?!`){_PARAGRAPH}(?P=code)
    | (?P<display>\$\$.*?(?:\$\$|\Z) | {_OPEN}[^{_CLOSE}]*{_CLOSE} | \\\[{_PARAGRAPH}\\\]
        | \\begin\{{(?P<name>{DISPLAYS})\}}.*?(?:\\end\{{(?P=name)\}}|\Z))
      (?:[ ]*\n?[ ]*(?:\((?P<tag>[\w.:-]+)\)|\{{\#(?P<anchor>[\w.:-]+)\}})(?=[ ]*(?:\n|\Z)))?
    | (?P<inline>\$(?:(?!\n\s*\n)[^$`]){{1,1000}}\$(?![\d$])
        | \\\({_PARAGRAPH}\\\) | \\(?:(?:re)?newcommand|def)\b[^\n]*)
    | \\. | \$""",
    re.VERBOSE | re.DOTALL,
)


def markdown_events(sources: Sources) -> list[Event]:
    text, start = sources.read(sources.main)
    text, tokens, taken = _without_markup(text), list[Tex](), 0
    for piece in _PIECE.finditer(text):
        tokens += tex_tokens(text[taken : piece.start()], start + taken)
        taken, at = piece.end(), start + piece.start()
        if (piece["comment"] or "").startswith("@"):
            for line in re.finditer(r"[^\s@].*", piece["comment"]):
                tokens.append(Tex(DIRECTIVE + line[0], start + piece.start("comment") + line.start() - 2))
        elif formula := piece["display"] or piece["inline"]:
            formula = _delimited(re.sub(r"(?<!\\)(%[^\n$]*|\\(?=[_*]))", _blank, formula))
            tokens += _tagged(formula, piece["tag"] or piece["anchor"], at)
    tokens += tex_tokens(text[taken:], start + taken)
    return Scanner(sources).scan([Tex(_MARKS.get(text, text), at) for text, at in tokens])


def _delimited(formula: str) -> str:
    """With one pair of delimiters that differ, so that a broken formula cannot swallow the next."""
    if wrapped := re.fullmatch(rf"(\$\$|\\\[|{_OPEN})(.*)(\$\$|\\\]|{_CLOSE})", formula, re.DOTALL):
        if re.match(rf"\s*\\begin\{{{DISPLAYS}\}}", wrapped[2]):
            return " " * len(wrapped[1]) + wrapped[2].rstrip()
        if wrapped[1] == "$$":
            return rf"\[{wrapped[2]}\]"
    return formula


def _tagged(formula: str, label: str | None, at: int) -> list[Tex]:
    """The formula's tokens, with the label that follows it moved inside."""
    closing = re.search(rf"(\\\]|\\end\{{[^{{}}]*\}}|{_CLOSE}|)\Z", formula)
    cut = closing.start() if closing else len(formula)
    tag = tokens_at(rf"\tag{{{label}}}", at + cut) if label else []
    return [*tex_tokens(formula[:cut], at), *tag, *tex_tokens(formula[cut:], at + cut)]


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _without_markup(text: str) -> str:
    """The text with code and quotation marks blanked, and every other character in its place."""
    # Some dialects escape the backslash of a display's delimiters.
    unescaped = re.sub(r"(?ms)^( *)\\(\\\[(?:(?!\n\s*\n).){1,5000}?)\\(\\\] *)$", r"\1 \2 \3", text)
    lines = re.sub(f"[{''.join(_MARKS)}]", " ", unescaped).split("\n")
    in_display = [False]
    for line in lines:
        in_display.append(in_display[-1] ^ (line.count("$$") % 2 == 1))
    for block in MarkdownIt("commonmark").disable("inline").parse(text):
        first, end = block.map or (0, 0)
        if block.type == "fence" and block.info.strip() in ("math", "{math}"):
            lines[first:end] = [re.sub(r"^\s*(:\w+:.*|[`~]{3}.*)", _blank, line) for line in lines[first:end]]
            lines[first], lines[end - 1] = _OPEN + lines[first][1:], lines[end - 1][:-1] + _CLOSE
        elif block.type == "fence" or (block.type == "code_block" and not in_display[first]):
            lines[first:end] = [" " * len(line) for line in lines[first:end]]
        elif block.type == "blockquote_open" and not in_display[first]:
            lines[first:end] = [re.sub(r"^\s*>", _blank, line) for line in lines[first:end]]
        elif block.type == "heading_open" and block.markup.startswith("#"):
            lines[first] = lines[first].replace("#", _HEADING, 1)
    return "\n".join(lines)
