"""The web port as other hosts see it, each in a network namespace."""

import json
from contextlib import closing

from faults.namespaces import Network
from support.commands import run
from support.web import target

SERVER, TRUSTED, STRANGER = range(3)


def test_only_trusted_networks_are_served(make_cluster):
    with closing(Network(3)) as network:
        settings = {"dfs.namenode.http-address": "0.0.0.0:9870", "sengi.trusted.networks": network.address(TRUSTED)}
        cluster = make_cluster(0, settings, start=False)
        cluster.namenode.prefix = network.hosts[SERVER].prefix
        cluster.start()

        def ask_from(host, user=None):
            url = f"http://{network.address(SERVER)}:9870{target('/', 'GETHOMEDIRECTORY', user)}"
            return run(*network.hosts[host].prefix, "curl", "-s", "--noproxy", "*", url, check=False)

        assert json.loads(ask_from(TRUSTED).out) == {"Path": "/user/dr.who"}
        assert json.loads(ask_from(TRUSTED, "ann").out) == {"Path": "/user/ann"}
        assert ask_from(STRANGER, "ann").out == ""
        assert f"Refusing {network.address(STRANGER)} on port 9870" in cluster.namenode.log()
