"""curl calls WebHDFS on each cluster: status calls, files of 4 KB, and a large cached file."""

import getpass
import json
import random
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Figure, require, stock_apache, time_command
from support.cluster import Cluster, MiniCluster
from support.commands import Argument

CONNECTIONS = 16
STATUS_CALLS = 10_000
SMALL_FILES = 128  # Apache takes about a second for each, whatever their number.
LARGE_MIB = 512
WARM_UPS = 6  # The JVM compiles for a long while.
ROUNDS = 3


class Load:
    """Each method does one round, checks its result, and returns its rate."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.small = random.Random(1).randbytes(2048).hex()
        (cluster.folder / "small").write_text(self.small)
        (cluster.folder / "large").write_bytes(random.Random(2).randbytes(1 << 20) * LARGE_MIB)
        self.curl("-T", cluster.folder / "large", self.url("/large", "CREATE"))
        cluster.run("curl", "-sSfL", "--noproxy", "*", "-o", cluster.folder / "copy", self.url("/large", "OPEN"))
        cluster.run("cmp", cluster.folder / "large", cluster.folder / "copy")
        self.directories = 0

    def url(self, path: str, op: str) -> str:
        return f"http://127.0.0.1:{self.cluster.http_port}/webhdfs/v1{path}?op={op}&user.name={getpass.getuser()}"

    def curl(self, *arguments: Argument) -> tuple[float, str]:
        options = ["-sSfL", "--no-progress-meter", "--noproxy", "*", "-Z", "--parallel-immediate"]
        return time_command(["curl", *options, "--parallel-max", CONNECTIONS, *arguments], self.cluster.env)

    def status(self) -> float:
        seconds, printed = self.curl(self.url("/large", "GETFILESTATUS") + f"&n=[1-{STATUS_CALLS}]")
        require(printed.count(f'"length":{LARGE_MIB << 20},') == STATUS_CALLS, "every status to be right")
        return STATUS_CALLS / seconds

    def small_files(self, op: str) -> str:
        return self.url(f"/small{self.directories}/[1-{SMALL_FILES}]", op)

    def write_small(self) -> float:
        self.directories += 1
        seconds, _ = self.curl(
            "-X", "PUT", "--data-binary", f"@{self.cluster.folder}/small", self.small_files("CREATE")
        )
        summary = json.loads(self.curl(self.url(f"/small{self.directories}", "GETCONTENTSUMMARY"))[1])
        require(summary["ContentSummary"]["length"] == SMALL_FILES * len(self.small), "every file to be written")
        return SMALL_FILES / seconds

    def read_small(self) -> float:
        seconds, printed = self.curl(self.small_files("OPEN"))
        require(printed == self.small * SMALL_FILES, "every file to read back")
        return SMALL_FILES / seconds

    def read_large(self) -> float:
        seconds, printed = self.curl("-o", "/dev/null", "-w", "%{size_download}", self.url("/large", "OPEN"))
        require(int(printed) == LARGE_MIB << 20, "the whole file")
        return LARGE_MIB / seconds


WORK: list[tuple[str, str, Callable[[Load], float]]] = [
    (f"WebHDFS status calls on {CONNECTIONS} connections", "calls/s", Load.status),
    (f"WebHDFS writes of 4 KB files on {CONNECTIONS} connections", "files/s", Load.write_small),
    (f"WebHDFS reads of 4 KB files on {CONNECTIONS} connections", "files/s", Load.read_small),
    (f"WebHDFS read of {LARGE_MIB} MiB, cached", "MiB/s", Load.read_large),
]


def rates(cluster: Cluster) -> list[float]:
    with cluster:
        load = Load(cluster)
        return [statistics.median([work(load) for _ in range(WARM_UPS + ROUNDS)][WARM_UPS:]) for _, _, work in WORK]


def run(folder: Path) -> Iterator[Figure]:
    both = zip(WORK, rates(MiniCluster(folder / "sengi")), rates(stock_apache(folder / "apache")), strict=True)
    for (words, unit, _), sengi, apache in both:
        yield Figure(words, unit, sengi, apache, least_ratio=2)
