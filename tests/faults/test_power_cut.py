"""The power fails on all nodes at once. There is one DataNode, so that no other replica hides a loss."""

import os
import random

import pytest

from faults.checker import Checker
from faults.ledger import Violation
from faults.namespaces import LoopDisk
from faults.planting import plant
from faults.workload import SEED, SETTINGS

CUTS = int(os.environ.get("SENGI_CUTS", 3))


class PoweredCluster:
    def __init__(self, cluster, mounts):
        self.cluster = cluster
        self.disks = [LoopDisk(mounts, cluster.folder / f"disk-{daemon.name}") for daemon in cluster.daemons]
        for daemon, disk in zip(cluster.daemons, self.disks, strict=True):
            mounts.house(daemon, disk.folder)
            daemon.settings["sengi.cluster.secret.file"] = self.disks[0].folder / "secret"
        cluster.start()

    def cut(self):
        self.cluster.kill()
        for disk in self.disks:
            disk.cut_power()
        self.cluster.start()

    def cut_under(self, workload, steps):
        with workload.running():
            workload.wait_for_progress(steps)
            self.cluster.kill()
            workload.kill()
        for writer in workload.writers:
            writer.ledger.forget_unsynced()
        self.cut()


@pytest.fixture
def powered(mounts, make_cluster):
    return PoweredCluster(make_cluster(1, SETTINGS, start=False), mounts)


def test_a_cut_just_after_the_first_start_loses_nothing(powered, connect):
    noise = random.Random(1)
    files = {f"/{size}": noise.randbytes(size) for size in (0, 100, 70_000, 600_000)}
    client = connect(powered.cluster)
    for path, data in files.items():
        client.put(path, data)
    client.call("create", "/synced")
    client.write(b"synced")
    client.call("sync")
    powered.cut()
    reader = connect(powered.cluster)
    assert {path: reader.read(path) for path in files} == files
    assert reader.read("/synced") == b"synced"


def test_a_cut_before_any_call_leaves_a_cluster_that_starts(powered, connect):
    powered.cut()
    client = connect(powered.cluster)
    client.put("/file", b"data")
    assert client.read("/file") == b"data"


def test_cuts_under_load_lose_nothing_closed_or_synced(powered, make_workload):
    workload = make_workload(powered.cluster, SEED)
    chance = random.Random(SEED)
    for _ in range(CUTS):
        powered.cut_under(workload, chance.randint(20, 150))
        Checker(workload).check_contents()
    print(f"{CUTS} cuts: {dict(workload.outcomes)}")


@pytest.mark.parametrize(
    ("daemon", "finding"),
    [(0, "FileNotFound|is missing"), (1, "Could not obtain block|too few|still open")],
    ids=["namenode", "datanode"],
)
def test_the_checker_catches_a_planted_missing_sync(powered, make_workload, daemon, finding):
    workload = make_workload(powered.cluster)
    plant(powered.cluster.daemons[daemon], "missing-sync")
    powered.cut_under(workload, 40)
    with pytest.raises(Violation, match=finding):
        Checker(workload, patience=1).check_contents()
