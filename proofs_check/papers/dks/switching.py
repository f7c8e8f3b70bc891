"""Section 4.2, up to Proposition 4: equilibria in which the players take turns."""

from proofs_check.claims import Conditions, Erratum, holds, observed
from proofs_check.papers.dks.case import UNLIKE, ModelCase, first_meeting, turns_of_player_2
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER, for_both
from symbolic.continuous.notation import BOTH, FIRST, NEITHER, SECOND


@PAPER.check(
    "footnote5",
    "Each payoff meets its diagonal once",
    "In any equilibrium, and in each profile of Proposition 4, `v_n` meets `D_n` at one belief `pS_n`. In an "
    "equilibrium that belief lies in `(pbar_1, s/g_n)`.",
    steps=[
        "pioneer",
        "lemma1",
        "prop5.proof.second",
        "footnote5.once",
        "footnote5.floor.player1",
        "footnote5.floor.player2",
    ],
    unproved=argued(
        "Until v_2 first meets D_2 one player works at a time, so v_2 <= vbar_2 by the comparison theorem "
        "for ODEs, and that meeting is above pbar_2. Above pbar_n every crossing of D_n or of s is upward, "
        "so v_n meets D_n once, and an equilibrium payoff exceeds s = D_n(s/g_n) at s/g_n."
    ),
)
def one_meeting(case: ModelCase) -> Conditions:
    for profile in (*case.equilibria, case.arbitrary):
        for n, meeting in ((1, profile.p_s1), (2, profile.p_s2)):
            yield holds(f"w = D_{n}(p)", w=profile.payoff(n, meeting), p=meeting)
            if profile.is_equilibrium:
                yield holds(f"pbar_1 < p < s/g_{n}", p=meeting)
            for p, side in ((case.inside(case.game.p1_bar, meeting), "<"), (case.inside(meeting, 1), ">")):
                yield holds(f"w {side} D_{n}(p)", w=profile.payoff(n, p), p=p)


@PAPER.check(
    "footnote5.once",
    "Above his own threshold, a player's payoff meets his diagonal at most once",
    "A continuous `v_n` that solves (10), (12) or (14) on each of finitely many stretches above `pbar_n` "
    "meets `D_n` there at most once.",
    steps=["footnote5.upward.player1", "footnote5.upward.player2"],
    rule="A continuous function whose one-sided derivatives are positive at each of its zeros has at most "
    "one.",
)
def upward_crossings(case: ModelCase) -> Conditions:
    profile = case.arbitrary
    for n, meeting in ((1, profile.p_s1), (2, profile.p_s2)):
        left, right = profile.slope(n, meeting), profile.slope(n, meeting, "right")
        yield holds(f"min(left, right) > D_{n}(1) - D_{n}(0)", left=left, right=right)


for _n in (1, 2):
    PAPER.step(
        f"footnote5.upward.player{_n}",
        f"Above his own threshold, player {_n}'s payoff can cross his diagonal only upward",
        " and ".join(f"{role}_{_n}(p, D_{_n}(p)) > D_{_n}'(p)" for role in ("both", "alone", "free")),
        assume=f"p > pbar_{_n}",
    )
    PAPER.step(
        f"footnote5.floor.player{_n}",
        f"Above his own threshold, player {_n}'s payoff can cross s only upward",
        " and ".join(f"{role}_{_n}(p, s) > 0" for role in ("both", "alone", "free")),
        assume=f"p > pbar_{_n}",
    )


@PAPER.check(
    "footnote5.dip",
    "An equilibrium payoff can fall, so monotonicity would not prove footnote 5",
    "There is an equilibrium in which player 2's payoff falls on part of a stretch.",
    at=[UNLIKE],
    unproved="it is shown by one example, which rests on the solvers.",
)
def falling_payoff(case: ModelCase) -> Conditions:
    profile = case.game.equilibrium(switches=["0.2"])
    yield holds("slope < 0", slope=profile.slope(2, "0.205"))


_SEQUENCES = (
    "For each k > 1 and thresholds `pbar_1 < ptilde_1 < ptilde_2`, and so on up to "
    "`ptilde_k = min(pS_1, pS_2)`, let the players take turns, player 1 first; let the one who met his "
    "diagonal work alone up to the other's meeting, and both beyond it."
)
_ACCEPTABLE = (
    "`v_2(min(b, pbar_2)) >= s` on each stretch `(a, b]` with `a < pbar_2` where player 2 works alone"
)
_TOO_EARLY = Erratum(
    "Not every sequence of switches in Proposition 4 is an equilibrium: if player 2 takes over too early, "
    "his payoff falls below s."
)
PAPER.whole(
    "prop4",
    "There is a continuum of equilibria, one for every sequence of switches",
    "There is a continuum of equilibria that are not in cutoffs. Every sequence of thresholds with k > 1 "
    "gives one, and k = 1 gives one in which only player 2 uses a cutoff if and only if `pS_2 < pS_1`.",
    ["prop4.continuum", "prop4.sequences", "prop4.k1", "prop4.payoffs"],
    erratum=_TOO_EARLY,
)
PAPER.whole(
    "prop4.corrected",
    "There is a continuum of equilibria, one for every sequence of switches that keeps player 2 above s",
    "There is a continuum of equilibria that are not in cutoffs. A sequence of thresholds gives one "
    f"exactly when {_ACCEPTABLE}.",
    ["prop4.continuum", "prop4.sequences.corrected", "prop4.k1", "prop4.payoffs"],
)


@PAPER.check(
    "prop4.continuum",
    "There is always a continuum of equilibria that are not in cutoffs",
    "For every `lambda_2` there is a continuum of equilibria in which some player's strategy is not a "
    "cutoff.",
    steps=["prop4.sequences.corrected", "lemma1", "lemma1.ii.slopes"],
    unproved=argued(
        "Take k = 2 and any switch just below min(pprime_1, pprime_2). There vbar_2 > s, and player 2's "
        "turn is short, so by continuity his payoff stays above s."
    ),
)
def continuum(case: ModelCase) -> Conditions:
    profile = case.switching
    yield observed("some strategy in the equilibrium is not a cutoff", None in profile.cutoffs)
    yield from case.unbeaten(profile)


@PAPER.check(
    "prop4.sequences",
    "Every sequence of switches gives an equilibrium",
    f"{_SEQUENCES} This is an equilibrium.",
    steps=["prop4.sequences.example"],
    rule="Playing safe for ever earns s, so no equilibrium pays less.",
    erratum=_TOO_EARLY,
    witness=UNLIKE,
)
def every_sequence(case: ModelCase) -> Conditions:
    profile = case.game.switching_profile([case.early_switch])
    p = case.between(profile.deviations[0].lower, profile.deviations[0].upper)
    yield holds("v_2 >= s", ptilde_1=case.early_switch, p=p, v_2=profile.payoff(2, p))


@PAPER.check(
    "prop4.sequences.corrected",
    "A sequence of switches gives an equilibrium exactly when it keeps player 2 above s",
    f"{_SEQUENCES} This is an equilibrium exactly when {_ACCEPTABLE}.",
    steps=["rule.equilibrium", "footnote5", "prop4.proof.rider", "prop4.proof.lowest"],
    unproved=argued(
        "By footnote 5 and its steps, each player is on the right side of his diagonal, and a payoff can "
        "fall below s only where player 2 works alone below pbar_2. There (v_2 - s)/u_2 falls up to pbar_2 "
        "and rises afterwards, so its sign at min(b, pbar_2) decides."
    ),
)
def acceptable_sequences(case: ModelCase) -> Conditions:
    pbar_2 = case.game.p2_bar
    for profile in (case.arbitrary, case.switching):
        tests = [min(b, pbar_2) for a, b in turns_of_player_2(profile) if a < pbar_2]
        lowest = min((profile.payoff(2, p) for p in tests), default=None)
        if lowest is None:
            yield observed("with no such stretch, it is an equilibrium", profile.is_equilibrium)
        else:
            yield holds(f"lowest {'>=' if profile.is_equilibrium else '<'} s", lowest=lowest)
    if case.arbitrary.is_equilibrium:
        yield from case.unbeaten(case.arbitrary)


PAPER.step(
    "prop4.sequences.example",
    "If player 2 takes over at 3/20, he earns less than s at 1/6, where neither has met his diagonal",
    "pbar_1 < x < 1/6 and v_2(1/6) = 618199/707472 < s and v_1(1/6) < D_1(1/6)",
    let={
        **UNLIKE,
        "x": "3/20",
        "line(p)": "s + lambda_2/(lambda_2 + r)*(g_1 - s)*p",
        "v_1(p)": "line(p) + (vbar_1(x) - line(x))*u_2(p)/u_2(x)",
        "v_2(p)": "g_2*p + (vbar_2(x) - g_2*x)*u_2(p)/u_2(x)",
    },
)


@PAPER.check(
    "prop4.k1",
    "With k = 1, only player 2 uses a cutoff exactly when he meets his diagonal first",
    "The profile with k = 1 is an equilibrium in which only player 2 uses a cutoff if and only if "
    "`pprime_2 = pS_2 < pS_1`.",
    steps=["rule.equilibrium", "footnote5", "prop4.proof.rider"],
    unproved=argued(
        "With k = 1, player 2 works alone only on (pS_2, pS_1], where v_2 >= D_2 > s, so by footnote 5 the "
        "profile is an equilibrium. Player 1 pauses there, and so has no cutoff, exactly when that stretch "
        "is not empty."
    ),
)
def without_free_switches(case: ModelCase) -> Conditions:
    profile = case.standard
    yield observed("the profile with k = 1 is an equilibrium", profile.is_equilibrium)
    yield holds("x = pprime_2", x=profile.cutoffs[1] or 0, pprime_2=case.game.p2_prime)
    order = "<" if profile.cutoffs[0] is None else ">="
    yield holds(f"pS_2 {order} pS_1", pS_1=profile.p_s1, pS_2=profile.p_s2)


@PAPER.check(
    "prop4.payoffs",
    "The payoffs are (11), (13) and (15), joined by value matching",
    "The payoffs are `s` up to `pbar_1`. On a stretch where one player works, his payoff is (13) and the "
    "other's is (15); where both work it is (11); and value matching gives the constants.",
    steps=["eq10", "eq11", "eq12", "eq13", "eq14", "eq15"],
    unproved=argued(
        "By dynamic programming, a payoff is continuous and solves its stretch's linear ODE, whose general "
        "solution these are."
    ),
)
def matched_payoffs(case: ModelCase) -> Conditions:
    profile = case.switching
    for a, p, actions in zip(profile.thresholds, case.beliefs(profile)[1:], profile.actions[1:], strict=True):
        worker = {FIRST: 1, SECOND: 2, BOTH: 0}[actions[0], actions[1]]
        for n in (1, 2):
            riding = f"s + lambda_{worker}/(lambda_{worker} + r)*(g_{n} - s)*{{0}}"
            line = f"g_{n}*{{0}}" if actions[n - 1] else riding
            matched = f"{line.format('p')} + (start - ({line.format('x')}))*u_{worker}(p)/u_{worker}(x)"
            yield holds(f"w = {matched}", w=profile.payoff(n, p), start=profile.payoff(n, a), x=a, p=p)


@PAPER.check(
    "prop4.list",
    "The list of payoffs covers every stretch",
    "The stretches `(ptilde_(i-1), ptilde_i]` and `(ptilde_i, ptilde_(i+1)]` for even `i < k`, with those "
    "below `pbar_1` and above `ptilde_k`, cover all beliefs.",
    erratum=Erratum(
        "Proposition 4's list of payoffs leaves out the first stretch, (pbar_1, ptilde_1], and for even k "
        "the last turn of player 2, which needs i <= k.",
        minor=True,
    ),
    witness=UNLIKE,
)
def listed_stretches(case: ModelCase) -> Conditions:
    # With k = 2 no even i is below k, so a belief above pbar_1 is listed only if it is above ptilde_2.
    p = case.between(case.game.p1_bar, case.first_switch)
    yield holds("p > ptilde_2", p=p, ptilde_1=case.first_switch, ptilde_2=first_meeting(case.arbitrary))


PAPER.whole(
    "prop4.list.corrected",
    "The list of payoffs holds on every stretch",
    "Player 1's payoff is (13) and player 2's is (15) on `(pbar_1, ptilde_1]` too, and the reverse on "
    "`(ptilde_(i-1), ptilde_i]` for every even `i <= k`.",
    ["prop4.payoffs"],
)
PAPER.step("prop4.proof.room", "Both payoffs start below their diagonals", for_both("D_{i}(pbar_1) > s"))
PAPER.step("prop4.proof.rider", "A free rider's payoff cannot fall to s", for_both("free_{i}(p, s) > 0"))
PAPER.step(
    "prop4.proof.lowest",
    "While player 2 works alone, his scaled surplus is lowest at his own threshold",
    "diff((g_2*p + C*u_2(p) - s)/u_2(p), p) = mu_2*s*(p - pbar_2)/(pbar_2*p*(1 - p)*u_2(p))",
)


@PAPER.check(
    "prop4.complete",
    "There are no other equilibria",
    "Every equilibrium is a profile of Proposition 4, for some `k >= 1`.",
    steps=["rule.equilibrium", "pioneer", "footnote5"],
    unproved=argued(
        "Above pbar_1 somebody works, player 1 first, and exactly one until a payoff meets its diagonal. A "
        "player who has met his diagonal stays above it and must work, and the other must ride free until "
        "he meets his own."
    ),
)
def no_others(case: ModelCase) -> Conditions:
    game, profile = case.game, case.switching
    changed = case.random.choice([1, len(profile.actions) - 1])
    for other in {NEITHER, FIRST, SECOND, BOTH} - {profile.actions[changed]}:
        actions = [other if index == changed else own for index, own in enumerate(profile.actions)]
        altered = game.profile(profile.thresholds, actions)
        yield observed(
            "other play on the first or last stretch is no equilibrium", not altered.is_equilibrium
        )
