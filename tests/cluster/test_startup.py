"""How the daemons start: the settings that they honour, formatting, ports in use, and starting twice."""

import getpass
import shutil
import socket
import subprocess

import pytest

from support.daemon import StartError
from support.paths import HOME
from support.ports import free_port, is_listening
from support.processes import has_exited, listening_addresses
from support.site import listed_names
from support.waiting import wait_until


def test_the_daemons_listen_where_they_are_told_and_nowhere_else(cluster):
    (node,) = cluster.datanodes
    allowed = {f"127.0.0.1:{cluster.port}", f"127.0.0.1:{cluster.http_port}"}
    assert {f"127.0.0.1:{cluster.port}"} <= listening_addresses(cluster.namenode.pid) <= allowed
    needed = {node.settings["dfs.datanode.address"], node.settings["dfs.datanode.ipc.address"]}
    assert needed <= listening_addresses(node.pid) <= needed | {node.settings["dfs.datanode.http.address"]}


def test_a_wildcard_address_means_loopback(make_cluster):
    cluster = make_cluster(0)
    port = free_port()
    node = cluster.add_datanode({"dfs.datanode.address": f"0.0.0.0:{port}"})
    assert f"127.0.0.1:{port}" in listening_addresses(node.pid)


def test_folders_replication_and_block_size_follow_the_settings(make_cluster):
    cluster = make_cluster(2, {"dfs.replication": 2, "dfs.blocksize": "2m"})
    cluster.fs("-put", "-", "/file", stdin=b"marker" * 100_000)
    assert cluster.fs("-stat", "%r %o", "/file").out == f"2 {2 << 20}\n"
    assert any(cluster.namenode.data_dir.iterdir())
    for node in cluster.datanodes:
        assert any(b"markermarker" in file.read_bytes() for file in node.data_dir.rglob("*") if file.is_file())


@pytest.mark.parametrize("daemon", ["namenode", "datanode"])
def test_hdfs_becomes_the_daemon_and_takes_options_and_folders(host, tmp_path, daemon):
    if daemon == "datanode":
        host.hdfs("--daemon", "start", "namenode")
    port = free_port()
    option = (
        f"fs.defaultFS=hdfs://127.0.0.1:{port}" if daemon == "namenode" else f"dfs.datanode.address=127.0.0.1:{port}"
    )
    env = host.env | {"HADOOP_LOG_DIR": str(tmp_path / "log"), "HADOOP_PID_DIR": str(tmp_path / "pid")}
    with subprocess.Popen([HOME / "bin/hdfs", daemon, "-D", option], env=env) as process:
        try:
            wait_until(lambda: f"127.0.0.1:{port}" in listening_addresses(process.pid), "the daemon's port")
            pid_file = tmp_path / f"pid/hadoop-{getpass.getuser()}-{daemon}.pid"
            assert int(wait_until(lambda: pid_file.exists() and pid_file.read_text(), "the pid file")) == process.pid
        finally:
            process.terminate()
    assert process.returncode == 0
    assert (tmp_path / f"log/hadoop-{getpass.getuser()}-{daemon}.log").read_text()


def test_format_is_allowed_first_and_never_erases_silently(make_cluster):
    cluster = make_cluster(1, start=False)
    cluster.hdfs("namenode", "-format")
    cluster.start()
    cluster.fs("-put", "-", "/kept", stdin="data")
    assert cluster.hdfs("namenode", "-format", "-force", check=False).status != 0, "it is running"
    cluster.stop()
    cluster.hdfs("namenode", "-format", check=False)
    assert cluster.hdfs("namenode", "-format", "-nonInteractive", check=False).status != 0
    assert cluster.start().fs("-cat", "/kept").out == "data"


def test_a_datanode_of_another_cluster_is_refused_and_keeps_its_data(cluster, tmp_path):
    cluster.fs("-put", "-", "/kept", stdin="data")
    cluster.stop()
    shutil.copytree(cluster.namenode.data_dir, tmp_path / "saved")
    cluster.hdfs("namenode", "-format", "-force")
    cluster.namenode.start()
    assert listed_names(cluster.fs("-ls", "/")) == []
    with pytest.raises(StartError, match=r"(?i)cluster"):
        cluster.datanodes[0].start()

    cluster.stop()
    shutil.rmtree(cluster.namenode.data_dir)
    (tmp_path / "saved").rename(cluster.namenode.data_dir)
    assert cluster.start().fs("-cat", "/kept").out == "data"


def test_a_folder_serves_one_daemon_at_a_time(cluster):
    cluster.fs("-put", "-", "/kept", stdin="data")
    taken = cluster.datanodes[0].data_dir
    with pytest.raises(StartError, match=str(taken)):
        cluster.add_datanode({"dfs.datanode.data.dir": taken})
    second = cluster.hdfs("namenode", f"-Dfs.defaultFS=hdfs://127.0.0.1:{free_port()}", check=False, timeout=20)
    assert second.status != 0 and str(cluster.namenode.data_dir) in second.err
    assert cluster.fs("-cat", "/kept").out == "data"


@pytest.mark.parametrize("key", ["fs.defaultFS", "dfs.datanode.address", "dfs.datanode.ipc.address"])
def test_a_port_in_use_is_named_with_its_key(host, key):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        host.configure({key: ("hdfs://" if key == "fs.defaultFS" else "") + f"127.0.0.1:{port}"})
        start = host.run("start-dfs.sh", check=False)
    assert start.status != 0
    assert str(port) in start.err and key in start.err


def test_the_start_script_is_harmless_to_repeat_and_the_stop_script_waits(host):
    host.run("start-dfs.sh")
    host.fs("-put", "-", "/kept", stdin="data")
    pids = [host.pid("namenode"), host.pid("datanode")]
    host.run("start-dfs.sh")
    assert [host.pid("namenode"), host.pid("datanode")] == pids
    assert "Live datanodes (1)" in host.hdfs("dfsadmin", "-report").out

    host.run("stop-dfs.sh")
    assert not is_listening(host.port)
    wait_until(lambda: all(map(has_exited, pids)), "the daemons' exits", 1)
    host.run("stop-dfs.sh")
    host.run("start-dfs.sh")
    assert host.fs("-cat", "/kept").out == "data"


def test_with_no_configuration_both_usual_ports_serve_the_shell_and_java(site):
    # A network of its own, so that the default ports are free and no real cluster is reached.
    private = ["unshare", "--net", "--map-root-user"]
    if site.run(*private, "true", check=False).status != 0:
        pytest.skip("this user may not make a network namespace")
    del site.env["HADOOP_CONF_DIR"]
    site.run("hadoop", "classpath", timeout=900)
    script = """
        ip link set lo up
        trap 'stop-dfs.sh >&2' EXIT
        start-dfs.sh >&2
        echo hello | hadoop fs -put - /file
        hadoop fs -cat hdfs://localhost:8020/file hdfs://localhost:9000/file
        hadoop org.apache.hadoop.fs.FsShell -cat /file
    """
    assert site.run(*private, "bash", "-ec", script).lines == ["hello"] * 3
