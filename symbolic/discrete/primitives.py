"""The symbols and primitives of Hu and Zou's model.

Formulas speak of one period t. A plain name is its value in t, `_next` in t + 1 and `_after` in t + 2.
Beliefs are those at the start of a period, so `pi` is the paper's pi_{t-1} or eta_{t-1}.
"""

from sympy import Function, Symbol, symbols

delta, gamma, lam, ell = symbols("delta gamma lam ell", positive=True)
n = Symbol("n", integer=True, positive=True)
theta = Symbol("theta", positive=True)  # lam * n, where only the product matters
prior, pi, pi_next, epsilon = symbols("prior pi pi_next epsilon", real=True)
a, a_next = symbols("a a_next", real=True)
others, others_next = symbols("others others_next", real=True)  # the other players' total effort
v, v_next = symbols("v v_next", real=True)
H, H_next, H_after, C_next = symbols("H H_next H_after C_next", real=True)
alpha, share = symbols("alpha share", real=True)  # under a contract: each other player's action; vartheta
k, r, s, t, T = symbols("k r s t T", integer=True)

F = Function("F")  # the chance of a breakthrough in one period, if the risky arm is good
V = Function("V")  # the value of the later actions, as a function of the belief
action, belief, rivals = Function("action"), Function("belief"), Function("rivals")  # paths over t
vartheta = Function("vartheta")  # what each loser pays each of k winners, as a share of G

L = ell / (1 - delta)
G = gamma * L
safe_flow = (1 - a) * ell
