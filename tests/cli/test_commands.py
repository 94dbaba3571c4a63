"""The tolerance, verify and study commands, as a user runs them."""

import io
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

import tness
from tness.claims import catalogue
from tness.cli import main

STUDY = ["study", "quantile-test", "--reps", "300"]


def command(*words, code="", **options):
    program = f"import sys; from tness.cli import main\ntry: sys.exit(main())\nfinally: 0; {code}"
    return subprocess.run(
        [sys.executable, "-c", program, *words], capture_output=True, text=True, **options
    )


def test_tolerance_answers_in_words_and_in_json(capsys):
    assert main(["tolerance", "100"]) == 0
    assert "14.58 degrees of freedom" in " ".join(capsys.readouterr().out.split())
    main(["tolerance", "10,000", "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["df"] == pytest.approx(145.816210071945)
    assert answer["mixture_variance"] == pytest.approx(answer["gamma"] / 2)


@pytest.mark.parametrize("size", ["0", "-5", "2.5", "2,5", "many", "inf", "nan"])
def test_tolerance_refuses_what_is_not_a_sample_size(size, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["tolerance", size])
    assert size in capsys.readouterr().err


@pytest.mark.parametrize("words", [["--help"], ["fit", "--help"], ["tolerance", "100"]])
def test_light_commands_load_no_heavy_library(words):
    done = command(*words, code="print(*sys.modules, file=sys.stderr)")
    assert done.returncode == 0
    assert "tness.cli" in done.stderr.split()
    assert not {"numba", "sympy", "matplotlib", "pandas"} & set(done.stderr.split())


def test_quick_verify_passes_and_runs_no_study(capsys, monkeypatch):
    monkeypatch.setattr("tness.studies.tools.catalogue._module", None)
    assert main(["verify", "--quick", "--json"]) == 0
    entries = {entry["id"]: entry for entry in json.loads(capsys.readouterr().out)}
    assert list(entries) == [name for name, claim in catalogue().items() if not claim.studies]
    assert entries["hjort-a-star"]["value"] == tness.limit.a_star()
    assert entries["hjort-a-star"]["printed"] == ".8399"
    assert {"corrected", "last-digit"} <= {entry["verdict"] for entry in entries.values()}


def test_verify_prints_the_printed_value_beside_ours(capsys):
    assert main(["verify", "hjort-a-star"]) == 0
    assert "hjort-a-star .8399 0.8399237 reproduced pass independent" in " ".join(
        capsys.readouterr().out.split()
    )


def test_verify_says_which_expected_values_are_snapshots(capsys):
    ids = ["hjort-a-star", "tness-crossing-spline", "hjort-kass"]
    assert main(["verify", *ids]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "extension pass snapshot" in text
    assert "Expected values: 1 independent, 1 from a snapshot" in text
    main(["verify", "--json", *ids])
    origins = [entry["expected_from"] for entry in json.loads(capsys.readouterr().out)]
    assert origins == ["independent", "snapshot", None]


def redirected_as_on_windows(words, monkeypatch):
    """The bytes of ``tness ... > file``, with Windows' line ends and its Thai code page."""
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp874", newline="\r\n", write_through=True)
    monkeypatch.setattr(os, "linesep", "\r\n")
    monkeypatch.setattr(sys, "stdout", stream)
    assert main(words) == 0
    return stream.buffer.getvalue()


def test_a_redirected_study_ends_each_line_once(monkeypatch):
    lines = redirected_as_on_windows(STUDY, monkeypatch).split(b"\r\n")
    assert len(lines) > 2
    assert not any(b"\r" in line or b"\n" in line for line in lines)


def test_a_redirected_verify_needs_no_unicode(monkeypatch):
    assert b"+/-" in redirected_as_on_windows(["verify", "tness-stackloss"], monkeypatch)


def test_verify_suggests_a_near_name(capsys):
    assert main(["verify", "hjort-astar"]) == 2
    assert "did you mean hjort-a-star" in capsys.readouterr().err


def test_breaking_a_formula_in_the_package_makes_verify_fail(tmp_path):
    shutil.copytree(Path(tness.__file__).parent, tmp_path / "tness")
    path = tmp_path / "tness" / "limit" / "closed_forms.py"
    right = path.read_text(encoding="utf-8")
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    assert command("verify", "--quick", "hjort-ratio-*", **options).returncode == 0

    wrong = right.replace("odds / (1 + odds)", "odds / (1.0001 + odds)")
    assert wrong != right
    path.write_text(wrong, encoding="utf-8")
    done = command("verify", "--quick", "hjort-ratio-*", **options)
    assert done.returncode == 1
    assert "Drift in hjort-ratio-" in done.stdout


def test_study_writes_the_same_csv_to_screen_and_file(tmp_path, capsys):
    assert main([*STUDY, "--workers", "3", "-o", str(tmp_path / "a.csv")]) == 0
    assert main(STUDY) == 0
    text = capsys.readouterr().out
    assert text == (tmp_path / "a.csv").read_text()
    assert pd.read_csv(io.StringIO(text)).reps.max() == 300
    main([*STUDY, "--seed", "0"])
    assert capsys.readouterr().out != text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["study", "nothing"], "choose from"),
        (["study", "quantile-test", "--reps", "0"], "replicates"),
        (["study", "bridge", "--reps", "1"], "at least 2 replicates"),
        ([*STUDY, "--workers", "0"], "at least 1"),
        ([*STUDY, "-o", "no/such/folder/a.csv"], "a folder that exists"),
    ],
)
def test_study_names_what_is_wrong(words, cause, capsys):
    assert main(words) == 2
    assert cause in capsys.readouterr().err


def test_a_cluster_with_no_workers_is_waited_for_and_says_so(capsys):
    from distributed import LocalCluster

    words = ["study", "finite-samples", "--reps", "20"]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as c:
        threading.Timer(1, c.scale, [1]).start()
        assert main([*words, "--scheduler", c.scheduler_address]) == 0
    waited = capsys.readouterr()
    main(words)
    assert "no workers" in waited.err
    assert waited.out == capsys.readouterr().out
