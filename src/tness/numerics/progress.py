"""A sign of life on a terminal, for work that turns out to be long."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

PATIENCE = 0.5
"""The seconds after which it appears. A command has spent about one more on starting."""
_SHOWING = threading.Lock()  # Only the outermost piece of work is shown.
_Item = TypeVar("_Item")


@contextmanager
def working(what: str) -> Iterator[None]:
    """Show a spinner and the time taken on standard error, once the block has run for a while."""
    if not (sys.stderr and sys.stderr.isatty() and _SHOWING.acquire(blocking=False)):
        yield
        return
    done = threading.Event()
    watcher = threading.Thread(target=_watch, args=(what, done), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        _SHOWING.release()


def tracked(items: Iterable[_Item], what: str) -> Iterator[_Item]:
    """Yield items under a progress bar on standard error, unless outer work is being shown."""
    from rich.console import Console
    from rich.progress import track

    if not _SHOWING.acquire(blocking=False):
        yield from items
        return
    try:
        yield from track(items, what, console=Console(stderr=True), transient=True)
    finally:
        _SHOWING.release()


def _watch(what: str, done: threading.Event) -> None:
    if done.wait(PATIENCE):
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), what, TimeElapsedColumn()
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as display:
        display.add_task(what, total=None)
        done.wait()
