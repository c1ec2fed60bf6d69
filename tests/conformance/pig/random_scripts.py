"""Seeded random Pig scripts on dirty random data. Each avoids what Pig leaves undefined, so its result is a fact."""

import random
from dataclasses import dataclass

from conformance.pig.conformance import Case

DIRTY = {
    "int": ["", "0", "1", "2", "3", "-1", "7", " 2", "3.9", "1e2", "x", "2147483647", "+3", "null", "1,000"],
    "long": ["", "0", "1", "2", "-5", "3L", "9999999999", "2.5", "n/a"],
    # Quarters add up exactly in any order.
    "double": ["", "0.25", "1", "2.0", "-1.5", ".5", "3.", "1e3", "2.75f", "inf", "1,5"],
    "chararray": ["", "a", "b", "B", "ab", "a b", " a", "b.c d", "é", "10", "9", "-3", '"q"', "null", "straße"],
}
EXPRESSIONS = {
    "int": [
        "({int} + {int})", "({int} * {int})", "({int} / {int})", "({int} % 3)", "(int){long}", "(int){double}",
        "(int){chararray}", "INDEXOF({chararray}, 'b', 0)", "({condition} ? {int} : {int})",
        "(CASE {int} WHEN 1 THEN {int} WHEN 2 THEN 0 ELSE -1 END)",
    ],
    "long": ["({long} - {int})", "({long} * {long})", "SIZE({chararray})", "ROUND({double})", "(-{long})"],
    "double": ["({double} + (double)({int} % 100))", "({double} * 2)", "FLOOR({double})", "ABS({double})"],
    "chararray": [
        "UPPER({chararray})", "LOWER({chararray})", "TRIM({chararray})", "CONCAT({chararray}, '-', {chararray})",
        "SUBSTRING({chararray}, 1, 3)", "REPLACE({chararray}, '[ab]+', '<$0>')", "(chararray){int}",
        "(chararray){double}", "REGEX_EXTRACT({chararray}, '(\\\\w)\\\\W', 1)",
        "SPRINTF('%s:%03d', {chararray}, {int})",
        "(CASE WHEN {condition} THEN {chararray} ELSE 'other' END)",
    ],
    "condition": [
        "{int} > {int}", "{long} <= 2", "{double} != {int}", "{chararray} < 'b'", "{chararray} == {chararray}",
        "{chararray} MATCHES '.*a.*'", "{int} IN (1, 2, 3)", "{long} IS NULL", "{chararray} IS NOT NULL",
        "({condition} AND {condition})", "({condition} OR {condition})", "(NOT {condition})",
    ],
}  # fmt: skip


@dataclass
class Relation:
    """Each has a field of every type, so that any expression can be made from it."""

    alias: str
    fields: dict[str, str]


class Script:
    def __init__(self, seed: int, rows: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.files = {f"in{n}.txt": self.table(rows) for n in range(2)}
        self.relations: list[Relation] = []
        for name in self.files:
            self.add(f"LOAD '{name}' AS (i:int, l:long, d:double, s:chararray)", dict(zip("ilds", DIRTY, strict=True)))

    def table(self, rows: int) -> str:
        lines = []
        for _ in range(rows):
            values = [self.random.choice(values) for values in DIRTY.values()] + ["extra"]
            lines.append("\t".join(values[: self.random.choice([4] * 8 + [1, 2, 5])]))
        return "\n".join(lines) + "\n"

    def add(self, text: str, fields: dict[str, str]) -> Relation:
        self.relations.append(Relation(f"r{len(self.lines)}", fields))
        self.lines.append(f"{self.relations[-1].alias} = {text};")
        return self.relations[-1]

    def between(self, text: str) -> str:
        """A relation that only the next statement uses."""
        self.lines.append(f"t{len(self.lines)} = {text};")
        return f"t{len(self.lines) - 1}"

    def field(self, fields: dict[str, str], *kinds: str) -> str:
        return self.random.choice([name for name, kind in fields.items() if not kinds or kind in kinds])

    def expression(self, fields: dict[str, str], kind: str, depth: int = 2) -> str:
        if kind != "condition" and (depth <= 0 or self.random.random() < 0.3):
            return self.field(fields, kind)
        forms = [form for form in EXPRESSIONS[kind] if depth > 0 or "{condition}" not in form]
        start, *holes = self.random.choice(forms).split("{")
        filled = (hole.partition("}") for hole in holes)
        return start + "".join(self.expression(fields, wanted, depth - 1) + rest for wanted, _, rest in filled)

    def generate(self, alias: str, values: list[str], block: str = "") -> None:
        """`values` are an int, a long, a double and a chararray."""
        items = ", ".join(f"{value} AS {name}" for value, name in zip(values, "ilds", strict=True))
        text = f"{{ {block} GENERATE {items}; }}" if block else f"GENERATE {items}"
        self.add(f"FOREACH {alias} {text}", self.relations[0].fields)

    def project(self, alias: str, fields: dict[str, str]) -> None:
        self.generate(alias, [self.expression(fields, kind) for kind in DIRTY])

    def step_foreach(self, a: Relation, _: Relation) -> None:
        self.project(a.alias, a.fields)

    def step_filter(self, a: Relation, _: Relation) -> None:
        self.add(f"FILTER {a.alias} BY {self.expression(a.fields, 'condition')}", a.fields)

    def step_split(self, a: Relation, _: Relation) -> None:
        n = len(self.lines)
        rest = self.random.choice(["OTHERWISE", "OTHERWISE ALL", f"IF {self.expression(a.fields, 'condition')}"])
        self.lines.append(f"SPLIT {a.alias} INTO x{n} IF {self.expression(a.fields, 'condition')}, y{n} {rest};")
        self.relations += [Relation(f"x{n}", a.fields), Relation(f"y{n}", a.fields)]

    def step_distinct(self, a: Relation, _: Relation) -> None:
        self.add(f"DISTINCT {a.alias}", a.fields)

    def step_union(self, a: Relation, b: Relation) -> None:
        self.add(f"UNION {self.random.choice(['', 'ONSCHEMA '])}{a.alias}, {b.alias}", a.fields)

    def step_top(self, a: Relation, _: Relation) -> None:
        keys = ", ".join(name + self.random.choice(["", " DESC"]) for name in self.random.sample(list(a.fields), 4))
        self.add(f"LIMIT {self.between(f'ORDER {a.alias} BY {keys}')} {self.random.randint(1, 12)}", a.fields)

    def step_rank(self, a: Relation, _: Relation) -> None:
        how = self.random.choice(["", " DESC", " DENSE"])
        self.generate(self.between(f"RANK {a.alias} BY {self.field(a.fields)}{how}"), ["i", "$0", "d", "s"])

    def step_join(self, a: Relation, b: Relation) -> None:
        # Distinct keys on one side keep a chain of joins from multiplying the rows.
        keys = self.random.choice(["i", "l", "s", "(i, s)"])
        grouped = self.between(f"GROUP {b.alias} BY {keys}")
        self.generate(grouped, [f"{'MIN' if name in keys else 'MAX'}({b.alias}.{name})" for name in "ilds"])
        right = self.relations.pop()
        side = self.random.choice(["", " LEFT", " RIGHT OUTER", " FULL"])
        hint = self.random.choice(["", " USING 'replicated'"]) if side in ("", " LEFT") else ""
        joined = self.between(f"JOIN {a.alias} BY {keys}{side}, {right.alias} BY {keys}{hint}")
        self.project(joined, {f"{r.alias}::{name}": kind for r in (a, right) for name, kind in r.fields.items()})

    def step_group(self, a: Relation, _: Relation) -> None:
        keys = self.random.choice(["ALL", "BY i", "BY s", "BY (l, s)", f"BY {self.expression(a.fields, 'int')}"])
        bag = a.alias
        counts = [f"COUNT({bag})", f"COUNT_STAR({bag})", f"SUM({bag}.i)", f"COUNT({bag}.s)", f"MIN({bag}.l)"]
        total = self.random.choice(["SUM", "MAX", "MIN"])
        values = [f"MAX({bag}.i)", self.random.choice(counts), f"{total}({bag}.d)", f"MIN({bag}.s)"]
        self.generate(self.between(f"GROUP {bag} {keys}"), values)

    def step_cogroup(self, a: Relation, b: Relation) -> None:
        other = self.between(f"FILTER {b.alias} BY {self.expression(b.fields, 'condition')}")
        inner = self.random.choice(["", " INNER"])
        grouped = self.between(f"COGROUP {a.alias} BY s{inner}, {other} BY s")
        self.generate(grouped, [f"(IsEmpty({other}) ? 0 : 1)", f"SIZE({a.alias})", f"SUM({other}.d)", "group"])

    def step_nested(self, a: Relation, _: Relation) -> None:
        block = (
            f"kept = FILTER {a.alias} BY {self.expression(a.fields, 'condition', 1)}; "
            f"unique = DISTINCT {a.alias}.{self.field(a.fields)}; "
            f"sorted = ORDER {a.alias} BY d DESC; best = LIMIT sorted 2;"
        )
        values = ["group", "COUNT(unique) + COUNT_STAR(kept)", "FLATTEN(best.d)", "MAX(kept.s)"]
        self.generate(self.between(f"GROUP {a.alias} BY i"), values, block)

    def step_flatten(self, a: Relation, _: Relation) -> None:
        self.generate(a.alias, ["i", "l", "d", self.random.choice(["FLATTEN(TOKENIZE(s))", "FLATTEN(TOBAG(s, 'z'))"])])


def random_case(seed: int, rows: int = 30) -> Case:
    script = Script(seed, rows)
    steps = [getattr(script, name) for name in dir(script) if name.startswith("step_")]
    for _ in range(script.random.randint(2, 5)):
        script.random.choice(steps)(script.relations[-1], script.random.choice(script.relations[:-1]))
    stores = [f"STORE {relation.alias} INTO 'out{n}';" for n, relation in enumerate(script.relations[-2:])]
    return Case(f"random-{seed}", f"random-{seed}", set(), [], "\n".join([*script.lines, *stores, ""]), script.files)
