"""Three players with the arrival rates 1, 1 and lam3: does a slow third player help the other two?"""

from fractions import Fraction

import sympy

from numeric import continuous as solvers
from proofs_check.claims import Case, Paper, holds
from symbolic import continuous
from symbolic.continuous import h, s

lam3 = sympy.Symbol("lam3", positive=True)
game = continuous.Game([continuous.Player(rate, safe=s, lump=h) for rate in (1, 1, lam3)])


class ThreePlayers(Case):
    def __post_init__(self):
        players = [
            solvers.Player(rate, self.point["s"], self.point["h"]) for rate in (1, 1, self.point["lam3"])
        ]
        self.game = solvers.Game(self.point["r"], players, self.digits)


def sample(random, index):
    return {
        "r": Fraction(random.randint(1, 30), 10),
        "s": 1,
        "h": 4,
        "lam3": Fraction(random.randint(26, 99), 100),
    }


PAPER = Paper(
    "three",
    "Three players, my notes",
    assume=["r > 0", "0 < s < h", "s/h < lam3 < 1"],
    let={"stop": "r*s/((2 + r + lam3)*h - 3*s)"},
    parameters=["r", "s", "h", "lam3"],
    sample=sample,
    case=ThreePlayers,
)

PAPER.step(
    "stop", "The planner's last cutoff", "stop = derived", let={"derived": lambda: game.planner_cutoff(1)}
)
PAPER.step("stop.statics", "A faster third player lowers it", "diff(stop, lam3) < 0")


@PAPER.check("order", "The slow player stops first", "The planner stops player 3 at a belief above `stop`.")
def order(case):
    first, second, third = case.game.planner().cutoffs
    yield holds("first = second = stop < third", first=first, second=second, third=third)
