"""Files as people save them, and what a job leaves behind."""

import gzip
import random
import signal
import subprocess
import time

import pytest

from support.paths import HOME

LOAD = "A = LOAD 'in' USING PigStorage(',') AS (name:chararray, n:int, x:double);"


def pig(site, script, *options, **keywords):
    return site.pig("-x", "local", *options, "-e", script, cwd=site.folder, **keywords)


@pytest.mark.parametrize("name", ["in", "in.gz"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_of_any_length_and_ending_are_read_once_and_in_order(site, name, end):
    noise = random.Random(1)
    lines = [f"{i},{'x' * noise.choice([0, 1, 2, 3])}" for i in range(400_000)]
    lines[1000] += "y" * 700_000
    data = ("\ufeff" + end.join(lines)).encode()
    (site.folder / name).write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
    pig(site, f"A = LOAD '{name}' USING PigStorage(','); STORE A INTO 'out' USING PigStorage(',');")
    assert (site.folder / "out/part-m-00000").read_bytes() == "\n".join([*lines, ""]).encode()


def test_a_record_delimiter_replaces_the_line_end(site):
    (site.folder / "in").write_text("a\nb,1||c,2||")
    script = f"SET textinputformat.record.delimiter '||'; {LOAD} B = FOREACH A GENERATE SIZE(name), n; DUMP B;"
    assert pig(site, script).lines == ["(3,1)", "(1,2)"]


@pytest.mark.parametrize(
    ("line", "number", "cause"),
    [
        ("name,n,1", 1, "a header row"),
        ('a,"7",1', 90_000, "quotes"),
        ("a,NULL,1", 2, "a mark for a missing value"),
        ("a,3000000000,1", 50_000, "out of range"),
    ],
)
def test_a_failed_cast_is_counted_and_traced_to_its_line(site, line, number, cause):
    lines = ["a,1,1.5"] * 100_000
    lines[number - 1] = lines[-1] = line
    (site.folder / "in").write_text("\r\n".join(lines))
    (warning,) = [text for text in pig(site, f"{LOAD} STORE A INTO 'out';").err.splitlines() if "valid int" in text]
    assert "n is not a valid int and became null: 2 times" in warning
    assert f"/in, line {number} ({cause}" in warning


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"a;1;2.5\nb;2;3.5\n", "separated by ';'"), ("a,1,2\n".encode("utf-16"), "UTF-16"), (None, "does not exist")],
)
def test_an_unreadable_input_fails_and_leaves_nothing(site, data, message):
    if data is not None:
        (site.folder / "in").write_bytes(data)
    before = set(site.folder.iterdir())
    outcome = pig(site, f"{LOAD} STORE A INTO 'out';", check=False)
    assert outcome.status == 2
    assert message in outcome.err
    assert set(site.folder.iterdir()) == before


def test_semicolons_with_decimal_commas_are_split_as_asked_but_not_silently(site):
    (site.folder / "in").write_text("a;1;2,5\nb;2;3,5\n")
    outcome = pig(site, f"{LOAD} DUMP A;")
    assert outcome.lines == ["(a;1;2,5,)", "(b;2;3,5,)"]
    assert "fit the schema when split at ';'" in outcome.err


def test_a_failure_ends_only_the_stores_that_depend_on_it(site):
    (site.folder / "in").write_text("a,1,1\n" * 200_000 + "b,0,1\n")
    before = set(site.folder.iterdir())
    script = f"{LOAD} B = FOREACH A GENERATE 5 % n; STORE B INTO 'bad'; STORE A INTO 'good';"
    assert pig(site, script, check=False).status == 3
    assert set(site.folder.iterdir()) - before == {site.folder / "good"}
    assert (site.folder / "good/part-m-00000").read_text().count("\n") == 200_001


def test_an_existing_output_is_refused_unless_it_may_be_overwritten(site):
    (site.folder / "in").write_text("a,1,1\n")
    (site.folder / "out").mkdir()
    (site.folder / "out/old").touch()
    refused = pig(site, f"{LOAD} STORE A INTO 'out';", check=False)
    assert refused.status == 6
    assert "already exists" in refused.err
    pig(site, f"{LOAD} STORE A INTO 'out' USING PigStorage(',', '-overwrite true');")
    assert sorted(file.name for file in (site.folder / "out").iterdir()) == ["_SUCCESS", "part-m-00000"]


def test_a_killed_job_leaves_no_output_folder(site):
    (site.folder / "in").write_text("a,1,1\n" * 100_000)
    script = f"{LOAD} B = FOREACH A GENERATE n; C = CROSS A, B; D = FILTER C BY RANDOM() < 0.001; STORE D INTO 'out';"
    with subprocess.Popen([HOME / "bin/pig", "-x", "local", "-e", script], cwd=site.folder, env=site.env) as job:
        while not list(site.folder.glob(".pig-*/part-*")) and job.poll() is None:
            time.sleep(0.01)
        job.kill()
    assert job.returncode == -signal.SIGKILL
    assert not (site.folder / "out").exists()


@pytest.mark.parametrize(
    ("mode", "statement", "names"),
    [
        ("local", "R = FILTER A BY n > 0;", ["part-m-00000"]),
        ("local", "R = UNION A, B;", ["part-m-00000", "part-m-00001"]),
        ("local", "R = ORDER A BY n PARALLEL 2;", ["part-r-00000", "part-r-00001"]),
        ("local", "R = JOIN A BY n, B BY $1 USING 'replicated';", ["part-m-00000"]),
        ("tez_local", "R = DISTINCT A;", ["part-v001-o000-r-00000"]),
        ("tez_local", "R = UNION A, B;", ["part-v000-o000-r-00000", "part-v001-o000-r-00000"]),
        ("tez_local", "R = CROSS A, B;", ["part-v002-o000-r-00000"]),
        ("tez_local", "R = RANK A;", ["part-v002-o000-r-00000"]),
        ("tez_local", "R = LIMIT (ORDER A BY n) 1;", ["part-v004-o000-r-00000"]),
        ("tez_local", "R = JOIN A BY n, B BY $1 USING 'skewed';", ["part-v004-o000-r-00000"]),
    ],
)
def test_parts_have_the_names_that_apache_pig_gives(site, mode, statement, names):
    (site.folder / "in").write_text("a,1,1\nb,2,2\n")
    script = f"{LOAD} B = LOAD 'in' USING PigStorage(','); {statement} STORE R INTO 'out';"
    site.pig("-x", mode, "-e", script, cwd=site.folder)
    assert sorted(file.name for file in (site.folder / "out").glob("part-*")) == names


def test_parallel_deals_keys_by_their_java_hash(site):
    (site.folder / "in").write_text("".join(f"a,{n},1\n" for n in range(7)))
    pig(site, f"{LOAD} G = GROUP A BY n PARALLEL 3; R = FOREACH G GENERATE group; STORE R INTO 'out';")
    parts = [(site.folder / f"out/part-r-0000{i}").read_text().split() for i in range(3)]
    assert parts == [["0", "3", "6"], ["1", "4"], ["2", "5"]]
