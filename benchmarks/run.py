"""Time the package beside its peers, on one thread, and rewrite ``results.csv``.

``make bench NAME=fitting`` prints one topic and stores nothing.
"""

import importlib
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

TOPICS = ("summaries", "fitting", "stable")
RESULTS = Path(__file__).with_name("results.csv")


def main(topics: list[str]) -> int:
    """Run the comparisons, and return 1 if any misses its target."""
    libraries = ("numba", "scipy", "statsmodels", "levy-stable")
    setting = ", ".join(
        [f"{platform.system()} on {platform.machine()} with {os.cpu_count()} cores"]
        + [f"Python {platform.python_version()}"]
        + [f"{name} {version(name)}" for name in libraries]
    )
    if hasattr(os, "sched_setaffinity"):  # Simulations would otherwise use a thread for each core.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rows = []
    for topic in topics or TOPICS:
        for case in importlib.import_module(topic).comparisons():
            with threadpool_limits(1):
                ours, peer = case.seconds()
            quality = case.quality() if case.quality else ""
            print(
                f"{case.work}: {ours:.3g} s, {peer / ours:,.2f} times as fast as {case.peer_name} "
                f"(target {case.target:,g}). {quality}",
                flush=True,
            )
            rows.append([topic, case.work, case.peer_name, ours, peer, case.target, quality])
    columns = ["topic", "work", "peer", "seconds", "peer_seconds", "target", "quality"]
    results = pd.DataFrame(rows, columns=columns).assign(setting=setting)
    if not topics:
        results.to_csv(RESULTS, index=False, float_format="%.4g")
    return int((results.peer_seconds / results.seconds < results.target).any())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
