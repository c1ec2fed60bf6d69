"""start-dfs.sh, stop-dfs.sh, `hdfs --daemon` and jps."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.processes import has_exited
from support.single_host import DFS_ADDRESSES, SingleHost
from support.waiting import wait_until

# Stands in for ssh: each "host" is a data folder of its own on this one.
FAKE_SSH = """#!/bin/sh
while [ "$1" = -o ]; do shift 2; done
[ "$1" = down ] && echo "ssh: connect to host down: No route to host" >&2 && exit 255
XDG_DATA_HOME=$XDG_DATA_HOME-$1 exec sh -c "$2"
"""


@pytest.fixture
def host(tmp_path):
    with SingleHost(tmp_path / "it's here") as made:
        yield made


def live_count(host):
    return host.hdfs("dfsadmin", "-report", "-live").out.count("\nName: ")


def kill(pid):
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: has_exited(pid), "the daemon to die")


def test_racing_starts_give_one_cluster(host):
    with ThreadPoolExecutor(4) as pool:
        outputs = list(pool.map(lambda _: host.run("start-dfs.sh").out, range(4)))
    assert sum("already" in output for output in outputs) == 3
    assert live_count(host) == 1
    assert {f"{host.pid('namenode')} NameNode", f"{host.pid('datanode')} DataNode"} <= set(host.run("jps").lines)


@pytest.mark.parametrize("daemon", ["namenode", "datanode"])
def test_a_start_brings_back_the_daemon_that_died(host, daemon):
    host.run("start-dfs.sh")
    host.fs("-put", "-", "/before", stdin="one")
    kill(host.pid(daemon))
    host.run("start-dfs.sh")
    host.fs("-put", "-", "/later", stdin="two")
    assert host.fs("-cat", "/before", "/later").out == "onetwo"


def test_a_failed_start_leaves_nothing_running(host):
    port = int(host.settings["dfs.datanode.address"].split(":")[1])
    with socket.create_server(("127.0.0.1", port)):
        failed = host.run("start-dfs.sh", check=False)
    assert failed.status == 1
    assert str(port) in failed.err
    assert host.hdfs("--daemon", "status", "namenode", check=False).status != 0


def test_daemon_has_apaches_exit_statuses(host):
    def status(action):
        return host.hdfs("--daemon", action, "namenode", check=False).status

    assert [status(action) for action in ("status", "stop", "start", "status", "start")] == [3, 0, 0, 0, 1]
    kill(host.pid("namenode"))
    assert [status(action) for action in ("status", "start", "stop", "status")] == [1, 0, 0, 3]


def test_a_stale_pid_file_is_not_believed(host):
    host.run("start-dfs.sh")
    kill(host.pid("datanode"))
    (file,) = host.folder.glob("share/sengi/run/*-datanode.pid")
    file.write_text(f"{host.pid('namenode')}\n")
    host.hdfs("--daemon", "stop", "datanode")
    assert host.hdfs("dfsadmin", "-safemode", "get").out == "Safe mode is OFF\n"


def test_several_local_datanodes_are_remembered(host):
    host.run("start-dfs.sh", "--datanodes", "3")
    host.fs("-put", "-", "/file", stdin="data")
    assert host.run("stop-dfs.sh").out == "Stopped 4 daemons\n"
    host.run("start-dfs.sh")
    assert "Live_repl=3" in host.hdfs("fsck", "/file", "-files", "-blocks").out


def test_workers_get_the_secret_and_one_that_is_down_stops_no_other(host, tmp_path):
    (tmp_path / "ssh").write_text(FAKE_SSH)
    (tmp_path / "ssh").chmod(0o755)
    host.env["PATH"] = f"{tmp_path}:{host.env['PATH']}"
    host.configure(dict.fromkeys(DFS_ADDRESSES, "127.0.0.1:0"))
    workers = host.conf_dir / "workers"
    workers.write_text("# The racks\r\none\r\ndown\r\n\r\ntwo # new\r\n")
    failed = host.run("start-dfs.sh", check=False)
    workers.write_text("one\ntwo\n")
    assert failed.status == 1
    assert "down: ssh: connect to host down" in failed.err
    assert live_count(host) == 2
    host.run("start-dfs.sh")
    assert host.run("stop-dfs.sh").lines == ["Stopped 1 daemon", "one: Stopped 1 daemon", "two: Stopped 1 daemon"]


def test_config_names_another_folder(host, site):
    printed = site.hdfs("--config", host.conf_dir, "getconf", "-nnRpcAddresses").out
    assert printed == f"127.0.0.1:{host.port}\n"
    assert site.hdfs("--config", host.folder / "absent", "version", check=False).status == 1
