"""What a fit holds of the model that was asked for: parameters, standard errors and residuals."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .. import limit
from ..fitting import Maximum
from ..laws.skewed import unskewed
from ..numerics.arrays import Array
from ..numerics.progress import working
from .stated import StatedModel
from .student import StudentModel

if TYPE_CHECKING:
    import pandas as pd


class StatedFit:
    """The part of :class:`~tness.inference.Fit` that rests on the stated model alone."""

    def __init__(self, stated: StudentModel | StatedModel) -> None:
        self._stated, self.design, self.solution = stated, stated.design, stated.solution
        best, self.given_df, self.skewed = stated.maximum, stated.given_df, stated.skewed
        self.coef, self.sigma, self.loglik = best.coef, best.sigma, best.loglik
        self.df, self.gamma, self.skew = stated.df, best.gamma, stated.skew
        if self.design.weights:
            self.loglik += self._weights_loglik

    @property
    def _weights_loglik(self) -> float:
        counted = self.solution.reduced[0] if self.solution.reduced else ...
        return float(np.log(np.broadcast_to(self.design.roots, self.n)[counted]).sum())

    def __repr__(self) -> str:
        dropped = f" ({self.dropped} dropped)" if self.dropped else ""
        return (
            f"<Fit: n={self.n}{dropped}, coef={np.array2string(self.coef, precision=4)}, "
            f"sigma={self.sigma:.4g}, df={self.df:.4g}, loglik={self.loglik:.3f}>"
        )

    @property
    def n(self) -> int:
        """The number of rows that were fitted."""
        return len(self.design.y)

    @property
    def p(self) -> int:
        """The number of coefficients."""
        return len(self.coef)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the coefficients."""
        return self.design.names

    @property
    def dropped(self) -> int:
        """How many rows a formula dropped for their missing values, or a weight of 0."""
        return self.design.dropped

    @property
    def index(self) -> pd.Index:
        """The labels of the fitted rows, or their positions if the data have no labels."""
        return self.design.kept_labels

    def to_frame(self) -> pd.DataFrame:
        """``fitted``, ``residual`` and ``weight`` for each row of the data, NaN if it was dropped.

        Examples
        --------
        >>> import tness
        >>> data = {"y": [1, 3, None, 4, 7], "x": [0, 1, 2, 3, 4]}
        >>> tness.fit("y ~ x", data=data, df=float("inf")).to_frame().round(2)
           fitted  residual  weight
        0    1.15     -0.15     1.0
        1    2.45      0.55     1.0
        2     NaN       NaN     NaN
        3    5.05     -1.05     1.0
        4    6.35      0.65     1.0
        """
        return self.design.by_row(fitted=self.fitted, residual=self.residuals, weight=self.weights)

    @property
    def narrow(self) -> Maximum:
        """The normal fit, with any scale formula. Its ``sigma`` has the divisor n."""
        return self._with_weights(self._stated.narrow)

    def _with_weights(self, maximum: Maximum) -> Maximum:
        return replace(maximum, loglik=maximum.loglik + self._weights_loglik)

    @property
    def others(self) -> tuple[Maximum, ...]:
        """The other local maxima that were found, highest first."""
        return tuple(map(self._with_weights, self._stated.others))

    @property
    def residuals(self) -> Array:
        """The response minus the fitted values."""
        return self._stated.rows[0] / self.design.roots

    @property
    def scales(self) -> Array:
        """Each row's own sigma."""
        return self._stated.rows[1] / self.design.roots

    @property
    def scale_names(self) -> tuple[str, ...]:
        """The names of the coefficients of log sigma."""
        return self.design.scale.names if self.design.scale else ("Intercept",)

    @cached_property
    def _scale(self) -> tuple[Array, Array]:
        if self.design.scale and isinstance(self._stated, StatedModel):
            return self._stated.scale_coefficients()
        return np.log([self.sigma]), np.array([self.sigma_se / self.sigma])

    @property
    def scale_coef(self) -> Array:
        """The coefficients of log sigma."""
        return self._scale[0]

    @property
    def scale_se(self) -> Array:
        """Their standard errors."""
        return self._scale[1]

    @property
    def skew_se(self) -> float:
        """The standard error of the skew. It is 0 if the skew is held, or is at its bound."""
        return float(self._stated.shape_se[1]) if isinstance(self._stated, StatedModel) else 0.0

    @property
    def aic(self) -> float:
        """Akaike's criterion. As in R, sigma counts as a parameter, and so does an estimated df."""
        return 2 * self._parameters - 2 * self.loglik

    @property
    def bic(self) -> float:
        """Schwarz's criterion. Rows of leverage 1 and their coefficients count in neither."""
        return math.log(self.solution.informative.n) * self._parameters - 2 * self.loglik

    @property
    def _parameters(self) -> int:
        return self.solution.informative.p + 1 + self._stated.shapes + (self.given_df is None)

    @property
    def fitted(self) -> Array:
        """The fitted values, ``X @ coef`` plus any offset."""
        return self.design.y - self.residuals

    @property
    def weights(self) -> Array:
        """Each row's weight in the fit, (df + 1)/(df + z^2). Outliers have small ones."""
        root = np.hypot(
            1, math.sqrt(self.gamma) * unskewed(np.divide(*self._stated.rows), self.skew)
        )
        return (1 + self.gamma) / root / root

    @property
    def se(self) -> Array:
        """Standard errors of `coef`, from the observed information of the stated model."""
        return self._stated.se

    @property
    def sigma_se(self) -> float:
        """The standard error of sigma. At the corner too, it allows for the estimation of df."""
        return self._stated.sigma_se

    @property
    def gamma_se(self) -> float:
        """The standard error of gamma. It is sqrt(2/3n) at the corner, and 0 if df is fixed."""
        return self._stated.gamma_se

    @property
    def df_se(self) -> float:
        """The standard error of df, NaN at the corner. :meth:`df_interval` is a better guide."""
        return self.gamma_se * self.df**2 if self.gamma else math.nan

    @property
    def t_ness(self) -> float:
        """The statistic T_n = sqrt(1.5 n)/df."""
        return float(limit.t_ness(self.solution.informative.n, self.df))

    @working("finding intervals")
    def df_interval(self, level: float = 0.95) -> tuple[float, float]:
        """The profile-likelihood interval for df. Its upper end may be infinite."""
        return self._stated.df_interval(level)
