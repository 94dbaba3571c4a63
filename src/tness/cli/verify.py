"""``tness verify``: recompute the ledger, and fail if it has drifted."""

from __future__ import annotations

import argparse
import fnmatch
import json
from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tness.claims import Claim, Entry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="claims to check, such as hjort-a-star or 'jensen-*'"
    )
    parser.add_argument("--quick", action="store_true", help="skip claims that need a simulation")
    parser.add_argument("--json", action="store_true", help="print the entries as JSON")


def run(arguments: argparse.Namespace) -> int:
    """Check the chosen claims. The exit code follows the check, not the verdict."""
    from rich.console import Console

    from tness import studies
    from tness.claims import entry
    from tness.numerics.progress import tracked

    chosen = _choose(arguments.ids)
    claims = [claim for claim in chosen if not (arguments.quick and claim.studies)]
    if not claims:
        raise ValueError("every chosen claim needs a simulation, so leave out --quick")
    notices = Console(stderr=True, highlight=False)
    for name in sorted({name for claim in claims for name in claim.studies}):
        notices.print(f"Simulating {name}")
        studies.result(name, progress=notices.is_terminal)
    entries = [entry(claim.id) for claim in tracked(claims, "Recomputing")]
    if arguments.json:
        print(json.dumps([each.to_dict() for each in entries], indent=1))
    else:
        _report(entries, skipped=len(chosen) - len(claims))
    return int(any(each.problems for each in entries))


def _choose(patterns: list[str]) -> list[Claim]:
    import difflib

    from tness.claims import catalogue

    chosen: dict[str, Claim] = {}
    for pattern in patterns or ["*"]:
        if not (ids := fnmatch.filter(catalogue(), pattern.lower())):
            near = difflib.get_close_matches(pattern, catalogue())
            hint = f"; did you mean {' or '.join(near)}?" if near else ""
            raise ValueError(f"the ledger has no claim {pattern!r}{hint}")
        chosen |= {name: catalogue()[name] for name in ids}
    return list(chosen.values())


def _report(entries: list[Entry], skipped: int) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from tness.claims.display import numbers

    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 154
    plus_minus = "+/-" if console.options.ascii_only else "±"  # as in a Windows redirection
    table = Table(
        Column("Claim", overflow="fold"),
        Column("Printed", overflow="fold", max_width=24),
        Column("Computed", overflow="fold"),
        Column("Verdict", no_wrap=True),
        Column("Check", no_wrap=True),
        Column("Against", no_wrap=True),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
    )
    for each in entries:
        printed = each.claim.printed or ""
        table.add_row(
            each.claim.id,
            "(formula)" if "$" in printed else printed,
            "\n".join(numbers(each.values, digits=7)).replace("±", plus_minus),
            each.claim.verdict,
            each.check,
            each.claim.expected_from or "",
            style="bold red" if each.problems else None,
        )
    console.print(table)
    for each in entries:
        for problem in each.problems:
            console.print(f"Drift in {each.claim.id}: {problem}", style="red", soft_wrap=True)
    verdicts = Counter(each.claim.verdict for each in entries)
    checks = Counter(each.check for each in entries)
    console.print("Verdicts: " + ", ".join(f"{n} {name}" for name, n in verdicts.most_common()))
    console.print(
        f"Checks: {checks['pass']} pass, {checks['fail']} fail, {checks['read']} rest on reading"
        + f", {skipped} skipped by --quick" * bool(skipped)
    )
    origins = Counter(each.claim.expected_from for each in entries)
    console.print(
        f"Expected values: {origins['independent']} independent, "
        f"{origins['snapshot']} from a snapshot of our own run"
    )
