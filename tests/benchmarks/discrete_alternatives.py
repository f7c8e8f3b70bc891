"""What a researcher would write without the toolkit. Each is told the shortest horizon that suffices."""

import mpmath
import numpy as np
from scipy import sparse
from scipy.optimize import minimize


def lbfgs(delta, gamma, theta, prior, horizon):
    """The actions that maximise payoff (2), by L-BFGS-B with the exact gradient."""
    discount = delta ** np.arange(horizon)
    tail = (gamma - 1) * delta**horizon / (1 - delta)

    def loss(actions):
        survival = np.exp(-theta * np.cumsum(actions))
        before = np.concatenate(([1.0], survival[:-1]))
        reached = discount * (1 - prior + prior * before)
        if_good = np.append(discount * before * (gamma - 1 + actions), survival[-1] * tail)
        later = np.cumsum(if_good[::-1])[::-1][1:]
        total = reached @ (gamma - 1 + actions) + prior * if_good[-1]
        return total, reached - theta * prior * later

    options = {"ftol": 1e-16, "gtol": 1e-10}
    bounds = [(0, 1)] * horizon
    return minimize(
        loss, np.full(horizon, 0.5), jac=True, method="L-BFGS-B", bounds=bounds, options=options
    ).x


def dynamic_program(delta, gamma, theta, prior, beliefs=1000, actions=201):
    """The first action, by QuantEcon's policy iteration on a grid of beliefs. The last state is success."""
    from quantecon.markov import DiscreteDP

    grid, efforts = np.linspace(0, prior, beliefs), np.linspace(0, 1, actions)
    state, action = (index.ravel() for index in np.indices((beliefs, actions)))
    success = -grid[state] * np.expm1(-theta * efforts[action])
    position = (grid[state] - success) / (1 - success) / grid[1]
    below = np.minimum(position.astype(int), beliefs - 2)
    weights = [(1 - success) * (below + 1 - position), (1 - success) * (position - below), success, [1]]
    pairs = np.arange(state.size)
    rows = np.concatenate([pairs, pairs, pairs, [state.size]])
    columns = np.concatenate([below, below + 1, np.full(state.size + 1, beliefs)])
    transitions = sparse.csr_matrix((np.concatenate(weights), (rows, columns)))
    rewards = np.append(1 - efforts[action], gamma)
    program = DiscreteDP(rewards, transitions, delta, np.append(state, beliefs), np.append(action, 0))
    return efforts[program.solve(method="policy_iteration").sigma[beliefs - 1]]


def deadline_recursion(delta, gamma, lam, n, prior, rho, digits, horizon, last_gap):
    """The actions by (21) or (32), shooting on the last belief from about `last_gap` above the cutoff."""
    with mpmath.workdps(digits + 5 - int(mpmath.log10(last_gap))):
        delta, gamma, lam, prior = map(mpmath.mpf, (delta, gamma, lam, prior))
        theta, slope = lam * n, delta * lam * n * rho.numerator / rho.denominator
        cutoff, full = (1 - delta) / (slope * (gamma - 1)), mpmath.exp(theta)
        actions = []

        def miss(log_gap):
            belief, action = cutoff * (1 + mpmath.exp(log_gap)), 0
            actions.clear()
            for _ in range(horizon):
                growth = 1 + slope * (gamma - 1 + action) - (1 - delta) / belief
                action, growth = (1, full) if growth >= full else (mpmath.log(growth) / theta, growth)
                belief = belief * growth / (belief * growth + 1 - belief)
                actions.append(action)
            return mpmath.log((belief - cutoff) / (1 - belief) * (1 - prior) / (prior - cutoff))

        # The secant method is well past the size of its last step.
        start, tolerance = mpmath.log(last_gap), mpmath.mpf(10) ** (-2 * digits / 3)
        miss(mpmath.findroot(miss, (start, start + 0.1), tol=tolerance, verify=False))
        return actions[::-1]
