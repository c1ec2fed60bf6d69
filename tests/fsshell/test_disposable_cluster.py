"""bin/sengi-cluster."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.paths import EXAMPLES, HOME
from support.processes import has_exited
from support.waiting import wait_until


@pytest.fixture
def scratch(site, tmp_path):
    """Where the clusters make their folders. Each test must leave it empty, and the user's data folder too."""
    folder = tmp_path / "scratch space"
    folder.mkdir()
    site.env["TMPDIR"] = str(folder)
    yield folder
    wait_until(lambda: not list(folder.glob("sengi-cluster-*")), "the cluster's folder to go")
    assert not Path(site.env["XDG_DATA_HOME"]).exists()


def test_a_command_gets_the_cluster_and_gives_its_status(site, scratch):
    script = 'hadoop fs -put - /f; hadoop fs -stat "%r %o" /f; hadoop fs -cat "$SENGI_HDFS_URL/f"; exit 7'
    options = ["-Ddfs.blocksize=2m", "--datanodes", "2", "-D", "a.key=<&>", "--"]
    done = site.run("sengi-cluster", *options, "sh", "-c", script, stdin="data", check=False)
    assert (done.status, done.out, done.err) == (7, "2 2097152\ndata", "")
    assert list(scratch.iterdir()) == []


def test_clusters_side_by_side_are_separate(site, scratch):
    def run_one(number):
        return site.run("sengi-cluster", "sh", "-c", f"hadoop fs -put - /{number} && hadoop fs -ls -C /", stdin="x").out

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(run_one, range(8))) == [f"/{number}\n" for number in range(8)]


@pytest.mark.parametrize(
    ("command", "number", "status"),
    [
        ([], signal.SIGTERM, 0),
        ([], signal.SIGKILL, -signal.SIGKILL),
        (["sh", "-c", "exec sleep 600 >&-"], signal.SIGTERM, 128 + signal.SIGTERM),
    ],
)
def test_no_daemon_outlives_it(site, scratch, command, number, status):
    def pids():
        texts = [file.read_text() for file in scratch.glob("*/*.pid")]
        return [int(text) for text in texts] if len(texts) == 3 and all(texts) else None

    words = [HOME / "bin/sengi-cluster", "--datanodes", "2", *command]
    with subprocess.Popen(words, env=site.env, stdout=subprocess.DEVNULL) as cluster:
        try:
            daemons = wait_until(pids, "the daemons")
        finally:
            cluster.send_signal(number)
    assert cluster.returncode == status
    wait_until(lambda: all(map(has_exited, daemons)), "the daemons to end")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-Ddfs.blocksize=huge", "true"], "dfs.blocksize"),
        (["no-such-program"], "no-such-program"),
        (["--datanodes", "many"], "--datanodes"),
        (["--keep"], "--keep"),
    ],
)
def test_its_own_failure_is_named(site, scratch, arguments, cause):
    failed = site.run("sengi-cluster", *arguments, check=False, timeout=30)
    assert (failed.status, failed.out) == (125, "")
    assert cause in failed.err


def test_the_example_fixture(site, scratch):
    example = EXAMPLES / "pytest-fixture"
    assert "1 passed" in site.run(sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", example).out
