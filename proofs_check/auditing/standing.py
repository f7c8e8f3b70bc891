"""The directives in force at a point of a manuscript, and the definitions made so far."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs_check.auditing.events import Block, Boundary, Directive
from proofs_check.reading.errors import ReadError
from proofs_check.reading.formulas import Notation
from proofs_check.reading.premises import Let, Premises
from proofs_check.reading.scope import Scope, needs, written_out
from proofs_check.statement import Definition

WORDS = "assume, let, declare, reset, check, given or skip"


@dataclass
class _Frame:
    """The document, a theorem or a proof."""

    scope: Scope
    strict: bool = False  # an `assume` is in scope
    broken: bool = False  # a directive in scope could not be read
    directives: list[Directive] = field(default_factory=list)
    displayed: list[Definition] = field(default_factory=list)  # these outlast the frame
    opened_by: Boundary | None = None


class Standing:
    def __init__(self, usage: Scope, *, latex: bool) -> None:
        self._usage = usage
        self._letters = usage.variables if latex else set()
        self._words = usage.variables | usage.calls.keys()
        self._frames = [_Frame(usage.copy())]
        self._theorems: dict[str, _Frame] = {}
        self._unproved: _Frame | None = None
        self.uncertain: set[str] = set()  # names whose definition was not read, or may no longer hold
        self.lets: set[str] = set()

    @property
    def scope(self) -> Scope:
        return self._frames[-1].scope

    @property
    def strict(self) -> bool:
        return self._frames[-1].strict

    @property
    def broken(self) -> bool:
        return self._frames[-1].broken

    def obey(self, directive: Directive) -> None:
        frame = self._frames[-1]
        frame.directives.append(directive)
        try:
            self._obey(directive)
        except ReadError:
            frame.broken = True
            raise

    def _obey(self, directive: Directive) -> None:
        frame, scope = self._frames[-1], self.scope
        notation = Notation(directive.expand, self._letters, self._words)
        if directive.word == "reset":
            self._frames[-1] = _Frame(self._usage.copy(), opened_by=frame.opened_by)
            self.uncertain.clear()
            self.lets.clear()
        elif directive.word in ("assume", "declare"):
            frame.strict |= directive.word == "assume"
            premises = Premises.parse(notation, directive.text, directive.at)
            if directive.word == "declare" and premises.relations:
                raise ReadError("`declare` takes declarations only: a relation goes under `assume`")
            premises.declare(scope)
            premises.assume(scope)
        elif directive.word == "let":
            for let in Let.parse(notation, directive.text, directive.at):
                let.declare(scope)
                self._define(let.definition(scope))
                self.lets.add(let.defined)
        else:
            raise ReadError(f"a directive starts with {WORDS}")

    def define(self, definition: Definition) -> None:
        """Take up a displayed definition."""
        self._define(definition)
        self._frames[-1].displayed.append(definition)

    def _define(self, definition: Definition) -> None:
        scope, name = self.scope, definition.name
        if name in scope.reached(definition.body) - set(definition.parameters):
            raise ReadError(f"`{name}` is defined in terms of itself: assume the equation instead")
        if scope.definitions.get(name) != definition:
            self.undefine(name)
        scope.definitions[name] = definition
        self.uncertain.discard(name)
        if definition.parameters:
            scope.functions[name] = definition.parameters
        else:
            scope.functions.pop(name, None)

    def undefine(self, name: str) -> None:
        """Forget a definition. Those that used it keep the meaning that they had."""
        definitions = self.scope.definitions
        if old := definitions.pop(name, None):
            for user in [each for each in definitions.values() if name in needs(each)]:
                del definitions[user.name]
                with suppress(ReadError):  # it used the name in yet another way
                    definitions[user.name] = replace(user, body=written_out(user.body, old))
                if not (self.strict and user.name in definitions):
                    self.uncertain.add(user.name)

    def doubt(self, name: str) -> None:
        """A display gives the name a meaning that cannot be taken up."""
        if name not in self.lets:
            self.undefine(name)
            self.uncertain.add(name)

    def loosen(self, name: str) -> None:
        """The name is used otherwise than a display defined it, so it may have a second meaning."""
        if not (self.strict or name in self.lets):
            self.undefine(name)
            self.scope.functions.pop(name, None)
            self.scope.calls.setdefault(name, set())
            self.uncertain.add(name)

    def cross(self, boundary: Boundary) -> None:
        frame = self._frames[-1]
        if boundary.block is Block.SECTION:
            self._unproved = None
        elif boundary.block is not Block.END:
            self._frames.append(_Frame(frame.scope.copy(), frame.strict, frame.broken, opened_by=boundary))
            if boundary.block is Block.PROOF:
                self._resume(boundary)
        elif frame.opened_by:
            self._frames.pop()
            for definition in frame.displayed:
                with suppress(ReadError):
                    self.define(definition)
            if frame.opened_by.block is Block.THEOREM:
                self._unproved = frame
                self._theorems |= dict.fromkeys(frame.opened_by.labels, frame)

    def _resume(self, proof: Boundary) -> None:
        """A proof has the directives of the theorem that its title cites, or else of the last one."""
        theorem = next(
            (self._theorems[label] for label in proof.labels if label in self._theorems), self._unproved
        )
        self._unproved = None
        for directive in theorem.directives if theorem else ():
            with suppress(ReadError):  # it was reported where it stands
                self.obey(directive)
