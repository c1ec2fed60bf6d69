"""Daemons and writers are killed, paused and restarted at random while the writers work.

For a long run: SENGI_FAULTS=1000 scripts/test.sh tests/faults/test_random_faults.py -s. SENGI_SEED picks another
sequence of calls and faults; where they meet is up to the scheduler.
"""

import os
import random
import re
import time

import pytest

from faults.checker import Checker
from faults.ledger import Contents, Ledger, Violation
from faults.planting import plant
from faults.workload import SEED, SETTINGS
from support.waiting import wait_until

FAULTS = int(os.environ.get("SENGI_FAULTS", 20))
FAULTS_PER_ROUND = 25


def strike(cluster, workload, chance):
    """One fault, which heals before this returns."""
    kind = chance.choice(["kill"] * 5 + ["restart", "pause", "pause", "kill several", "kill a writer"])
    victims = chance.sample(cluster.daemons, chance.randint(2, len(cluster.daemons)) if kind == "kill several" else 1)
    # The long outages pass the clients' timeouts, and the time after which a DataNode is dead.
    outage = 2.5 if chance.random() < 0.04 else chance.uniform(0, 0.1)
    if kind == "kill a writer":
        chance.choice(workload.writers).client.kill()
        return
    for victim in victims:
        {"restart": victim.stop, "pause": victim.pause}.get(kind, victim.kill)()
    time.sleep(outage)
    victims[0].resume()
    cluster.start()


def replicas_held(cluster):
    return sum(map(int, re.findall(r"Num of Blocks: (\d+)", cluster.hdfs("dfsadmin", "-report").out)))


@pytest.mark.timeout(900 + 5 * FAULTS)
def test_nothing_acknowledged_is_lost(make_cluster, make_workload, connect):
    print(f"seed {SEED}")
    cluster = make_cluster(3, SETTINGS | {"dfs.replication": 2})
    workload = make_workload(cluster, SEED)
    checker = Checker(workload)
    chance = random.Random(SEED)
    for done in range(0, FAULTS, FAULTS_PER_ROUND):
        with workload.running():
            for _ in range(min(FAULTS_PER_ROUND, FAULTS - done)):
                workload.wait_for_progress(chance.choice([0, 3, 20]))
                strike(cluster, workload, chance)
        checker.check_contents()
        checker.check_replication(2, [f"127.0.0.1:{node.port}" for node in cluster.datanodes])
        print(f"{min(done + FAULTS_PER_ROUND, FAULTS)} faults: {dict(workload.outcomes)}")

    # With each DataNode away in turn, every replica is read.
    for node in cluster.datanodes:
        node.kill()
        checker.check_contents()
        node.start()
    cluster.namenode.restart()
    checker.check_contents()

    assert replicas_held(cluster) > 0
    for writer in workload.writers:
        connect(cluster).call("delete", writer.ledger.directory)
    wait_until(lambda: replicas_held(cluster) == 0, "the freed blocks to be released", 60)


def test_the_checker_catches_a_planted_early_delete(make_cluster, make_workload):
    cluster = make_cluster(1, SETTINGS)
    plant(cluster.datanodes[0], "early-delete")
    workload = make_workload(cluster)
    with workload.running():
        wait_until(lambda: workload.outcomes.total() >= 60, "the writers to delete files")
        workload.kill()
    with pytest.raises(Violation, match=r"could not (read|close)|too few"):
        Checker(workload, patience=1).check_contents()


@pytest.mark.parametrize(
    "found",
    [{}, {"/a": b"ab"}, {"/a": b"abX"}, {"/a": b"abcde"}, {"/a": b"abc", "/b": b""}, {"/a": b"abc", "/gone": b""}],
    ids=["missing", "short", "wrong", "long", "stray", "undeleted"],
)
def test_the_ledger_rejects(found):
    ledger = Ledger("")
    with ledger.changing({"/a": Contents(b"abcd", flushed=3, synced=0), "/gone": None}):
        pass
    with pytest.raises(Violation):
        ledger.settle(found)
