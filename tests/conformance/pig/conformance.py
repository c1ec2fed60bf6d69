#!/usr/bin/env python3
"""Checks a `pig` program against results recorded from Apache Pig. README.md has the case format."""

from __future__ import annotations

import argparse
import bz2
import difflib
import gzip
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
ENVIRONMENT = {"TZ": "UTC", "LC_ALL": "C.UTF-8"}
FLAGS = {"ordered", "ordered-bags", "approx"}
CLOSER = {"(": ")", "{": "}", "[": "]"}
DECIMAL = re.compile(r"\d+\.\d+(?:E-?\d+)?")
ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\r": "\\r"})


@dataclass
class Result:
    """What a script did. `rows` maps "stdout" and each "stored FOLDER" to its lines, escaped."""

    rows: dict[str, list[str]] = field(default_factory=dict)
    failure: str | None = None

    def text(self) -> str:
        lines = [] if self.failure is None else [f"--- fails {self.failure}"]
        for title, rows in self.rows.items():
            lines += [f"--- {title}", *(f"> {row}" if row else ">" for row in rows)]
        return "".join(f"{line}\n" for line in lines)


@dataclass
class Case:
    header: str
    name: str
    flags: set[str]
    arguments: list[str]
    script: str
    files: dict[str, str] = field(default_factory=dict)
    expected: Result = field(default_factory=Result)

    def text(self) -> str:
        files = "".join(f"--- file {name}\n{body}" for name, body in self.files.items())
        return f"=== {self.header}\n{self.script}{files}{self.expected.text()}"


class Crash(Exception):
    """The program hung or was killed, which no case accepts as a failure."""


def parse_case(text: str) -> Case:
    head, *sections = re.split(r"^--- ", text.rstrip("\n") + "\n", flags=re.MULTILINE)
    header, _, script = head.partition("\n")
    words, _, arguments = header.partition(" -- ")
    name, *flags = words.split()
    if not FLAGS.issuperset(flags):
        raise ValueError(f"unknown flag in: {header}")
    case = Case(header, name, set(flags), shlex.split(arguments), script)
    for section in sections:
        title, _, body = section.partition("\n")
        kind, _, rest = title.partition(" ")
        if kind == "file":
            case.files[rest] = body
        elif kind == "fails":
            case.expected.failure = rest
        else:
            case.expected.rows[title] = [line[2:] for line in body.split("\n")[:-1]]
    return case


def read_cases(path: Path) -> list[Case]:
    texts = re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return [parse_case(text) for text in texts[1:]]


def case_files(corpus: Path) -> list[Path]:
    return sorted((corpus / "cases").glob("*.txt"))


def split_rows(data: bytes) -> list[str]:
    text = data.decode("utf-8", "backslashreplace").translate(ESCAPES)
    return text.removesuffix("\n").split("\n") if text else []


def stored_rows(folder: Path) -> dict[str, list[str]]:
    """Joins the parts of every output folder, in name order and decompressed."""
    stored: dict[str, list[str]] = {}
    for part in sorted(folder.glob("out*/**/*")):
        if part.is_file() and part.name[0] not in "._":
            data, title = part.read_bytes(), f"stored {part.parent.relative_to(folder)}"
            if part.suffix in (".gz", ".bz2"):
                data = gzip.decompress(data) if part.suffix == ".gz" else bz2.decompress(data)
                title += f" as {part.suffix}"
            stored.setdefault(title, []).extend(split_rows(data))
    return stored


def lay_out(case: Case, corpus: Path, folder: Path) -> None:
    shutil.copytree(corpus / "data", folder / "data")
    for file, body in {"script.pig": case.script, **case.files}.items():
        (folder / file).write_text(body, encoding="utf-8")


def result_of(status: int, stdout: bytes, stored: dict[str, list[str]], error_code: int = -1) -> Result:
    if status == 0:
        return Result({"stdout": split_rows(stdout), **stored} if stdout else stored)
    return Result(stored, f"(exit {status}{f', ERROR {error_code}' if error_code > 0 else ''})")


def execute(pig: list[str], case: Case, corpus: Path, timeout_seconds: float) -> Result:
    """Runs the case in a fresh folder that holds the corpus's `data` and the case's own files."""
    with tempfile.TemporaryDirectory(prefix="pig-case-") as name:
        folder = Path(name)
        lay_out(case, corpus, folder)
        with subprocess.Popen(
            [*pig, "-x", "local", *case.arguments, "script.pig"],
            cwd=folder,
            env=os.environ | ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                stdout, _ = process.communicate(timeout=timeout_seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise Crash(f"no result after {timeout_seconds:g} s") from None
        if not 0 <= process.returncode < 126:
            raise Crash(f"ended with status {process.returncode}")
        try:
            stored = stored_rows(folder)
        except (OSError, EOFError, ValueError) as error:
            raise Crash(f"left an unreadable part: {error}") from None
    return result_of(process.returncode, stdout, stored)


class ApachePig:
    """Apache Pig in one JVM for many cases, which saves three seconds on each."""

    # A local job otherwise sleeps between looks at its progress.
    QUICK = (
        "-Dpig.jobcontrol.sleep=5",
        "-Dmapreduce.client.completion.pollinterval=5",
        "-Dmapreduce.task.io.sort.mb=4",
    )

    def __init__(self, scratch: Path) -> None:
        self.folder = scratch / "case"
        self.folder.mkdir()
        self.stdout = scratch / "stdout"
        jars = subprocess.check_output([ROOT / "scripts/libexec/sengi-jars", ROOT / "scripts/jars/pig.xml"], text=True)
        with (scratch / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [ROOT / "tests/peers/apache", "java", *self.QUICK, HERE / "PigBatch.java", self.stdout],
                cwd=self.folder,
                env=os.environ | ENVIRONMENT | {"CLASSPATH": jars.strip()},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def execute(self, case: Case, corpus: Path) -> Result:
        assert self.process.stdin and self.process.stdout
        for entry in self.folder.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        lay_out(case, corpus, self.folder)
        print("-x", "local", *case.arguments, "script.pig", sep="\t", file=self.process.stdin, flush=True)
        status, code = map(int, self.process.stdout.readline().split())
        return result_of(status, self.stdout.read_bytes(), stored_rows(self.folder), code)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def sort_nested(row: str, brackets: str) -> str:
    """Sorts the items between each pair of `brackets`. A row that does not balance stays as it is."""
    openers: list[str] = []
    levels = [[""]]
    for char in row:
        if char in CLOSER:
            openers.append(char)
            levels.append([""])
        elif openers and char == CLOSER[openers[-1]]:
            opener, items = openers.pop(), levels.pop()
            levels[-1][-1] += opener + ",".join(sorted(items) if opener in brackets else items) + char
        elif openers and char == ",":
            levels[-1].append("")
        else:
            levels[-1][-1] += char
    return row if openers else levels[0][0]


def normalise(result: Result, flags: set[str]) -> Result:
    """Removes what Pig leaves undefined. The fields of a DESCRIBE line keep their order."""

    def normalise_row(row: str) -> str:
        if re.match(r"[\w:]+: \{", row):
            return row
        if "approx" in flags:
            row = DECIMAL.sub(lambda number: repr(float(f"{float(number[0]):.10g}")), row)
        return sort_nested(row, "[" if "ordered-bags" in flags else "[{")

    rows = {title: [normalise_row(row) for row in lines] for title, lines in result.rows.items()}
    if "ordered" not in flags:
        rows = {title: sorted(lines) for title, lines in rows.items()}
    return Result(rows, None if result.failure is None else "")


def check(pig: list[str], case: Case, corpus: Path, timeout_seconds: float) -> str | None:
    """Returns what is wrong, or None if the case passes."""
    try:
        actual = execute(pig, case, corpus, timeout_seconds)
    except Crash as crash:
        return str(crash)
    wanted, got = (normalise(result, case.flags).text().split("\n") for result in (case.expected, actual))
    return "\n".join(difflib.unified_diff(wanted, got, "Apache Pig", "this program", lineterm="")) or None


def run(pig: list[str], corpus: Path, pattern: str, timeout_seconds: float) -> bool:
    cases = [case for path in case_files(corpus) for case in read_cases(path) if fnmatch(case.name, pattern)]
    passed = 0
    for case in cases:
        if problem := check(pig, case, corpus, timeout_seconds):
            print(f"FAIL {case.name}\n{problem}", flush=True)
        else:
            passed += 1
    print(f"{passed} of {len(cases)}")
    return 0 < passed == len(cases)


def record(apache: ApachePig, corpus: Path, pattern: str) -> None:
    for path in case_files(corpus):
        cases = read_cases(path)
        chosen = [case for case in cases if fnmatch(case.name, pattern)]
        for case in chosen:
            case.expected = apache.execute(case, corpus)
            print(case.name, case.expected.failure or "ok", flush=True)
        if chosen:
            path.write_text("\n".join(case.text() for case in cases), encoding="utf-8")


def main() -> int:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--only", default="*", metavar="GLOB", help="the cases to take, by name")
    common.add_argument("--corpus", type=Path, default=HERE, help="a folder with cases/ and data/")
    common.add_argument("--timeout", type=float, default=120, metavar="SECONDS", help="for each case")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", parents=[common], help="check a program").add_argument("bin_pig")
    commands.add_parser("record", parents=[common], help="rewrite the results from Apache Pig")
    options = parser.parse_args()
    if options.command == "record":
        with tempfile.TemporaryDirectory(prefix="pig-record-") as name, closing(ApachePig(Path(name))) as apache:
            record(apache, options.corpus, options.only)
        return 0
    program = shutil.which(options.bin_pig)
    if program is None:
        parser.error(f"cannot run {options.bin_pig}")
    return 0 if run([os.path.abspath(program)], options.corpus, options.only, options.timeout) else 1


if __name__ == "__main__":
    sys.exit(main())
