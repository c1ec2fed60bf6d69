"""A newcomer's first mistakes each give one clear message and a non-zero exit, and leave nothing half-written."""

import pytest

from support.site import listed_names

COPY = "rows = LOAD '/in';\nSTORE rows INTO '/out';\n"


def failure(outcome, *wanted, lines=1):
    assert outcome.status != 0
    assert outcome.out == ""
    assert 1 <= len(outcome.err.splitlines()) <= lines, outcome.err
    for text in wanted:
        assert text in outcome.err


def pig(site, tmp_path, script):
    (tmp_path / "job.pig").write_text(script)
    return site.pig("job.pig", cwd=tmp_path, check=False)


def names(cluster):
    return listed_names(cluster.fs("-ls", "-R", "/"))


@pytest.mark.parametrize("command", ["-ls /missing", "-cat /missing", "-get /missing copy", "-put ../a /missing/a"])
def test_a_missing_path_in_the_shell(cluster, tmp_path, command):
    work = tmp_path / "work"
    work.mkdir()
    (tmp_path / "a").write_text("data")
    failure(cluster.fs(*command.split(), cwd=work, check=False), "/missing", "No such file or directory")
    assert (names(cluster), list(work.iterdir())) == ([], [])


def test_a_missing_path_in_pig(cluster, tmp_path):
    failure(pig(cluster, tmp_path, COPY), "job.pig:1", "/in", "does not exist", lines=5)
    assert names(cluster) == []


def test_a_stopped_cluster(cluster, tmp_path):
    cluster.stop()
    failure(cluster.fs("-ls", "/", check=False), f"Cannot connect to the NameNode at 127.0.0.1:{cluster.port}")
    failure(pig(cluster, tmp_path, COPY), f"Cannot connect to the NameNode at 127.0.0.1:{cluster.port}", lines=5)


def test_an_existing_output_folder(cluster, tmp_path):
    cluster.fs("-put", "-", "/in", stdin="new\n")
    cluster.fs("-mkdir", "/out")
    cluster.fs("-put", "-", "/out/kept", stdin="old\n")
    failure(pig(cluster, tmp_path, COPY + "STORE rows INTO '/other';\n"), "/out", "already exists", lines=5)
    assert names(cluster) == ["in", "out", "kept"]
    assert cluster.fs("-cat", "/out/kept").out == "old\n"


def test_a_syntax_error_stops_the_script_before_it_writes(cluster, tmp_path):
    cluster.fs("-put", "-", "/in", stdin="a\n")
    outcome = pig(cluster, tmp_path, COPY + "kept = FILTR rows BY $0 == 'a';\n")
    failure(outcome, "job.pig:3", "kept = FILTR", "^", "FILTER", lines=5)
    assert names(cluster) == ["in"]
