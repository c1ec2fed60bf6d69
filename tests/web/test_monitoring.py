"""Readiness, metrics, /jmx and the audit log."""

import json
import re

import pytest

from support.daemon import StartError
from support.waiting import wait_until
from support.web import Web, datanode_web_port


def audited(cluster):
    cluster.namenode.stop()
    lines = "".join(file.read_text() for file in cluster.namenode.log_dir.glob("*audit*")).splitlines()
    return [dict(field.split("=", 1) for field in line.split("audit: ", 1)[1].split("\t")) for line in lines]


def test_readiness_follows_the_cluster(make_cluster):
    cluster = make_cluster(0)
    web = Web(cluster.http_port)
    reply = web.send("GET", "/ready")
    assert (reply.status, reply.body) == (503, b"No DataNode can take new blocks\n")
    node = Web(datanode_web_port(cluster.add_datanode()))
    assert web.send("GET", "/ready").status == node.send("GET", "/ready").status == 200
    cluster.hdfs("dfsadmin", "-safemode", "enter")
    reply = web.send("GET", "/ready")
    assert reply.status == 503 and b"safe mode" in reply.body
    cluster.namenode.stop()
    wait_until(lambda: node.send("GET", "/ready").status == 503, "the DataNode to miss its NameNode")


def test_metrics_count_what_happened(cluster, web):
    web.write("/d/f", bytes(5000), replication=2)
    web.read("/d/f")
    web.call("PUT", "/d/f", "MKDIRS")
    wanted = {"files_and_directories": 3, "blocks": 1, "under_replicated_blocks": 1, "live_datanodes": 1, "ready": 1}
    wanted |= {'calls_total{method="create"}': 1, 'failed_calls_total{method="create"}': 0}
    wanted |= {'failed_calls_total{method="mkdirs"}': 1}
    metrics = web.metrics()
    assert {name: metrics[f"sengi_namenode_{name}"] for name in wanted} == wanted

    node = Web(datanode_web_port(cluster.datanodes[0]))
    wanted = {"written_bytes_total": 5000, "read_bytes_total": 5000, "replicas": 1, "block_writes_total": 1}
    metrics = node.metrics()
    assert {name: metrics[f"sengi_datanode_{name}"] for name in wanted} == wanted
    for daemon in (web, node):
        typed = re.findall(r"^# TYPE (\w+) (?:gauge|counter)$", daemon.send("GET", "/metrics").body.decode(), re.M)
        assert sorted(typed) == sorted({name.partition("{")[0] for name in daemon.metrics()})


def test_jmx_answers_the_usual_health_checks(cluster, web):
    def beans(query, daemon=web):
        return daemon.send("GET", f"/jmx?{query}").json["beans"]

    page = web.send("GET", "/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState").body.decode()
    assert '"NumLiveDataNodes" : 1,' in page and '"FSState" : "Operational"' in page
    (info,) = beans("qry=Hadoop:name=NameNodeInfo,service=NameNode")
    (node,) = json.loads(info["LiveNodes"]).values()
    port = datanode_web_port(cluster.datanodes[0])
    assert (info["Safemode"], info["DeadNodes"], node["infoAddr"]) == ("", "{}", f"127.0.0.1:{port}")
    (status,) = beans("get=Hadoop:service=NameNode,name=NameNodeStatus::State")
    assert status["State"] == "active" and "NNRole" not in status
    assert [len(beans(query)) for query in ["", "qry=Hadoop:*", "qry=*:name=FSName*,*", "qry=java.lang:*"]] == [
        4,
        4,
        2,
        0,
    ]
    assert beans("qry=Hadoop:service=DataNode,name=FSDatasetState*", Web(port))[0]["Capacity"] == info["Total"] > 0


def test_the_audit_log_has_changes_and_refusals(cluster, web):
    web.write("/a\tb\nallowed=true", b"data", user="hdfs", permission=600)
    web.call("PUT", "/a\tb\nallowed=true", "RENAME", user="hdfs", destination="/f")
    web.read("/f")
    web.call("GET", "/f", "OPEN", user="eve")
    entries = [[entry[key] for key in ("allowed", "ugi", "cmd", "src", "dst")] for entry in audited(cluster)]
    escaped = entries[0][3]
    assert re.fullmatch(r"/a\\\w+b\\\w+allowed=true", escaped)
    assert entries == [
        ["true", "hdfs (auth:SIMPLE)", "create", escaped, "null"],
        ["true", "hdfs (auth:SIMPLE)", "rename", escaped, "/f"],
        ["false", "eve (auth:SIMPLE)", "open", "/f", "null"],
    ]


@pytest.mark.parametrize(("level", "commands"), [("all", ["mkdirs", "listStatus"]), ("off", [])])
def test_the_audit_log_can_have_all_or_nothing(make_cluster, level, commands):
    cluster = make_cluster(0, {"sengi.namenode.audit": level})
    web = Web(cluster.http_port)
    web.call("PUT", "/d", "MKDIRS")
    web.names("/d")
    assert [entry["cmd"] for entry in audited(cluster)] == commands


def test_an_unknown_audit_level_stops_the_start(make_cluster):
    with pytest.raises(StartError, match="off, changes or all"):
        make_cluster(0, {"sengi.namenode.audit": "yes"})
