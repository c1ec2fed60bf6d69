#!/usr/bin/env python3
"""Plays WebHDFS transcripts against the dfs.namenode.http-address in HADOOP_CONF_DIR's hdfs-site.xml."""

import getpass
import http.client
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import transcript

FOLDER = "/web"
CLOCK_KEYS = {"accessTime", "modificationTime"}
CLUSTER_KEYS = {"fileId", "capacity", "used", "remaining", "hosts", "names", "topologyPaths"}
RECENT_MILLIS = 1_735_689_600_000  # 2025. Transcripts set earlier times, which must then match.


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes


def describe_url(url: str) -> str:
    """Keeps what a client relies on. Which host and port serve the data is the server's choice."""
    parts = urlsplit(url)
    operation = "".join(f"?op={name.upper()}" for name in parse_qs(parts.query).get("op", []))
    return f"{parts.scheme}://HOST{unquote(parts.path)}{operation}"


def mask(key: str, value: Any) -> Any:
    """Replaces a value that differs between runs with the name of its type."""
    if key in CLUSTER_KEYS or (key in CLOCK_KEYS and isinstance(value, int) and value > RECENT_MILLIS):
        return f"<{type(value).__name__}>"
    if key == "Location":
        return describe_url(value)
    return value.split("\n")[0] if key == "message" else value


def describe(reply: Reply) -> list[str]:
    location = reply.headers["Location"]
    lines = [f"< {reply.status}" + (f" {describe_url(location)}" if location else "")]
    if not reply.body or reply.status == http.HTTPStatus.TEMPORARY_REDIRECT:
        return lines
    kind = reply.headers.get_content_type()
    if kind != "application/json":
        return [*lines, f"> {kind} {json.dumps(reply.body.decode(errors='replace'), ensure_ascii=False)}"]
    try:
        document = json.loads(reply.body, object_hook=lambda fields: {k: mask(k, v) for k, v in fields.items()})
    except ValueError:
        return [*lines, f"! not JSON: {reply.body!r}"]
    return [*lines, f"> {json.dumps(document, sort_keys=True, ensure_ascii=False)}"]


class WebHdfs:
    """Sends `METHOD /path?query [body]` as the ordinary user `tester`, unless the query names another."""

    def __init__(self, address: str) -> None:
        self.origin = f"http://{address}"
        self.admin = getpass.getuser()
        self.placeholders: Mapping[str, str] = {"$ADMIN": rf"\b{re.escape(self.admin)}\b"}

    def send(self, method: str, url: str, body: bytes = b"") -> Reply:
        parts = urlsplit(url)
        if parts.hostname not in (urlsplit(self.origin).hostname, "127.0.0.1", "localhost"):
            raise ConnectionError(f"not following a redirect to {parts.netloc}")
        connection = http.client.HTTPConnection(parts.netloc, timeout=20)
        try:
            headers = {"Content-Type": "application/octet-stream"} if body else {}
            connection.request(method, f"{parts.path}?{parts.query}", body or None, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def run(self, command: str) -> list[str]:
        method, target, *data = command.replace("$ADMIN", self.admin).split(" ", 2)
        user = "" if "user.name=" in target else "&user.name=tester"
        try:
            replies = [self.send(method, f"{self.origin}/webhdfs/v1{target}{user}")]
            if replies[0].status == http.HTTPStatus.TEMPORARY_REDIRECT:
                body = json.loads(data[0]).encode() if data else b""
                replies.append(self.send(method, replies[0].headers.get("Location", ""), body))
        except (OSError, http.client.HTTPException) as error:
            return [f"! {error!r}"]
        # A server may refuse before or after its redirect: clients handle both.
        shown = replies[-1:] if replies[-1].status >= http.HTTPStatus.BAD_REQUEST else replies
        return [line for reply in shown for line in describe(reply)]

    def as_admin(self, method: str, query: str, status: int = 200) -> None:
        lines = self.run(f"{method} {FOLDER}?{query}&user.name=$ADMIN")
        if lines[0] != f"< {status}":
            raise RuntimeError(f"set-up wanted {status} from {method} {FOLDER}?{query}: {' '.join(lines)}")

    def reset(self, path: Path) -> None:
        self.as_admin("DELETE", "op=DELETE&recursive=true")
        self.as_admin("PUT", "op=MKDIRS")
        self.as_admin("PUT", "op=SETOWNER&owner=tester&group=staff")


@contextmanager
def open_webhdfs(address: str) -> Iterator[WebHdfs]:
    """Owns FOLDER for the length of the run. One that exists is somebody's data, so the run stops."""
    server = WebHdfs(address)
    server.as_admin("GET", "op=GETFILESTATUS", status=404)
    try:
        yield server
    finally:
        server.as_admin("DELETE", "op=DELETE&recursive=true")


def configured_address() -> str:
    site = Path(os.environ.get("HADOOP_CONF_DIR", "."), "hdfs-site.xml")
    value = "property[name='dfs.namenode.http-address']/value"
    return (site.exists() and ElementTree.parse(site).findtext(value)) or "127.0.0.1:9870"


if __name__ == "__main__":
    options = transcript.parse_options(__doc__, Path(__file__).parent)
    try:
        with open_webhdfs(configured_address()) as subject:
            sys.exit(transcript.main(subject, options))
    except RuntimeError as error:
        sys.exit(str(error))
