"""The numbers behind a fit's diagnostic plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import fitting, limit
from ..laws import SkewedT, StudentT
from ..plots import diagnostics as panels
from ..plots import style
from ..report import printable
from . import cautions, departures
from .default import DefaultModel
from .stated import StatedModel
from .student import StudentModel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def diagnostics(stated: StudentModel | StatedModel, default: DefaultModel, level: float) -> Figure:
    """Quantile plots under three models; then the evidence on df, on spread and on dependence."""
    fit, counted = stated.solution.informative, default.maxima.likelihood.counts > 0
    figure, grid = style.figure(2, 3, height=5.2)
    axes = np.ravel(grid)
    with style.context():
        narrow = fit.least_squares.residuals
        panels.quantile_plot(axes[0], narrow, StudentT(0, 0, fit.narrow.sigma), "narrow")
        axes[0].set_title("Normal fit\n")
        axes[0].set_ylabel(f"Residual of {printable(stated.design.response)}", parse_math=False)
        for ax, model, name in (
            (axes[1], stated, stated.label.replace("s", "S", 1)),
            (axes[2], default, "Default model"),
        ):
            residuals, scales = (x[counted] for x in model.rows)
            sigma = float(np.exp(np.log(scales).mean()))
            law = SkewedT(1 / model.df, model.skew, 0, sigma)
            panels.quantile_plot(ax, residuals * (sigma / scales), law, "wide")
            skew = f", skew {model.skew:.2f}" if model.skew else ""
            ax.set_title(f"{name}\ndf {model.df:.3g}{skew}")
        if stated.given_df is None:
            _profile(axes[3], stated, level)
        else:
            axes[3].remove()
        _spread(axes[4], default)
        values = default.t_residuals
        panels.lag_plot(axes[5], cautions.autocorrelations(values), len(values))
    return panels.displayable(figure)


def _profile(ax: Axes, stated: StudentModel | StatedModel, level: float) -> None:
    fit, gamma = stated.solution.informative, stated.maximum.gamma
    line = float(limit.tolerance(fit.n).gamma)
    low, high = stated.df_interval(level)
    reach = min(1 / max(low, 1e-2), gamma + 8 * stated.gamma_se)
    right = max(reach + 0.4 * (reach - gamma), 1.3 * line)
    gammas = np.unique([*np.linspace(max(2 / high - gamma, 0), right, 40), gamma])
    depth = fitting.default_cutoff(level, fit.n, fit.p) / 2
    panels.profile_plot(ax, gammas, stated.profile(gammas), gamma, line, depth)


def _spread(ax: Axes, default: DefaultModel) -> None:
    residuals, scales = default.rows
    name, along = "Row", np.arange(len(scales), dtype=float)
    if default.has_slopes:
        name, along, *_ = departures.trend(default)
    points = SkewedT(default.gamma, default.skew).ppf([0.05, 0.95])
    panels.spread_plot(ax, along, residuals, np.outer(scales, points))
    ax.set_xlabel(printable(name), parse_math=False)
