"""Apache's Java shell puts 2,000 files of 4 KB into each cluster.

Apache HDFS would take ten minutes, so its time is worked out from a sample.
"""

import filecmp
import random
from collections.abc import Iterator
from pathlib import Path

from measure import Figure, require, stock_apache, time_command
from support.cluster import Cluster, MiniCluster
from support.java import JavaProgram, server_jars

FILES = 2000
SAMPLE = 100


def time_put(cluster: Cluster, count: int) -> float:
    local = cluster.folder / f"files{count}"
    local.mkdir()
    noise = random.Random(count)
    names = [str(number) for number in range(count)]
    for name in names:
        (local / name).write_bytes(noise.randbytes(4096))
    shell = JavaProgram(server_jars()).command(cluster, "org.apache.hadoop.fs.FsShell")
    seconds, _ = time_command([*shell, "-put", local, "/"], cluster.env)
    copy = cluster.folder / f"copy{count}"
    cluster.fs("-get", f"/{local.name}", copy)
    require(filecmp.cmpfiles(local, copy, names, shallow=False)[0] == names, "every file to read back")
    return seconds


def run(folder: Path) -> Iterator[Figure]:
    with MiniCluster(folder / "sengi") as sengi:
        seconds = time_put(sengi, FILES)
    with stock_apache(folder / "apache") as apache:
        time_put(apache, 20)  # Warms the daemons.
        fixed_cost = time_put(apache, 0)
        each = (time_put(apache, SAMPLE) - fixed_cost) / SAMPLE
    yield Figure(
        f"The Java shell puts {FILES:,} files of 4 KB",
        "s",
        seconds,
        fixed_cost + FILES * each,
        f"Apache HDFS, scaled from {SAMPLE} files",
        least_ratio=20,
    )
