"""Apache's MapReduce and YARN, through Sengi's launchers."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from support.paths import EXAMPLES, HOME
from support.processes import has_exited, listening_addresses
from support.single_host import free_addresses
from support.site import listed_names, write_site_file
from support.tutorials import copy_tutorials, play
from support.waiting import wait_until

JOINED = ["10\t42\t\tResearch", "20\t7\t\tLegal", "30\t118\t\tShipping", "Dept_ID\tHead_count\t\tDept_Name"]
# As tutorials spell it.
EXAMPLES_JAR = HOME / "share/hadoop/mapreduce/hadoop-mapreduce-examples-3.3.6.jar"


@pytest.fixture
def folder(host, tmp_path):
    folder = copy_tutorials(tmp_path)
    host.run(EXAMPLES / "mapreduce-join/build.sh", cwd=folder, timeout=900)
    return folder


def counter(job, name):
    return int(re.search(rf"^\t\t{name}=(\d+)$", job.err, re.MULTILINE)[1])


def is_loopback(address):
    return address.startswith(("127.0.0.1:", "[::ffff:127.0.0.1]:"))


def test_the_join_tutorial_runs_on_yarn(host, folder):
    steps = play(host, folder, "mapreduce-join")
    daemons = {name: host.pid(name.lower()) for name in ("NameNode", "DataNode", "ResourceManager", "NodeManager")}
    assert {f"{pid} {name}" for name, pid in daemons.items()} <= set(steps["jps"].lines)
    assert listed_names(steps["hdfs dfs -ls"]) == ["DeptName.txt", "DeptStrength.txt"]
    job = steps["$HADOOP_HOME/bin/hadoop jar"]
    assert "Submitted application" in job.err
    assert (counter(job, "JOINED"), counter(job, "Reduce input records")) == (4, 8)
    assert steps["hdfs dfs -cat"].out == "".join(f"{row}\n" for row in JOINED)

    for pid in daemons.values():
        assert listening_addresses(pid) and all(map(is_loopback, listening_addresses(pid)))
    assert "Starting" not in host.run("start-yarn.sh").out
    assert host.pid("resourcemanager") == daemons["ResourceManager"]
    host.run("stop-yarn.sh")
    wait_until(lambda: has_exited(daemons["ResourceManager"]) and has_exited(daemons["NodeManager"]), "exits", 1)


@pytest.mark.parametrize("options", [[], ["-mapside"]])
def test_without_yarn_a_join_runs_in_the_client(host, folder, options):
    host.run("start-dfs.sh")
    host.fs("-put", "DeptStrength.txt", "DeptName.txt", "/", cwd=folder)
    host.fs("-appendToFile", "-", "/DeptStrength.txt", stdin="40\t1\r\n")
    job = host.run(
        "hadoop", "jar", "MapReduceJoin.jar", *options, "/DeptStrength.txt", "/DeptName.txt", "/out", cwd=folder
    )
    assert "job_local" in job.err
    assert (counter(job, "JOINED"), counter(job, "WITHOUT_PARTNER")) == (4, 1)
    assert ("Reduce input records" in job.err) == (not options)
    assert sorted(host.fs("-cat", "/out/part-*").lines) == JOINED


def test_streaming_and_distcp(cluster):
    cluster.fs("-put", "-", "/in", stdin="b\na\nb\n")
    cluster.run("mapred", "streaming", "-input", "/in", "-output", "/out", "-mapper", "cat", "-reducer", "uniq -c")
    cluster.run("hadoop", "distcp", "-p", "/out", "/copy")
    assert cluster.fs("-cat", "/copy/part-00000").out.split() == ["1", "a", "2", "b"]


def test_java_programs_get_sengis_defaults_beneath_the_users_settings(site):
    def setting(key):
        return site.run("hadoop", "org.apache.hadoop.hdfs.tools.GetConf", "-confKey", key).out.strip()

    assert setting("fs.defaultFS") == "hdfs://localhost:8020"
    site.configure({"fs.default.name": "hdfs://127.0.0.1:1", "hadoop.tmp.dir": "/a&b"})
    assert (setting("fs.defaultFS"), setting("hadoop.tmp.dir")) == ("hdfs://127.0.0.1:1", "/a&b")


@pytest.mark.parametrize("command", ["hadoop jar a.jar", "hadoop classpath", "mapred streaming", "start-yarn.sh"])
def test_without_java_a_command_says_what_to_install(site, tmp_path, command):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("bash", "dirname", "readlink", "realpath"):
        (tools / name).symlink_to(shutil.which(name))
    no_java = {"PATH": f"{HOME}/bin:{HOME}/sbin:{tools}", "JAVA_HOME": ""}
    outcome = site.run(*command.split(), env=no_java, check=False)
    assert outcome.status == 1
    assert "Java is not installed" in outcome.err and "apt-get install" in outcome.err


@pytest.mark.parametrize(
    "key",
    [
        "yarn.resourcemanager.webapp.address",
        pytest.param("yarn.resourcemanager.scheduler.address", marks=pytest.mark.interop),
    ],
)
def test_a_port_in_use_fails_the_start_of_yarn_and_leaves_nothing_running(host, key):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        write_site_file(host.conf_dir / "yarn-site.xml", host.yarn_settings | {key: f"127.0.0.1:{port}"})
        start = host.run("start-yarn.sh", check=False)
    assert start.status == 1
    assert f":{port}" in start.err
    for daemon in ("resourcemanager", "nodemanager"):
        assert host.run("yarn", "--daemon", "status", daemon, check=False).status == 3


def job_masters_addresses(host):
    found = host.run("pgrep", "-f", f"^[^ ]*java .*{host.folder}.*MRAppMaster", check=False).lines
    return {address for pid in found for address in listening_addresses(int(pid))}


@pytest.mark.interop
def test_terasort_on_yarn(host, tmp_path):
    host.run("start-dfs.sh")
    host.run("start-yarn.sh", timeout=900)
    assert "RUNNING" in host.run("yarn", "node", "-list").out

    generate = [HOME / "bin/yarn", "jar", EXAMPLES_JAR, "teragen", "500000", "/generated"]
    with Path(tmp_path / "log").open("w") as log, subprocess.Popen(generate, env=host.env, stderr=log) as job:
        # A job master has a port for clients, one for tasks and a web page.
        wait_until(lambda: len(job_masters_addresses(host)) >= 3, "the job master's ports", 200)
        assert all(map(is_loopback, job_masters_addresses(host)))
    assert job.returncode == 0
    checksum = int(re.search(r"CHECKSUM=(\d+)", (tmp_path / "log").read_text())[1])

    sort = host.run("hadoop", "jar", EXAMPLES_JAR, "terasort", "-Dmapreduce.job.reduces=2", "/generated", "/sorted")
    assert counter(sort, "Reduce output records") == 500_000
    host.run("hadoop", "jar", EXAMPLES_JAR, "teravalidate", "/sorted", "/report")
    # Rows out of order would add lines that start with "error".
    (report,) = host.fs("-cat", "/report/part-*").lines
    name, value = report.split()
    assert name == "checksum" and int(value, 16) == checksum


@pytest.mark.interop
def test_the_history_server_remembers_a_finished_job(host):
    addresses = free_addresses(
        [f"mapreduce.jobhistory.{key}" for key in ("address", "admin.address", "webapp.address")]
    )
    write_site_file(host.conf_dir / "mapred-site.xml", host.mapred_settings | addresses)
    host.run("start-dfs.sh")
    host.run("start-yarn.sh", timeout=900)
    host.run("mapred", "--daemon", "start", "historyserver")
    wait_until(lambda: listening_addresses(host.pid("historyserver")) == set(addresses.values()), "its ports", 100)
    job = re.search(r"job_\d+_\d+", host.run("hadoop", "jar", EXAMPLES_JAR, "teragen", "10", "/rows").err)[0]
    wait_until(lambda: "FINISHED" in host.run("yarn", "app", "-list", "-appStates", "FINISHED").lines[-1], "its end")
    assert "Map output records=10" in host.run("mapred", "job", "-status", job).out


@pytest.mark.interop
def test_one_flag_hands_a_script_to_apache_pig_on_yarn(host, tmp_path):
    host.run("start-dfs.sh")
    host.run("start-yarn.sh", timeout=900)
    host.fs("-put", "-", "/in", stdin="a\nb\na\n")
    script = "w = LOAD '/in'; c = FOREACH (GROUP w BY $0) GENERATE group, COUNT(w); STORE c INTO '/out';"
    host.pig("-apache", "-e", script, cwd=tmp_path, timeout=900)
    assert host.fs("-cat", "/out/part-*").lines == ["a\t2", "b\t1"]
    assert "SUCCEEDED" in host.run("yarn", "application", "-list", "-appStates", "FINISHED").out
