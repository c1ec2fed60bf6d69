"""Five nodes in network namespaces of their own: the NameNode and four DataNodes, with clients on the switch."""

import time

import pytest

from faults.checker import Checker
from faults.namespaces import Network
from faults.workload import SETTINGS
from support.waiting import wait_until

NAMENODE = 0


@pytest.fixture
def network():
    made = Network(hosts=5)
    yield made
    made.close()


def add_to_network(daemon, network, number):
    daemon.prefix = network.hosts[number].prefix
    if number != NAMENODE:
        for key, port in [("dfs.datanode.address", 9866), ("dfs.datanode.ipc.address", 9867)]:
            daemon.settings[key] = f"{network.address(number)}:{port}"


def test_partitions_and_the_loss_of_two_datanodes_end_in_full_replication(network, make_cluster, make_workload):
    settings = {"fs.defaultFS": f"hdfs://{network.address(NAMENODE)}:8020", "sengi.trusted.networks": network.SUBNET}
    cluster = make_cluster(4, SETTINGS | settings, start=False)
    for number, daemon in enumerate(cluster.daemons):
        add_to_network(daemon, network, number)
    cluster.start()
    workload = make_workload(cluster, prefix=network.switch.prefix)
    checker = Checker(workload)

    def wait_for_live(count):
        def report():
            return cluster.run(*network.switch.prefix, "hdfs", "dfsadmin", "-report")

        wait_until(lambda: f"Live datanodes ({count})" in report().out, f"{count} DataNodes to be live", 60)

    def check(numbers):
        checker.check_contents()
        checker.check_replication(3, [f"{network.address(number)}:9866" for number in numbers])

    with workload.running():
        workload.wait_for_progress(50)
        network.unplug(1)
        network.unplug(2)
        wait_for_live(2)
        workload.wait_for_progress(20)
        network.plug(1)
        network.plug(2)
        wait_for_live(4)

        network.blackhole("add", 3, 4)
        workload.wait_for_progress(20)
        network.blackhole("delete", 3, 4)

        network.unplug(NAMENODE)
        time.sleep(2)  # Past the time after which it takes every DataNode for dead.
        network.plug(NAMENODE)
        workload.wait_for_progress(20)
    check([1, 2, 3, 4])

    # Two hosts lose their disks, and one of them comes back with an empty one.
    cluster.datanodes[2].kill()
    cluster.datanodes[3].kill()
    checker.check_contents()
    replacement = cluster.add_datanode(start=False)
    add_to_network(replacement, network, 3)
    replacement.start()
    with workload.running():
        workload.wait_for_progress(20)
    check([1, 2, 3])
