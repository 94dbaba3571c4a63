"""The maximum-likelihood fit with skew, a scale formula or both."""

from dataclasses import replace

import numpy as np

from ...numerics.arrays import Array
from ..errors import NoMaximumError
from ..solution import USUAL_DF, Solution
from ..solver.workspace import spike_gamma
from .likelihood import GAMMA
from .maxima import Maxima, Model, Start
from .spread import Spread

_LARGEST_GAMMA = 4.0  # Beyond df = 1/4 a maximum is a spike in all but name.
#: Further starts, as pairs of skew and gamma. Skew and heavy tails can stand in for each other.
_SYMMETRIC, _SKEWED = ((0.0, 0.25),), ((-0.6, 0.1), (0.6, 0.1))


def start_of(solution: Solution) -> Start:
    """Return a t fit as a batch of one."""
    sigma, gamma = np.array([[solution.sigma], [solution.gamma]])
    return Start(solution.coef[None], solution.residuals[None], sigma, gamma)


def tied_rows(y: Array, X: Array) -> int:
    """Return how many rows one fit can pass through because of ties, or 0 if there are none.

    It can be constant at the commonest response, or meet the p most repeated rows.
    """
    if np.diff(np.sort(y)).all():
        return 0
    _, values, counts = np.unique(y, return_inverse=True, return_counts=True)
    tied = counts[values] > 1
    rows = np.column_stack([y[tied], X[tied]])
    repeats = np.unique(rows.view(f"V{rows[0].nbytes}"), return_counts=True)[1]
    return int(max(counts.max(), np.sort(repeats)[-X.shape[1] :].sum()))


def gamma_ceiling(n: int, p: int, tied: int) -> float:
    """Return half the gamma at which an exact fit to p rows, or the ``tied`` ones, is a spike."""
    return min(_LARGEST_GAMMA, max(spike_gamma(n, max(p, tied)), 0) / 2)


def stated_model(solution: Solution, Z: Array, skew: bool, gamma: float | None) -> Model:
    """Return the model on a t fit's design in which log sigma is linear in ``Z``."""
    counted = np.ones(solution.n, bool) if solution.reduced is None else solution.reduced[0]
    ceiling = spike_gamma(solution.informative.n, solution.informative.p)
    gammas = (0.0, ceiling) if gamma is None else (gamma, gamma)
    spread = Spread.linear(Z, counted)
    return Model.on(solution.basis, spread, counted.astype(float), skew, gammas)


def stated_fits(model: Model, start: Start) -> Maxima:
    """Fit each sample by maximum likelihood, from several starts."""
    shapes = _SYMMETRIC + _SKEWED * model.skew
    return model.fit(start, also_normal=True, shapes=shapes, ceiling_is_spike=True)


def stated_fit(model: Model, solution: Solution, tied: int) -> Maxima:
    """Fit one sample, or refuse it. Its intervals will stay clear of the spike."""
    found = stated_fits(model, start_of(solution))
    if not found.summit.reached[0]:
        reason = (
            "no local maximum: the likelihood climbs to sigma = 0 in some rows. Tied values, or "
            "few rows for each coefficient of the location and the scale, can cause this."
        )
        advice = f"Simplify the scale formula, or fix df, for example df={USUAL_DF} or df=inf."
        raise NoMaximumError(f"{reason} {advice}", reason, USUAL_DF)
    high, part, gamma = found.bounds.high.copy(), solution.informative, found.gamma[0]
    if model.gammas[0] < model.gammas[1]:
        ceiling = gamma_ceiling(part.n, part.p, tied)
        high[:, GAMMA] = ceiling if gamma < ceiling else (gamma + model.gammas[1]) / 2
    return replace(found, bounds=found.bounds._replace(high=high))
