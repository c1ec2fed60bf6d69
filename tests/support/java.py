"""Compiles and runs Java programs on Apache's jars."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.commands import Argument, Outcome, run
from support.paths import APACHE, ROOT
from support.site import QUICK_JVM, Site

FETCH_TIMEOUT = 900


def server_jars() -> str:
    """All of Hadoop, with its test jars."""
    return run(APACHE, "classpath", timeout=FETCH_TIMEOUT).out.strip()


def client_jars(version: str) -> str:
    """What an application gets by depending on that version of hadoop-client."""
    pom = APACHE.with_name("client.xml")
    return run(ROOT / "scripts/libexec/sengi-jars", pom, version, timeout=FETCH_TIMEOUT).out.strip()


@dataclass(frozen=True)
class JavaProgram:
    class_path: str

    @staticmethod
    def compile(sources: Path, jars: str, classes: Path) -> "JavaProgram":
        quick = [f"-J{flag}" for flag in QUICK_JVM.split()]
        run("javac", *quick, "-proc:none", "-cp", jars, "-d", classes, *sorted(sources.glob("*.java")))
        return JavaProgram(f"{classes}:{jars}")

    def command(self, site: Site, *arguments: Argument) -> list[str]:
        return [
            "java",
            *QUICK_JVM.split(),
            *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.lang", "java.nio", "sun.nio.ch")),
            f"-Dlog4j.configuration={APACHE.with_name('log4j.properties').as_uri()}",
            *("-cp", f"{site.conf_dir}:{self.class_path}"),
            *map(str, arguments),
        ]

    def run(self, site: Site, *arguments: Argument, **options: Any) -> Outcome:
        """The arguments start with the main class. It runs in the site's folder, with the site's configuration."""
        return site.run(*self.command(site, *arguments), cwd=site.folder, **options)
