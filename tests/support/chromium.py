"""Debian's Chromium, driven through the WebDriver protocol. It can resolve no name, so it stays on loopback."""

import base64
import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from support.ports import free_port
from support.waiting import wait_until
from support.web import Web

FLAGS = [
    "--headless",
    "--no-sandbox",  # Its sandbox does not start for root.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1200,1000",
]


class Chromium:
    def __init__(self, driver: Web, downloads: Path) -> None:
        self._driver = driver
        self._session = "/session"
        self.downloads = downloads
        options = {"args": FLAGS, "prefs": {"download.default_directory": str(downloads)}}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self._session += "/" + self._command("POST", "", capabilities={"alwaysMatch": wanted})["sessionId"]

    def _command(self, method: str, path: str, **fields: object) -> Any:
        reply = self._driver.send(
            method, self._session + path, json.dumps(fields).encode() if method == "POST" else b""
        )
        if reply.status != 200:
            raise RuntimeError(reply.json["value"]["message"])
        return reply.json["value"]

    def _element(self, selector: str) -> str:
        found = self._command("POST", "/element", using="css selector", value=selector)
        return f"/element/{next(iter(found.values()))}"

    def open(self, url: str) -> None:
        self._command("POST", "/url", url=url)

    def evaluate(self, script: str, *arguments: object) -> Any:
        """What the script returns, once any promise is settled."""
        return self._command("POST", "/execute/sync", script=script, args=arguments)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return list(self.evaluate(script, selector))

    def wait_for(self, selector: str, text: str) -> None:
        wait_until(lambda: any(text in found for found in self.texts(selector)), f"{selector} to show {text!r}", 60)

    def click(self, selector: str) -> None:
        self._command("POST", self._element(selector) + "/click")

    def type(self, selector: str, text: str) -> None:
        self._command("POST", self._element(selector) + "/value", text=text)

    def accept_dialog(self) -> str:
        def words() -> str | None:
            with suppress(RuntimeError):
                return str(self._command("GET", "/alert/text"))
            return None

        shown = wait_until(words, "a dialog")
        self._command("POST", "/alert/accept")
        return shown

    def log(self) -> list[str]:
        """The console's lines since the last call."""
        return [entry["message"] for entry in self._command("POST", "/se/log", type="browser")]

    def screenshot(self) -> bytes:
        return base64.b64decode(self._command("GET", "/screenshot"))


@contextmanager
def chromium(folder: Path) -> Iterator[Chromium]:
    driver = Web(free_port())

    def answers() -> bool:
        with suppress(OSError):
            return driver.send("GET", "/status").status == 200
        return False

    command = ["chromedriver", "--silent", f"--port={driver.port}"]
    with subprocess.Popen(command, env={**os.environ, "HOME": str(folder)}, start_new_session=True) as process:
        try:
            wait_until(answers, "chromedriver to start")
            yield Chromium(driver, folder / "downloads")
        finally:
            os.killpg(process.pid, signal.SIGKILL)
