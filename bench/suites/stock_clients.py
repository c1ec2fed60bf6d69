"""Namespace calls through the Go and Java clients, one at a time on each of 1 and 16 threads. Needs Go.

Go gives each thread a connection, and Java shares one. The client takes about half of the machine.
"""

import statistics
from collections.abc import Iterator
from pathlib import Path

from client_loads import Job, Load, Sample, load_from, medians
from measure import Figure, stock_apache
from support.cluster import Cluster, MiniCluster

CASES = [(client, threads) for client in ("Go", "Java") for threads in (1, 16)]
PATHS = 1000
NAMES = ["mkdir", "stat", f"list {PATHS:,} entries", "rename", "delete", "create and close"]


def one_round(load: Load, folder: str, threads: int) -> list[Sample]:
    each = PATHS // threads
    counts = {"mkdir": each, "stat": each, "list": each // 5, "rename": each, "delete": each, "write": each}
    return [load(Job(work, folder, threads, count)) for work, count in counts.items()]


def measure(cluster: Cluster, client: str, threads: int) -> list[Sample]:
    with load_from(client, cluster) as load:
        return medians(lambda number: one_round(load, f"/{client}{threads}-{number}", threads), warm_rounds=5)


def run(folder: Path) -> Iterator[Figure]:
    with stock_apache(folder / "apache") as apache:
        theirs = [measure(apache, *case) for case in CASES]
    with MiniCluster(folder / "sengi") as sengi:
        ours = [measure(sengi, *case) for case in CASES]
    figures = [
        Figure(
            f"{name}, {client} client, {threads} at once", "calls/s", our.per_second, their.per_second, least_ratio=1
        )
        for (client, threads), our_samples, their_samples in zip(CASES, ours, theirs, strict=True)
        for name, our, their in zip(NAMES, our_samples, their_samples, strict=True)
    ]
    yield from figures
    yield Figure(
        "Stock clients' calls, geometric mean",
        "calls/s",
        statistics.geometric_mean(figure.sengi for figure in figures),
        statistics.geometric_mean(sample.per_second for samples in theirs for sample in samples),
        least_ratio=1.4,
    )
