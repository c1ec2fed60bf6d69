"""Sengi's shell on Sengi beside the fastest other pair, the Go client (colinmarc/hdfs) on Apache HDFS. Needs Go.

Apache does not sync what it writes; Sengi's times include the syncs.
"""

import filecmp
import os
import random
import statistics
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Figure, require, seconds_of, stock_apache, time_command
from support.cluster import Cluster, MiniCluster
from support.commands import Argument
from support.commands import run as run_command

GO_SHELL = "github.com/colinmarc/hdfs/v2/cmd/hdfs@v2.4.0"
PEER = "Go client on Apache HDFS"
SMALL_FILES = 2000
ROUNDS = 3
LISTED_FILES = 1_000_000
FILES_PER_FOLDER = 10_000


@dataclass(frozen=True)
class Shell:
    """Both shells have the same verbs, with or without a dash."""

    cluster: Cluster
    program: list[Argument]
    dash: str

    def command(self, verb: str, *arguments: Argument) -> list[str]:
        return [str(word) for word in (*self.program, self.dash + verb, *arguments)]

    def seconds(self, verb: str, *arguments: Argument) -> float:
        os.sync()  # Or one side would pay for the other's unwritten pages.
        command = self.command(verb, *arguments)
        return seconds_of(lambda: subprocess.run(command, env=self.cluster.env, stdout=subprocess.DEVNULL, check=True))


def make_inputs(folder: Path) -> tuple[Path, Path]:
    noise = random.Random(1)
    large, small = folder / "large", folder / "small"
    with large.open("wb") as file:
        for _ in range(64):
            file.write(noise.randbytes(16 << 20))
    small.mkdir()
    for number in range(SMALL_FILES):
        (small / str(number)).write_bytes(noise.randbytes(4096))
    return large, small


def measure(shell: Shell, large: Path, small: Path) -> dict[str, float]:
    cluster = shell.cluster
    puts = []
    for _ in range(ROUNDS):
        cluster.fs("-rm", "-f", "-skipTrash", "/large")
        puts.append(shell.seconds("put", large, "/large"))
    cluster.run("bash", "-o", "pipefail", "-c", '"$@" | cmp - "$0"', large, *shell.command("cat", "/large"))
    cats = [shell.seconds("cat", "/large") for _ in range(ROUNDS)]
    small_puts = [shell.seconds("put", small, f"/small{number}") for number in range(ROUNDS)]
    cluster.fs("-get", "/small0", cluster.folder / "back")
    names = os.listdir(small)
    require(filecmp.cmpfiles(small, cluster.folder / "back", names, shallow=False)[0] == names, "the files back")
    listing, printed = time_command(shell.command("ls", "/"), cluster.env, runs=201)
    require("large" in printed, "/large in the listing")
    medians = map(statistics.median, (cats, puts, small_puts))
    return {"ls": 1000 * listing, **dict(zip(("cat", "put", "put small"), medians, strict=True))}


def disk_seconds(large: Path) -> float:
    copy = large.with_name("copy")
    os.sync()
    seconds = seconds_of(lambda: run_command("dd", f"if={large}", f"of={copy}", "bs=1M", "conv=fsync"))
    copy.unlink()
    return seconds


def peak_megabytes(shell: Shell, verb: str, *arguments: Argument) -> float:
    """By GNU time, since a child of this process would inherit its peak."""
    timed = ["time", "-f", "%M", *shell.command(verb, *arguments)]
    done = subprocess.run(timed, env=shell.cluster.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr) * 1024 / 1e6


def make_many_files(cluster: Cluster) -> None:
    seed = cluster.folder / "seed"
    seed.mkdir()
    for number in range(FILES_PER_FOLDER):
        (seed / str(number)).touch()
    cluster.fs("-mkdir", "/many")
    for number in range(LISTED_FILES // FILES_PER_FOLDER):
        cluster.fs("-put", "-d", seed, f"/many/{number}")
    require(cluster.fs("-count", "/many").out.split()[1] == str(LISTED_FILES), f"{LISTED_FILES} files")


def run(folder: Path) -> Iterator[Figure]:
    run_command("go", "install", GO_SHELL, env=os.environ | {"GOBIN": str(folder)})
    large, small = make_inputs(folder)
    with stock_apache(folder / "apache") as apache:
        peer = measure(Shell(apache, [folder / "hdfs"], ""), large, small)
    disk = statistics.median(disk_seconds(large) for _ in range(ROUNDS))
    with MiniCluster(folder / "sengi") as sengi:
        shell = Shell(sengi, ["hadoop", "fs"], "-")
        own = measure(shell, large, small)
        yield Figure("`-ls /`", "ms", own["ls"], peer["ls"], PEER, least_ratio=2)
        yield Figure("`-cat` of a cached 1 GiB", "s", own["cat"], peer["cat"], PEER, least_ratio=2)
        work = f"`-put` of {SMALL_FILES:,} files of 4 KB"
        yield Figure(work, "s", own["put small"], peer["put small"], PEER, least_ratio=10)
        # Twice the peer, or else close to what the disk allows.
        yield Figure("`-put` of 1 GiB", "s", own["put"], peer["put"], PEER, limit=max(peer["put"] / 2, 1.25 * disk))
        yield Figure("The same", "s", own["put"], disk, "`dd conv=fsync`")
        yield Figure("Memory of `-put` of 1 GiB", "MB", peak_megabytes(shell, "put", "-f", large, "/large"), limit=100)
        yield Figure("Memory of `-cat` of 1 GiB", "MB", peak_megabytes(shell, "cat", "/large"), limit=100)
        make_many_files(sengi)
        work = f"Memory of `-ls -R` over {LISTED_FILES:,} files"
        yield Figure(work, "MB", peak_megabytes(shell, "ls", "-R", "/many"), limit=100)
