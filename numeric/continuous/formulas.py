"""The calculus of a stretch, lambdified. Rational formulas take exact fractions as well as balls."""

import sympy

from numeric.routines import ball_routine
from symbolic.continuous import stretch
from symbolic.continuous.algebra import coefficients
from symbolic.continuous.primitives import p, r
from symbolic.continuous.stretch import base, chooser, intensity, mu, prize, tilt

_action = sympy.Dummy()
_arm = (chooser.rate, chooser.safe, chooser.lump)

# These give the intercept and the slope of a line in p.
flow = ball_routine((_action, *_arm), coefficients(chooser.flow(_action)))
particular = ball_routine((r, intensity, base, tilt, prize), coefficients(stretch.particular()))
diagonal = ball_routine((intensity, base, tilt, *_arm), coefficients(stretch.diagonal()))
advantage_at_rest = ball_routine((r, base, prize, *_arm), coefficients(stretch.advantage_at_rest()))

growth = ball_routine((p, mu), stretch.growth())
homogeneous = ball_routine((p, mu), stretch.homogeneous())
exact_homogeneous = sympy.lambdify((p, mu), stretch.homogeneous(), modules=[{}], docstring_limit=0)
