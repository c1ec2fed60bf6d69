"""Who may call the web ports, and what a browser is allowed to do with the answers."""

import getpass
import json
import os
import ssl
import subprocess
import urllib.request

import pytest

from support.daemon import StartError
from support.ports import free_port
from support.processes import listening_addresses
from support.waiting import wait_until
from support.web import Web, datanode_web_port, target

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can call as another local user")


@pytest.fixture(params=["namenode", "datanode"])
def either(request, cluster):
    return Web(cluster.http_port if request.param == "namenode" else datanode_web_port(cluster.datanodes[0]))


def as_nobody(web, method, path):
    command = ["curl", "-sL", "--noproxy", "*", "-X", method, web.origin + path]
    return json.loads(subprocess.run(command, user="nobody", cwd="/", capture_output=True, check=True).stdout)


@needs_root
def test_another_local_user_is_only_itself(either):
    either.send("PUT", target("/secret", "CREATE", data=True, permission=600), b"data")
    owner = getpass.getuser()
    assert as_nobody(either, "GET", target("/", "GETHOMEDIRECTORY")) == {"Path": "/user/nobody"}
    for names, words in [
        ({}, "Permission denied: user=nobody"),
        ({"user": owner}, "may not call as"),
        ({"user": "hdfs"}, "may not call as"),
        ({"USER.NAME": owner}, "may not call as"),
        ({"doas": owner}, "not allowed to impersonate"),
        ({"user": owner, "doas": "nobody"}, "may not call as"),
    ]:
        for method, op in [("GET", "OPEN"), ("DELETE", "DELETE"), ("POST", "APPEND")]:
            assert words in as_nobody(either, method, target("/secret", op, **names))["RemoteException"]["message"]
    assert either.read("/secret") == b"data"


@pytest.mark.parametrize("user", [None, "hdfs"])
def test_a_caller_who_closed_before_being_looked_up_is_nobody_at_all(cluster, web, user):
    cluster.namenode.pause()
    with web.connect() as caller:
        caller.sendall(f"PUT {target('/planted', 'MKDIRS', user)} HTTP/1.1\r\n\r\n".encode())
        caller.shutdown(1)
        cluster.namenode.resume()
        assert b"its socket is not open" in caller.makefile("rb").read()
    assert web.names("/") == []


def test_impersonation_needs_a_proxy_user_setting(make_cluster):
    settings = {"hadoop.proxyuser.hue.hosts": "*", "hadoop.proxyuser.hue.users": "ann,bo"}
    settings |= {"hadoop.proxyuser.far.hosts": "192.0.2.1", "hadoop.proxyuser.far.users": "*"}
    web = Web(make_cluster(0, settings).http_port)
    assert web.call("GET", "/", "GETHOMEDIRECTORY", user="hue", doas="bo").json == {"Path": "/user/bo"}
    for user, other in [("hue", "hdfs"), ("far", "bo"), ("ann", "bo")]:
        assert "not allowed to impersonate" in web.call("GET", "/", "GETHOMEDIRECTORY", user=user, doas=other).message


def test_other_sites_can_neither_read_nor_change(either):
    either.send("PUT", target("/f", "CREATE", data=True), b"data")
    for headers in [
        {"Host": "rebound.example"},
        {"Host": f"localhost.rebound.example:{either.port}"},
        {"Host": "127.0.0.1:1@other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Referer": f"http://other.example/127.0.0.1:{either.port}/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]:
        for method, path in [
            ("GET", target("/f", "OPEN")),
            ("POST", target("/f", "TRUNCATE", newlength=0)),
            ("OPTIONS", target("/f", "DELETE")),
            ("GET", "/metrics"),
        ]:
            reply = either.send(method, path, headers=headers)
            assert reply.status == 403, (headers, path)
            assert not [name for name in reply.headers if name.lower().startswith("access-control")]
    own = {"Origin": either.origin, "Referer": either.origin + "/", "Sec-Fetch-Site": "same-origin"}
    assert either.send("GET", target("/f", "OPEN", data=True), headers=own).body == b"data"


def test_a_further_host_name_can_be_allowed(make_cluster):
    web = Web(make_cluster(0, {"sengi.web.allowed.hosts": "Files.example"}).http_port)
    assert web.send("GET", "/", headers={"Host": "files.example:80"}).status == 200
    assert "sengi.web.allowed.hosts" in web.send("GET", "/", headers={"Host": "other.example"}).message


def test_get_changes_nothing(web):
    web.write("/f", b"data")
    for op in ["DELETE", "CREATE", "APPEND", "TRUNCATE", "RENAME", "MKDIRS", "SETPERMISSION", "SETOWNER"]:
        assert "is not a valid GET operation" in web.call("GET", "/f", op).message


def test_a_download_is_never_rendered_and_its_name_forges_no_header(web):
    name = '/x"\r\nSet-Cookie=a.html'
    created = web.call("PUT", name, "CREATE", b"<script>alert(1)</script>", extra="\r\nSet-Cookie: b")
    reply = web.call("GET", name, "OPEN")
    assert created.headers["Location"].endswith("/x%22%0D%0ASet-Cookie%3Da.html")
    assert reply.headers["Content-Disposition"] == "attachment; filename*=UTF-8''x%22%0D%0ASet-Cookie%3Da.html"
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_the_page_may_load_only_its_own_files(web):
    policy = web.send("GET", "/", headers={"Sec-Fetch-Site": "cross-site"}).headers["Content-Security-Policy"]
    rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
    assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
    assert set(rules.values()) == {"'none'", "'self'", "'script'"}


def test_a_wildcard_means_loopback_and_a_port_in_use_is_named(make_cluster):
    port = free_port()
    first = make_cluster(0, {"dfs.namenode.http-address": f"0.0.0.0:{port}"})
    assert f"127.0.0.1:{port}" in listening_addresses(first.namenode.pid)
    with pytest.raises(StartError, match=rf"Port {port} .* dfs\.namenode\.http-address"):
        make_cluster(0, {"dfs.namenode.http-address": f"127.0.0.1:{port}"})
    with pytest.raises(StartError, match=rf"Port {port} .* dfs\.datanode\.http\.address"):
        first.add_datanode({"dfs.datanode.http.address": f"127.0.0.1:{port}"})


def test_https(make_cluster, site, tmp_path):
    certificate, key, port = tmp_path / "certificate.pem", tmp_path / "key.pem", free_port()
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    site.run("openssl", *request.split(), "-out", certificate, "-keyout", key)
    settings = {"dfs.http.policy": "HTTPS_ONLY", "dfs.namenode.https-address": f"127.0.0.1:{port}"}
    settings |= {"dfs.datanode.https.address": "127.0.0.1:0"}
    with pytest.raises(StartError, match=r"sengi\.web\.tls\.certificate\.file"):
        make_cluster(0, settings)
    cluster = make_cluster(1, settings | {"sengi.web.tls.certificate.file": certificate, "sengi.web.tls.key.file": key})
    assert f"127.0.0.1:{cluster.http_port}" not in listening_addresses(cluster.namenode.pid)

    data, origin = os.urandom(9_000_000), f"https://127.0.0.1:{port}"
    (tmp_path / "f").write_bytes(data)
    site.run(
        "curl",
        "-sSfL",
        "--noproxy",
        "*",
        "--cacert",
        certificate,
        "-T",
        tmp_path / "f",
        origin + target("/f", "CREATE"),
    )
    trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
    with urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting).open(
        origin + target("/f", "OPEN")
    ) as reply:
        assert reply.read() == data


def test_a_stop_is_prompt_and_clean_amid_transfers(cluster, web):
    with web.connect() as uploader:
        uploader.sendall(f"PUT {target('/f', 'CREATE', data=True)} HTTP/1.1\r\nContent-Length: 9\r\n\r\npart".encode())
        wait_until(lambda: web.metrics()["sengi_namenode_open_files"] == 1, "the upload to begin")
        cluster.namenode.process.terminate()
        assert cluster.namenode.wait_exit(timeout=5) == 0
