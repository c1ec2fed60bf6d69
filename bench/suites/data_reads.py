"""Two threads read cached files of 256 MiB, from end to end and in random pieces of 64 KB.

The servers' CPU is compared under Apache's Java client on both sides.
"""

from collections.abc import Iterator
from pathlib import Path

from client_loads import Job, Sample, load_from, medians
from measure import Figure, stock_apache
from support.cluster import Cluster, MiniCluster

MEBIBYTE = 1 << 20
FILES = Job("write", "/large", 2, 2, 256 * MEBIBYTE)
JOBS = {
    "Large cached reads": Job("read", FILES.folder, FILES.threads, FILES.count, FILES.size),
    "Random 64 KB reads": Job("random", FILES.folder, FILES.threads, 5000, 64 << 10),
}


def read(cluster: Cluster, *clients: str) -> Iterator[list[Sample]]:
    with load_from("Sengi", cluster) as load:
        load(FILES)
    for client in clients:
        with load_from(client, cluster) as load:
            yield medians(lambda _: [load(job) for job in JOBS.values()], 2)


def run(folder: Path) -> Iterator[Figure]:
    with stock_apache(folder / "apache") as apache:
        (theirs,) = read(apache, "Java")
    with MiniCluster(folder / "sengi") as sengi:
        through_java, ours = read(sengi, "Java", "Sengi")
    for (name, job), our, java, their in zip(JOBS.items(), ours, through_java, theirs, strict=True):
        size = job.size / MEBIBYTE
        peer = "Java client on Apache HDFS"
        yield Figure(name, "MiB/s", our.per_second * size, their.per_second * size, peer, least_ratio=2)
        yield Figure(
            f"{name}, server CPU per MiB", "µs", java.cpu_micros / size, their.cpu_micros / size, least_ratio=2
        )
