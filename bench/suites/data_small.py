"""16 threads write and read files of 4 KB. Sengi syncs each file before it closes; Apache HDFS does not. Needs Go."""

from collections.abc import Iterator
from pathlib import Path

from client_loads import Job, Sample, load_from, medians
from measure import Figure, stock_apache
from support.cluster import Cluster, MiniCluster


def write_and_read(client: str, cluster: Cluster) -> list[Sample]:
    with load_from(client, cluster) as load:
        return medians(lambda n: [load(Job(work, f"/{client}{n}", 16, 200, 4096)) for work in ("write", "read")], 3)


def run(folder: Path) -> Iterator[Figure]:
    with stock_apache(folder / "apache") as apache:
        theirs = write_and_read("Go", apache)
    with MiniCluster(folder / "sengi") as sengi:
        for client, least_ratio in [("Go", 2), ("Sengi", 5)]:
            for work, our, their in zip(("Write", "Read"), write_and_read(client, sengi), theirs, strict=True):
                yield Figure(
                    f"{work} 4 KB files, {client} client",
                    "files/s",
                    our.per_second,
                    their.per_second,
                    "Go client on Apache HDFS",
                    least_ratio=least_ratio,
                )
