"""The command line, the prompt, and exit statuses."""

import os
import pty
import select
import signal
import subprocess

import pytest

from support.paths import HOME
from support.waiting import wait_until

LOAD = "a = LOAD 'in.txt' AS (n:int, s:chararray);"


@pytest.fixture
def pig(site, tmp_path):
    (tmp_path / "in.txt").write_text("1\tone\n2\ttwo\n")
    return lambda *arguments, **options: site.pig("-x", "local", *arguments, cwd=tmp_path, check=False, **options)


@pytest.mark.parametrize(
    ("script", "status"),
    [
        (f"{LOAD} STORE a INTO 'out'; DUMP a;\nb = FILTER a WHERE n;", 6),
        (f"{LOAD} STORE a INTO 'out'; b = FILTER a BY m > 1;", 6),
        (f"{LOAD} STORE a INTO 'out'", 8),
        ("a = LOAD 'absent'; STORE a INTO 'out';", 2),
        ("a = LOAD 'absent'; DUMP a;", 6),
        ("a = LOAD '$X'; STORE a INTO 'out';", 5),
        ("%declare X `false`", 8),
        ("rm absent", 5),
        ("run script.pig", 6),
        ("REGISTER absent.jar", 6),
        ("a = LOAD 'in.txt' USING my.Loader();", 6),
        (f"{LOAD} b = STREAM a THROUGH `exit 3`; STORE b INTO 'out';", 2),
        (f"{LOAD} b = FOREACH a GENERATE ToDate(s); STORE b INTO 'out';", 2),
    ],
)
def test_a_failure_gives_one_message_and_leaves_nothing(pig, tmp_path, script, status):
    (tmp_path / "script.pig").write_text(script)
    outcome = pig("script.pig")
    assert (outcome.status, outcome.out, outcome.err.count("error: ")) == (status, "", 1), outcome.err
    assert sorted(os.listdir(tmp_path)) == ["in.txt", "script.pig", "site"]


def test_one_failed_store_does_not_stop_another(pig, tmp_path):
    outcome = pig("-e", f"{LOAD} b = LOAD 'absent'; STORE b INTO 'bad'; STORE a INTO 'good';")
    assert outcome.status == 3
    assert "Successfully stored 2 records" in outcome.err
    assert (tmp_path / "good/part-m-00000").read_text() == "1\tone\n2\ttwo\n"


def test_check_and_dryrun_run_nothing(pig, tmp_path):
    (tmp_path / "s.pig").write_text(
        "DEFINE m() RETURNS r { x = LOAD '$F'; $r = LIMIT x 1; };\na = m();\nrm $F\nSTORE a INTO 'out';"
    )
    assert pig("-p", "F=in.txt", "-check", "s.pig").err == "s.pig syntax OK\n"
    assert pig("-p", "F=in.txt", "-dryrun", "s.pig").status == 0
    assert (
        (tmp_path / "s.pig.expanded").read_text().startswith("macro_m_x_0 = LOAD 'in.txt';\na = LIMIT macro_m_x_0 1;")
    )
    assert (tmp_path / "in.txt").exists()
    assert not (tmp_path / "out").exists()


def test_properties_rank_from_file_to_set(pig, tmp_path):
    (tmp_path / "pig.properties").write_text("# note\na=file\nb : file\nc file\n")
    outcome = pig("-Db=flag", "-Dc=flag", "-e", "set c 'set'; set a; set b; set c", env={"PIG_CONF_DIR": str(tmp_path)})
    assert outcome.lines == ["a=file", "b=flag", "c=set"]


def test_exec_keeps_its_aliases_to_itself(pig, tmp_path):
    (tmp_path / "other.pig").write_text("a = LOAD 'in.txt' AS ($F); DESCRIBE a;")
    outcome = pig("-e", f"{LOAD} exec -param F=x other.pig; DESCRIBE a; run -param F=y other.pig; DESCRIBE a;")
    assert outcome.lines == ["a: {x: bytearray}", "a: {n: int,s: chararray}", *["a: {y: bytearray}"] * 2]


def test_a_pipe_goes_on_after_an_error_unless_told_to_stop(pig):
    typed = f"{LOAD}\nb = FILTER a\n  WHERE n > 1;\nc = FOREACH a {{\n GENERATE s;\n}}\nDUMP c\nquit\nDUMP a;\n"
    outcome = pig(stdin=typed)
    assert (outcome.status, outcome.lines, outcome.err.count("error")) == (0, ["(one)", "(two)"], 1)
    assert outcome.err.startswith("grunt:3:3:")
    stopped = pig("-F", stdin=typed)
    assert (stopped.status, stopped.out) == (6, "")


def test_file_commands_follow_cd_on_a_cluster(cluster, tmp_path):
    (tmp_path / "in.txt").write_text("1\tone\n")
    script = (
        f"mkdir /w; cd /w; copyFromLocal in.txt in.txt; {LOAD} STORE a INTO 'o'; mv o p; cat p; fs -cat p/part*; pwd"
    )
    assert cluster.pig("-e", script, cwd=tmp_path).lines == ["1\tone", "1\tone", f"{cluster.uri}/w"]


def test_the_terminal_completes_recalls_and_survives_ctrl_c(site, tmp_path):
    (tmp_path / "in.txt").write_text("1\tone\n")
    ours, its = pty.openpty()
    environment = site.env | {"HOME": str(tmp_path), "TERM": "xterm"}
    command = [HOME / "bin/pig", "-x", "local"]
    screen = bytearray()

    def shows(text):
        while select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 4096))
        return text.encode() in screen

    def type_until(keys, text):
        screen.clear()
        os.write(ours, keys.encode())
        wait_until(lambda: shows(text) and screen.endswith(b"grunt> "), text)

    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its, cwd=tmp_path, env=environment) as process:
        try:
            type_until("", "grunt> ")
            type_until("things = LOAD ‘in.txt’\n;\n", ">> ")
            type_until("DUMP thin\t;\n", "(1,one)")
            type_until("\x10\n", "(1,one)")
            os.write(ours, b"slow = STREAM things THROUGH `touch started; sleep 600`; STORE slow INTO 'out';\n")
            wait_until((tmp_path / "started").exists, "the command")
            process.send_signal(signal.SIGINT)
            type_until("", "Cancelled")
            type_until("DUMP things;\n", "(1,one)")
            os.write(ours, b"quit\n")
            assert process.wait(timeout=60) == 0
        finally:
            process.kill()
    assert not (tmp_path / "out").exists()
    assert "things" in (tmp_path / ".pig_history").read_text()


@pytest.mark.parametrize("order", ["{set} {store}", "{store} {set}"])
def test_set_reaches_the_file_client(pig, tmp_path, order):
    statements = order.format(set="SET fs.permissions.umask-mode '077';", store="STORE a INTO 'out';")
    assert pig("-e", f"cd .; {LOAD} {statements}").status == 0
    assert (tmp_path / "out/part-m-00000").stat().st_mode & 0o777 == 0o600


def test_set_chooses_replication_and_block_size(cluster):
    cluster.fs("-put", "-", "/in", stdin="1\n")
    cluster.pig("-e", "cd /; SET dfs.replication 2; SET dfs.blocksize 2097152; a = LOAD 'in'; STORE a INTO 'out';")
    assert cluster.fs("-stat", "%r %o", "/out/part-m-00000").lines == ["2 2097152"]
