"""Callers from other hosts, each a network namespace of the test's own."""

import pytest

from faults.namespaces import Network
from support.daemon import StartError

SERVER, TRUSTED, STRANGER = range(3)


@pytest.fixture
def network():
    made = Network(hosts=3)
    yield made
    made.close()


def test_only_a_trusted_network_is_let_in(network, make_cluster):
    cluster = make_cluster(1, {"fs.defaultFS": f"hdfs://{network.address(SERVER)}:8020"}, start=False)
    for daemon in cluster.daemons:
        daemon.prefix = network.hosts[SERVER].prefix
    for key in ("dfs.datanode.address", "dfs.datanode.ipc.address"):
        del cluster.datanodes[0].settings[key]
    with pytest.raises(StartError, match=r"sengi\.trusted\.networks"):
        cluster.start()

    cluster.configure({"sengi.trusted.networks": network.address(TRUSTED)})
    cluster.start()
    shell = [*network.hosts[TRUSTED].prefix, "hadoop", "fs"]
    cluster.run(*shell, "-put", "-", "/file", stdin="from afar")
    assert cluster.run(*shell, "-cat", "/file").out == "from afar"

    for daemon, port in [(cluster.namenode, 8020), (cluster.datanodes[0], 9866), (cluster.datanodes[0], 9867)]:
        # Any of these ports answers a caller that it has let in.
        ask = f"exec 3<>/dev/tcp/{network.address(SERVER)}/{port}; echo 'GET / HTTP/1.0' >&3; cat <&3"
        assert cluster.run(*network.hosts[TRUSTED].prefix, "bash", "-c", ask).data
        assert not cluster.run(*network.hosts[STRANGER].prefix, "bash", "-c", ask, check=False).data
        assert f"Refusing {network.address(STRANGER)} on port {port}" in daemon.log()
