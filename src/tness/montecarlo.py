"""The one runner behind every simulation: seeds, chunks, executors and standard errors.

A *task* is a picklable function ``task(rng, count)`` that simulates ``count`` replicates and
returns named arrays with one row per replicate; NaN marks a replicate whose fit failed. The
random numbers of a chunk depend only on the seed, the stream's name and the chunk's place, and
chunks are combined in order. Results are therefore the same on any executor with any number of
workers, and two runs that share ``stream`` and ``size`` have common random numbers.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .numerics.arrays import Figure, Values
from .numerics.checks import probability, real
from .numerics.cores import usable_cores
from .numerics.progress import tracked

Task: TypeAlias = Callable[[np.random.Generator, int], Mapping[str, ArrayLike]]
Arrays: TypeAlias = dict[str, NDArray[Any]]

SEED = 1994
_BATCHES = 100
_CHUNK_NUMBERS = 2**18
_CHUNK_REPS = 2**14


class Estimate(NamedTuple, Generic[Figure]):
    """A simulated figure, or an array of them, with its Monte Carlo standard error."""

    #: The estimate.
    value: Figure
    #: Its Monte Carlo standard error.
    se: Figure


@dataclass(frozen=True)
class Means:
    """Averages over replicates, kept as sums over 100 batches whatever the number of replicates.

    Attributes
    ----------
    reps
        Replicates simulated, the failed ones included.
    sums
        For each name, the total in each batch.
    counts
        For each name, the number of valid replicates in each batch.
    """

    reps: int
    sums: Arrays
    counts: Arrays

    def __getitem__(self, name: str) -> Estimate[Values]:
        """The mean of one quantity over the replicates that did not fail."""
        return self.derive(lambda means: means[name])

    def failed(self, name: str) -> int | NDArray[np.intp]:
        """The number of replicates in which this quantity was NaN."""
        return self.reps - self.counts[name].sum(axis=0)

    def derive(self, statistic: Callable[[Arrays], ArrayLike]) -> Estimate[Values]:
        """Any smooth function of the means, with its delete-a-batch jackknife standard error.

        This serves for ratios, crossings, and control variates with estimated coefficients.
        """
        with np.errstate(invalid="ignore", divide="ignore"):
            whole, without = {}, {}
            for name, sums in self.sums.items():
                total, count = sums.sum(axis=0), self.counts[name].sum(axis=0)
                whole[name] = total / count
                without[name] = (total - sums) / (count - self.counts[name])
            batches = min(_BATCHES, self.reps)
            replicas = [statistic({k: v[b] for k, v in without.items()}) for b in range(batches)]
            se = np.sqrt((batches - 1) * np.var(np.asarray(replicas, float), axis=0))
            return Estimate(np.asarray(statistic(whole), float)[()], se)


@dataclass(frozen=True)
class Runner:
    """Run tasks in seeded chunks.

    Parameters
    ----------
    seed
        The root of every stream of random numbers.
    executor
        Where chunks run. By default, on one thread for each core.
    progress
        Whether to show a progress bar on standard error.
    window
        How many chunks may be under way at once. It bounds memory, and should exceed the number
        of workers.

    Examples
    --------
    >>> from tness.montecarlo import Runner
    >>> def squares(rng, count):
    ...     return {"square": rng.standard_normal(count) ** 2}
    >>> value, se = Runner().mean(squares, 100_000, stream="example")["square"]
    >>> bool(abs(value - 1) < 4 * se)
    True
    """

    seed: int = SEED
    executor: Executor | None = None
    progress: bool = False
    window: int = 4 * usable_cores()

    def mean(self, task: Task, reps: int, *, stream: str, size: int = 1) -> Means:
        """Average a task's results, in memory that does not grow with ``reps``.

        ``size`` is the count of random numbers in one replicate, which sets the chunk length.
        """
        sums: Arrays = {}
        counts: Arrays = {}
        for chunk in self._chunks(partial(_batch_totals, task), reps, stream, size):
            for name, (total, count) in chunk.items():
                sums[name] = sums.get(name, 0) + total
                counts[name] = counts.get(name, 0) + count
        return Means(reps, sums, counts)

    def collect(self, task: Task, reps: int, *, stream: str, size: int = 1) -> Arrays:
        """Keep every replicate of a few small results, as quantiles need: 8 bytes for each."""
        chunks = list(self._chunks(partial(_replicates, task), reps, stream, size))
        return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}

    def _chunks(self, work: Callable[..., Any], reps: int, stream: str, size: int) -> Iterator[Any]:
        require_replicates(reps)
        if self.seed < 0:
            raise ValueError(f"the seed must not be negative, but is {self.seed}")
        length = min(_CHUNK_REPS, max(1, _CHUNK_NUMBERS // size))
        starts: Iterable[int] = range(0, reps, length)
        if self.progress:
            starts = tracked(starts, stream)
        pool = nullcontext(self.executor) if self.executor else ThreadPoolExecutor(usable_cores())
        with pool as executor:
            pending: deque[Future[Any]] = deque()
            for start in starts:
                seed = np.random.SeedSequence(self.seed, spawn_key=(*stream.encode(), start))
                pending.append(executor.submit(work, seed, start, min(length, reps - start)))
                if len(pending) >= self.window:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)


def require_replicates(reps: int) -> None:
    """Refuse a number of replicates that gives no standard error."""
    if not isinstance(reps, int | np.integer):
        raise ValueError(f"the number of replicates must be an integer, not {reps!r}")
    if reps < 2:
        raise ValueError(f"a standard error needs at least 2 replicates, not {reps}")


def _replicates(task: Task, seed: np.random.SeedSequence, start: int, count: int) -> Arrays:
    results = task(np.random.default_rng(seed), count)
    return {name: real(name, values) for name, values in results.items()}


def _batch_totals(
    task: Task, seed: np.random.SeedSequence, start: int, count: int
) -> dict[str, tuple[NDArray[Any], NDArray[Any]]]:
    """Put replicate number i in batch i mod 100, and return each batch's total and count."""
    totals = {}
    before, after = start % _BATCHES, -(start + count) % _BATCHES
    for name, values in _replicates(task, seed, start, count).items():
        padded = np.full((before + count + after, *values.shape[1:]), np.nan)
        padded[before : before + count] = values
        padded = padded.reshape(-1, _BATCHES, *values.shape[1:])
        valid = ~np.isnan(padded)
        totals[name] = np.sum(padded, axis=0, where=valid), valid.sum(axis=0)
    return totals


def quantile(draws: ArrayLike, level: ArrayLike) -> Estimate[Values]:
    """A quantile of collected draws, skipping failed ones.

    The standard error is half the distance between the order statistics that lie one binomial
    standard deviation to either side.
    """
    draws, level = real("draws", draws), probability("level", level)
    draws = draws[~np.isnan(draws)]
    spread = np.sqrt(level * (1 - level) / draws.size)
    low, value, high = np.quantile(draws, np.clip([level - spread, level, level + spread], 0, 1))
    return Estimate(value, (high - low) / 2)
