"""Operators on inputs of many batches, against results worked out here: in memory, spilling, and not optimized."""

import random
from collections import Counter, defaultdict

import pytest

from support.site import Site

ROWS = 300_000
LOADS = """
A = LOAD 'a' AS (id:int, key:int, tag:chararray, n:long, pad:chararray);
B = LOAD 'b' AS (key:int, name:chararray, pad:chararray);
"""
SETTINGS = {
    "in memory": [],
    "spilling": ["-Dsengi.pig.memory=32m"],
    "not optimized": ["-Dpig.optimizer.rules.disabled=all", "-Dsengi.pig.threads=5"],
}


def line(*fields):
    return "\t".join("" if field is None else str(field) for field in fields)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    noise = random.Random(1)

    def key():
        return noise.choice([None, 7, *[noise.randrange(ROWS)] * 20])

    a = [(i, key(), f"tag{noise.randrange(50)}", noise.randrange(10**6), f"{i % 997:060}") for i in range(ROWS)]
    b = [(k, f"name{i}", "p" * 90) for i in range(ROWS // 2) if (k := key()) != 7 or i < 100]
    site = Site(tmp_path_factory.mktemp("large"))
    for name, rows in (("a", a), ("b", b)):
        (site.folder / name).write_text("".join(line(*row) + "\n" for row in rows))
    return site, a, b


def grouped(rows, index):
    groups = defaultdict(list)
    for row in rows:
        groups[row[index]].append(row)
    return groups


def sort(a, _):
    script = "S = ORDER A BY tag DESC, id; R = FOREACH S GENERATE id, pad;"
    return script, [line(row[0], row[4]) for row in sorted(a, key=lambda row: row[2], reverse=True)]


def rank(a, _):
    first = {}
    for place, n in enumerate(sorted(row[3] for row in a)):
        first.setdefault(n, place + 1)
    return "S = RANK A BY n; R = FOREACH S GENERATE $0, id;", Counter(line(first[row[3]], row[0]) for row in a)


def top(a, _):
    best = sorted(a, key=lambda row: (-row[3], row[0]))[:5000]
    return "S = ORDER A BY n DESC, id; R = LIMIT S 5000;", [line(*row) for row in best]


def aggregates(a, _):
    script = "R = FOREACH (GROUP A BY key) GENERATE group, COUNT(A), SUM(A.n), MAX(A.pad);"
    return script, Counter(
        line(key, len(rows), sum(row[3] for row in rows), max(row[4] for row in rows))
        for key, rows in grouped(a, 1).items()
    )


def distinct(a, _):
    return "R = DISTINCT (FOREACH A GENERATE key, pad);", Counter({line(row[1], row[4]) for row in a})


def nested_distinct(a, _):
    script = """R = FOREACH (GROUP A BY tag) {
        few = FILTER A BY n < 1000; keys = DISTINCT A.key; pads = DISTINCT few.pad;
        GENERATE group, COUNT(keys), COUNT(pads), COUNT_STAR(few);
    };"""
    lines = []
    for tag, rows in sorted(grouped(a, 2).items()):
        few = [row for row in rows if row[3] < 1000]
        lines.append(line(tag, len({row[1] for row in rows} - {None}), len({row[4] for row in few}), len(few)))
    return script, lines


def nested_top(a, _):
    script = """R = FOREACH (GROUP A BY pad) {
        sorted = ORDER A BY tag, id DESC; best = LIMIT sorted 2; GENERATE FLATTEN(best.id);
    };"""
    groups = sorted(grouped(a, 4).items())
    return script, [line(row[0]) for _, rows in groups for row in sorted(rows, key=lambda r: (r[2], -r[0]))[:2]]


def full_join(a, b):
    partners = grouped([row for row in b if row[0] is not None], 0)
    keys = {row[1] for row in a} - {None}
    lines = [line(row[0], *other[1:]) for row in a for other in partners.get(row[1], [(None,) * 3])]
    lines += [line(None, *row[1:]) for row in b if row[0] not in keys]
    return "J = JOIN A BY key FULL, B BY key; R = FOREACH J GENERATE id, name, B::pad;", Counter(lines)


def anti_join(a, b):
    keys = {row[0] for row in b} - {None}
    script = "C = COGROUP A BY key, B BY key; F = FILTER C BY IsEmpty(B); R = FOREACH F GENERATE FLATTEN(A.(id, pad));"
    return script, Counter(line(row[0], row[4]) for row in a if row[1] not in keys)


def own_scalar(a, _):
    most = max(row[3] for row in a)
    script = "M = FOREACH (GROUP A ALL) GENERATE MAX(A.n) AS n; R = FOREACH A GENERATE M.n - n, pad;"
    return script, [line(most - row[3], row[4]) for row in a]


@pytest.mark.parametrize(
    "case", [sort, rank, top, aggregates, distinct, nested_distinct, nested_top, full_join, anti_join, own_scalar]
)
def test_result(data, case, tmp_path):
    """A list is expected in its order, and a Counter in any."""
    site, a, b = data
    script, expected = case(a, b)
    for setting, options in SETTINGS.items():
        output = tmp_path / setting
        site.pig(*options, "-x", "local", "-e", f"{LOADS} {script} STORE R INTO '{output}';", cwd=site.folder)
        (part,) = output.glob("part-*")
        is_right = type(expected)(part.read_text().splitlines()) == expected
        assert is_right, setting
