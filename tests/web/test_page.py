"""The built-in page, in Chromium."""

import http.server
import threading
from functools import partial

import pytest

from support.chromium import chromium
from support.waiting import wait_until
from support.web import Web, target

pytestmark = pytest.mark.interop
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("chromium")) as started:
        yield started


def test_health_charts_and_blocks_at_risk(make_cluster, browser):
    cluster = make_cluster(1, {"dfs.heartbeat.interval": "200ms", "dfs.namenode.heartbeat.recheck-interval": 200})
    web = Web(cluster.http_port)
    web.write(f"/{MARKUP}", b"data")
    browser.log()
    browser.open(web.origin)
    browser.wait_for("#health", "Healthy")
    browser.wait_for("#datanodes td", f"localhost:{cluster.datanodes[0].port}")
    wait_until(lambda: len(browser.texts("figure polyline")) == 4, "the charts")
    assert browser.log() == []
    loaded = browser.evaluate("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert loaded and all(url.startswith(web.origin + "/") for url in loaded)
    cluster.datanodes[0].kill()
    browser.wait_for("#health", "Blocks are missing")
    browser.wait_for("#missing-files a", f"/{MARKUP}")


def test_upload_download_and_delete(web, browser, tmp_path):
    web.call("PUT", f"/{MARKUP}", "MKDIRS")
    file = tmp_path / "a+b %41=é#.html"
    file.write_text("<script>alert(1)</script>")
    browser.open(web.origin)
    browser.wait_for("#entries a", MARKUP)
    browser.click("#entries a")
    browser.wait_for("#crumbs", MARKUP)
    browser.type("#chosen-files", str(file))
    browser.wait_for("#notice", "Uploaded 1 of 1")
    assert web.names(f"/{MARKUP}") == [file.name]

    browser.click("#entries td:last-child a")
    wait_until((browser.downloads / file.name).exists, "the download")
    assert (browser.downloads / file.name).read_text() == file.read_text()
    browser.click("#entries a")
    browser.wait_for("#preview pre", file.read_text())
    assert browser.texts("main img, main script") == []

    browser.click("#entries button")
    assert "to the trash" in browser.accept_dialog()
    browser.wait_for("#notice", "Moved")
    trash = web.call("GET", "/", "GETTRASHROOT").json["Path"]
    assert web.names(f"/{MARKUP}") == []
    assert web.read(f"{trash}/Current/{MARKUP}/{file.name}") == file.read_bytes()


def test_csv_as_people_save_it(web, browser):
    rows = [["name", "note"], ["José", 'a "b", c;\nd'], [MARKUP, ""]]
    commas = f'name,note\nJosé,"a ""b"", c;\nd"\n{MARKUP},'
    semicolons = f'name;note\r\nJosé;"a ""b"", c;\nd"\r\n\r\n{MARKUP};\r\n'
    tabs = semicolons.replace("e;n", "e\tn").replace("é;", "é\t").replace(">;", ">\t")
    files = [commas.encode(), semicolons.encode("utf-8-sig"), semicolons.encode("cp1252"), tabs.encode("utf-16")]
    for number, contents in enumerate(files):
        web.write(f"/{number}.csv", contents)
        browser.open(f"{web.origin}/#/{number}.csv")
        browser.wait_for("#entries", f"{number}.csv")
        browser.wait_for("#preview td", "name")
        assert browser.texts("#preview td") == [cell for row in rows for cell in row]


def test_another_sites_page_can_neither_read_nor_change(web, browser, tmp_path):
    web.write("/f.js", b"window.stolen = true")
    (tmp_path / "index.html").write_text("<!doctype html><body>")
    script = """
        const [read, change] = arguments;
        const script = document.body.appendChild(document.createElement("script"));
        const included = new Promise((done) => Object.assign(script, {onload: done, onerror: done, src: read}));
        const text = fetch(read).then((reply) => reply.text(), () => null);
        const posted = fetch(change, {method: "POST", mode: "no-cors", referrerPolicy: "no-referrer"}).catch(() => 0);
        return Promise.all([text, included, posted]).then(([got]) => [got, window.stolen ?? null]);
    """
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        browser.open(f"http://127.0.0.1:{other.server_port}/")
        urls = [web.origin + target("/f.js", "OPEN"), web.origin + target("/f.js", "TRUNCATE", newlength=0)]
        assert browser.evaluate(script, *urls) == [None, None]
        other.shutdown()
    assert web.read("/f.js") == b"window.stolen = true"
