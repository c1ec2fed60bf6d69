"""tidy.py BUILD_FOLDER SOURCE...: runs clang-tidy on the sources, many to a translation unit.

Nearly all of clang-tidy's time goes on library headers, so files that are compiled alike are first checked together.
That pass can only acquit. A group that fails, perhaps just because two files' private names clash, is split and
checked again, and only a file that fails alone is reported.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GROUP_SIZE = 24


@dataclass(frozen=True)
class Source:
    path: Path
    includes: list[str]
    words: set[str]
    renamed: set[str]  # Its private names that a macro can make unique.
    claimed: set[str]  # The others, which no file in its group may use.
    has_macros: bool

    def fits(self, group: list["Source"]) -> bool:
        return len(group) < GROUP_SIZE and not any(
            self.has_macros or other.has_macros or self.claimed & other.words or other.claimed & self.words
            for other in group
        )


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"//.*", "", text)))


def private_names(text: str) -> set[str]:
    """What the unnamed namespaces declare. clang-format starts each such declaration in the first column."""
    names = set()
    for body in re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.MULTILINE | re.DOTALL):
        for line in re.findall(r"^[\w\[].*", body, re.MULTILINE):
            bare = re.sub(r"\[\[.*?\]\]|<[^=]*?>+(?=[ &*]|$)| final\b", "", line)
            if (name := re.match(r"[^({=]*? (\w+) ?(?:[({\[=;]|: )", bare)) and not line.startswith("using namespace"):
                names.add(name[1])
    return names - {"operator"}


def read_source(path: Path, header_words: set[str]) -> Source:
    text = path.read_text()
    private = private_names(text)
    claimed = private & (header_words | set(re.findall(r"(?:\.|->|::)(\w+)", text)))
    claimed |= set(re.findall(r"^int (main)\(", text, re.MULTILINE))
    includes = re.findall(r"^#include .*", text, re.MULTILINE)
    has_macros = re.search(r"^#(if|define)", text, re.MULTILINE) is not None
    return Source(path, includes, words_of(text), private - claimed, claimed, has_macros)


def joined(group: list[Source]) -> str:
    # The headers come first, out of the macros' reach.
    lines = list(dict.fromkeys(line for source in group for line in source.includes))
    for number, source in enumerate(group):
        lines += [f"#define {name} {name}_{number}" for name in source.renamed]
        lines += [f'#include "{source.path}"', *(f"#undef {name}" for name in source.renamed)]
    return "\n".join(lines) + "\n"


def flags_of(command: str) -> tuple[str, ...]:
    """The precompiled header is read as text: that is hardly slower here, and it need not be built."""
    bare = re.sub(r"-Xclang -include-pch -Xclang \S+| -[oc] \S+", "", command)
    return tuple(shlex.split(bare)[1:])


def findings(flags: tuple[str, ...], group: list[Source]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as unit:
        unit.write(joined(group))
        unit.flush()
        file = unit.name if len(group) > 1 else str(group[0].path)
        command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", file, "--", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return ""
    if len(group) == 1:
        return done.stdout or done.stderr or f"clang-tidy failed on {file}\n"
    blamed = [source for source in group if re.search(rf"{re.escape(str(source.path))}:.*error:", done.stdout)]
    rest = [source for source in group if source not in blamed]
    parts = [blamed, rest] if blamed and rest else [group[: len(group) // 2], group[len(group) // 2 :]]
    return "".join(findings(flags, part) for part in parts)


def main(build: str, *files: str) -> int:
    database = json.loads(Path(build, "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in database}
    header_words: dict[Path, set[str]] = {}
    groups: dict[tuple[str, tuple[str, ...]], list[list[Source]]] = defaultdict(list)
    for file in files:
        path = ROOT / file
        if path not in commands:
            print(f"{file} is in no target of the build")
            return 1
        folder = path.relative_to(ROOT).parts[0]
        if ROOT / folder not in header_words:
            headers = [*(ROOT / folder).rglob("*.h"), *(ROOT / "base").glob("*.h")]
            header_words[ROOT / folder] = words_of("".join(header.read_text() for header in headers))
        source = read_source(path, header_words[ROOT / folder])
        alike = groups[folder, flags_of(commands[path])]
        if group := next((group for group in alike if source.fits(group)), None):
            group.append(source)
        else:
            alike.append([source])

    jobs = [(flags, group) for (_, flags), alike in groups.items() for group in alike]
    jobs.sort(key=lambda job: -len(job[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        report = "".join(pool.map(lambda job: findings(*job), jobs))
    print(report, end="")
    return int(bool(report))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
