"""The first start of a cluster, the shell's shortest command, a tutorial script, and the memory of idle daemons."""

import statistics
import subprocess
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import Figure, require, seconds_of, stock_apache, time_command
from support.java import JavaProgram, server_jars
from support.paths import EXAMPLES, HOME
from support.processes import resident_bytes
from support.single_host import SingleHost
from support.site import Site


def idle_megabytes(pids: Iterable[int]) -> float:
    time.sleep(4)  # Past the first heartbeats.
    return sum(map(resident_bytes, pids)) / 1e6


def first_start(host: SingleHost) -> float:
    seconds, _ = time_command(["start-dfs.sh"], host.env)
    host.fs("-put", "-", "/file", stdin="data")
    return seconds


def disposable_start(folder: Path) -> float:
    """Until it has printed its addresses, which it does once it serves."""
    env = Site(folder).env | {"TMPDIR": str(folder)}
    start = time.perf_counter()
    with subprocess.Popen([HOME / "bin/sengi-cluster", "--datanodes", "3"], env=env, stdout=subprocess.PIPE) as cluster:
        try:
            assert cluster.stdout
            printed = cluster.stdout.read().decode()
            seconds = time.perf_counter() - start
            env |= dict(line.split("=", 1) for line in printed.splitlines())
            _, report = time_command(["hdfs", "dfsadmin", "-report"], env)
            require("Live datanodes (3)" in report, "three DataNodes")
        finally:
            cluster.terminate()
    return seconds


def join_tutorial(host: SingleHost) -> float:
    tutorials = EXAMPLES / "tutorials"
    host.fs("-mkdir", "-p", "/hdpcd/input/post22")
    host.fs("-put", *tutorials.glob("post22_*.csv"), "/hdpcd/input/post22")
    times = []
    for _ in range(21):
        host.fs("-rm", "-r", "-f", "-skipTrash", "/hdpcd/output")
        times.append(time_command(["pig", "-x", "tez", tutorials / "post22.pig"], host.env)[0])
    require(len(host.fs("-cat", "/hdpcd/output/post22/part-*").lines) == 4, "the join's four rows")
    return statistics.median(times)


def run(folder: Path) -> Iterator[Figure]:
    java = JavaProgram(server_jars())
    starts = []
    for number in range(4):
        with SingleHost(folder / f"sengi{number}") as host:
            starts.append(first_start(host))
    with SingleHost(folder / "sengi") as host:
        starts.append(first_start(host))
        memory = idle_megabytes([host.pid("namenode"), host.pid("datanode")])
        listing, printed = time_command(["hadoop", "fs", "-ls", "/"], host.env, runs=201)
        require(printed.endswith(" /file\n"), "Sengi to list /file")
        tutorial = join_tutorial(host)

    disposable = statistics.median(disposable_start(folder / "disposable") for _ in range(5))

    apache = stock_apache(folder / "apache")
    try:
        apache_start = seconds_of(apache.start)
        apache.apache("fs", "-put", "-", "/file", stdin="data")
        apache_memory = idle_megabytes(daemon.pid for daemon in apache.daemons)
        shell = java.command(apache, "org.apache.hadoop.fs.FsShell", "-ls", "/")
        apache_listing, printed = time_command(shell, apache.env, runs=5)
        require(printed.endswith(" /file\n"), "Apache to list /file")
    finally:
        apache.kill()

    yield Figure("First start, format included", "s", statistics.median(starts), apache_start, limit=0.3)
    yield Figure("`sengi-cluster` with three DataNodes", "s", disposable, limit=0.3)
    yield Figure("`hadoop fs -ls /`", "ms", 1000 * listing, 1000 * apache_listing, limit=4)
    yield Figure("The join tutorial's script, on the cluster", "ms", 1000 * tutorial, limit=20)
    yield Figure("Memory of the two idle daemons", "MB", memory, apache_memory, limit=60)
