import io
import time

import pytest

from tness.numerics import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stream", "patience"), [(Terminal, 0), (Terminal, 60), (io.StringIO, 0)])
def test_only_long_work_on_a_terminal_is_shown(monkeypatch, stream, patience):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", errors := stream())
    monkeypatch.setattr(progress, "PATIENCE", patience)
    expected = stream is Terminal and not patience
    with progress.working("outer"), progress.working("inner"):
        for _ in range(1000 if expected else 10):
            if "outer" not in errors.getvalue():
                time.sleep(0.01)
    assert ("outer" in errors.getvalue()) == expected
    assert "inner" not in errors.getvalue()


def test_a_bar_and_a_spinner_are_never_shown_together(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", errors := Terminal())
    monkeypatch.setattr(progress, "PATIENCE", 0)
    for _ in progress.tracked(range(2), "outer"):
        with progress.working("inner"):
            time.sleep(0.05)
    assert "outer" in errors.getvalue() and "inner" not in errors.getvalue()
    assert progress._SHOWING.acquire(blocking=False)
    progress._SHOWING.release()
