"""Sections 4 and 5: players who choose alone, without and with a contract."""

from __future__ import annotations

from sympy import Dummy, Eq, Expr, Sum, binomial, exp, powsimp

from symbolic.discrete.algebra import factored, solved
from symbolic.discrete.cooperative import backward_action, effort_until, next_action, team
from symbolic.discrete.primitives import G, H_next, a, alpha, k, lam, n, others, share, vartheta
from symbolic.discrete.registry import result
from symbolic.discrete.technology import Technology

player = Technology(1 - exp(-lam * (a + others)))

_WINS = player.success.subs(others, 0)
_OTHER_WINS = _WINS.subs(a, alpha)
_AMONG_COOPERATORS = player.success.subs(others, (n - 1) * alpha)


def symmetric(expr: Expr) -> Expr:
    """`expr` when every player takes the action `a`."""
    return expr.subs(a + others, n * a)


@result
def eta_min() -> Expr:
    return player.cutoff


@result
def game_phi() -> Expr:
    """(32)."""
    return backward_action(player)


@result
def game_xi() -> Expr:
    """(33)."""
    return symmetric(player.previous_belief).subs(a, game_phi())


@result
def game_forward_action() -> Expr:
    return next_action(game_phi())


@result
def kappa_hat_condition() -> Eq:
    """(34)."""
    return Eq(symmetric(player.certain_condition), 0)


@result
def game_total_effort() -> Expr:
    return effort_until(eta_min())


@result
def winners_probability() -> Expr:
    """Phi(k, n - 1, p): the chance that exactly k of the other players succeed."""
    return binomial(n - 1, k) * _OTHER_WINS**k * exp(-(n - 1 - k) * lam * alpha)


# Net receipts as a share of G when k others succeed. A winner is then one of k + 1.
_WINNER_GETS = (n - 1 - k) * vartheta(k + 1)
_LOSER_GETS = -k * vartheta(k)


@result
def reward() -> Expr:
    """(35) and (36): a player's expected reward, given that somebody succeeds."""
    as_winner = Sum(winners_probability() * (1 + _WINNER_GETS) * G, (k, 0, n - 1))
    as_loser = Sum(winners_probability() * (1 + _LOSER_GETS) * G, (k, 1, n - 1))
    return _WINS / _AMONG_COOPERATORS * as_winner + (1 - _WINS) / _AMONG_COOPERATORS * as_loser


@result
def sole_winner_transfer() -> Expr:
    """A player's expected net receipt, if the arm is good, when only a sole winner is paid."""
    as_winner = (winners_probability() * _WINNER_GETS).subs(k, 0)
    as_loser = (winners_probability() * _LOSER_GETS).subs(k, 1)
    return _transfer((_WINS * as_winner + (1 - _WINS) * as_loser).subs(vartheta(1), share))


@result
def per_pair_transfer() -> Expr:
    """The same when every loser pays every winner the same share."""
    z = Dummy()
    mean_winners = ((1 - _OTHER_WINS + _OTHER_WINS * z) ** (n - 1)).diff(z).subs(z, 1)
    linear_in_k = (_WINS * _WINNER_GETS + (1 - _WINS) * _LOSER_GETS).replace(vartheta, lambda _: share)
    return _transfer(linear_in_k.subs(k, mean_winners))


def _transfer(receipt: Expr) -> Expr:
    """`receipt` times G, as a multiple of how much likelier the player is to win than any other."""
    lead = _WINS - _OTHER_WINS
    return G * lead * merged(factored(receipt.diff(a) / lead.diff(a)))


def merged(product: Expr) -> Expr:
    """`product` with its exponentials made one."""
    return powsimp(product).replace(exp, lambda exponent: exp(factored(exponent)))


def under_contract(transfer: Expr) -> Technology:
    """A player's problem while each of the others takes the action `alpha`."""
    return Technology(_AMONG_COOPERATORS, transfer)


def efficient_share(transfer: Expr) -> Expr:
    """The share at which the player's first-order condition is the team's."""
    marginal = under_contract(transfer).marginal_value.subs(H_next, team.interior_loss).subs(a, alpha)
    return merged(solved(merged(marginal), share))


@result
def contract_marginal_value() -> Expr:
    return under_contract(sole_winner_transfer()).marginal_value


@result
def sole_winner_share() -> Expr:
    """(39)."""
    return efficient_share(sole_winner_transfer())


@result
def per_pair_share() -> Expr:
    return efficient_share(per_pair_transfer())
