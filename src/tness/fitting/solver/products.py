"""Weighted inner products of a design's columns, which are most of the work in a large model."""

from ...numerics.arrays import Array
from .compilation import kernel
from .workspace import dot

TILE = 4
"""So many columns meet as many others in one loop. Their sixteen sums fit in the registers."""


@kernel
def _add_four(out: Array, w: float, x: float, y: float, z: float) -> None:
    out[0], out[1], out[2], out[3] = out[0] + w, out[1] + x, out[2] + y, out[3] + z


@kernel
def _add_tile(out: Array, left: Array, right: Array, first: int, size: int) -> None:
    a, b, c, d = left[0], left[1], left[2], left[3]
    w, x, y, z = right[0][first:], right[1][first:], right[2][first:], right[3][first:]
    aw = ax = ay = az = bw = bx = by = bz = cw = cx = cy = cz = dw = dx = dy = dz = 0.0
    for i in range(size):
        ai, bi, ci, di, wi, xi, yi, zi = a[i], b[i], c[i], d[i], w[i], x[i], y[i], z[i]
        aw, ax, ay, az = aw + ai * wi, ax + ai * xi, ay + ai * yi, az + ai * zi
        bw, bx, by, bz = bw + bi * wi, bx + bi * xi, by + bi * yi, bz + bi * zi
        cw, cx, cy, cz = cw + ci * wi, cx + ci * xi, cy + ci * yi, cz + ci * zi
        dw, dx, dy, dz = dw + di * wi, dx + di * xi, dy + di * yi, dz + di * zi
    _add_four(out[0], aw, ax, ay, az)
    _add_four(out[1], bw, bx, by, bz)
    _add_four(out[2], cw, cx, cy, cz)
    _add_four(out[3], dw, dx, dy, dz)


@kernel
def add_products(
    out: Array, left: Array, right: Array, first: int, weights: Array, lower: bool, scratch: Array
) -> None:
    """Add to ``out[j, k]`` the weighted product of ``left[j]`` and ``right[k]``.

    The ``weights`` belong to the rows from ``first`` on. With ``lower``, the entries above the
    diagonal are left in no defined state. ``scratch`` has room for `TILE` weighted columns.
    """
    size = len(weights)
    for j in range(0, len(left), TILE):
        count = min(TILE, len(left) - j)
        for r in range(count):
            column, weighted = left[j + r][first:], scratch[r]
            for i in range(size):
                weighted[i] = weights[i] * column[i]
        tiled = (j + TILE if lower else len(right)) // TILE * TILE if count == TILE else 0
        for k in range(0, tiled, TILE):
            _add_tile(out[j:, k:], scratch, right[k:], first, size)
        for r in range(count):
            for k in range(tiled, j + r + 1 if lower else len(right)):
                out[j + r, k] += dot(scratch[r][:size], right[k][first:])
