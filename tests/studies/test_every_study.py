"""What all studies promise, each run small."""

import functools
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from tness import studies
from tness.cli import main
from tness.montecarlo import Runner


def reps(name):
    return 40 if name == "default-under-t" else 200  # Its full run has only 400.


@functools.cache
def small(name):
    return studies.run(name, reps(name))


@pytest.mark.parametrize("name", studies.names())
def test_the_table_is_tidy(name):
    table = small(name)
    assert list(table)[-5:] == ["quantity", "value", "se", "reps", "failed"]
    assert not table.duplicated(list(table)[:-4]).any()
    assert not (table.se < 0).any()
    assert (table.se > 0).any()
    assert table.failed.between(0, table.reps).all()


@pytest.mark.parametrize("name", studies.names())
def test_one_worker_gives_the_same_table(name):
    with ThreadPoolExecutor(1) as alone:
        table = studies.run(name, reps(name), Runner(executor=alone))
    pd.testing.assert_frame_equal(table, small(name), check_exact=True)


def test_a_local_dask_cluster_gives_the_same_csv_as_threads(capsys):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster:
        for name in studies.names():
            assert (
                main(
                    [
                        "study",
                        name,
                        f"--reps={reps(name)}",
                        "--scheduler",
                        cluster.scheduler_address,
                    ]
                )
                == 0
            )
            assert capsys.readouterr().out == small(name).to_csv(index=False, lineterminator="\n")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    class Unwritable:
        def __str__(self):
            raise OSError("the disk is full")

    path = tmp_path / "study.csv"
    path.write_text("old")
    with pytest.raises(OSError, match="full"):
        studies.write_csv(pd.DataFrame({"value": [1, Unwritable()]}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
