"""The four Pig tutorials, typed as their pages print them. The expected rows are Apache Pig 0.18's."""

import re

import pytest

from support.paths import ROOT
from support.site import listed_names
from support.tutorials import copy_tutorials, play

JOINED = [
    "FirstA\tLastA\t12207\tCLOSED",
    "FirstB\tLastB\t02108\tCOMPLETE",
    "FirstB\tLastB\t02108\tPENDING_PAYMENT",
    "FirstB\tLastB\t02108\tPROCESSING",
]
CARS = (
    "example cruiser,17.0,8,310,140,3600,11.0,1970,USA\n"
    "example wagon,,8,355,170,4100,10.5,1970,USA\n"
    "sample compact,27.5,4,98,80,2150,16.0,1972,Europe\n"
    "sample coupe,24.0,6,160,,2800,15.2,1975,Europe\n"
    "model mini,36.1,4,90,62,1800,17.4,1980,Japan\n"
)


@pytest.fixture
def folder(tmp_path):
    return copy_tutorials(tmp_path)


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def counts(verb, pig):
    return sorted(int(count) for count in re.findall(rf"Successfully {verb} (\d+) records", pig.err))


def test_join(cluster, folder):
    steps = play(cluster, folder, "join")
    assert steps["hadoop fs -cat /hdpcd/input"].data == (folder / "post22_customers.csv").read_bytes()
    assert steps["pig"].out == ""
    assert (counts("read", steps["pig"]), counts("stored", steps["pig"])) == ([12, 13], [4])
    assert listed_names(steps["hadoop fs -ls"]) == ["_SUCCESS", "part-v002-o000-r-00000"]
    rows = steps["hadoop fs -cat /hdpcd/output"].lines
    assert (rows[0], sorted(rows)) == (JOINED[0], JOINED)


def test_replicated_join(cluster, folder):
    edit(folder / "post22.pig", "BY $2;", "BY $2 USING ‘replicated’;")
    edit(folder / "join.steps", "part-v002", "part-v001")
    assert sorted(play(cluster, folder, "join")["hadoop fs -cat /hdpcd/output"].lines) == JOINED


def test_schema(cluster, folder):
    rows = [f"({row})" for row in (folder / "input.csv").read_text().splitlines()]
    assert play(cluster, folder, "schema")["pig"].lines == [
        "data_with_schema: {station_name: chararray,year: int,month: int,dayofmonth: int,precipitation: int,"
        "maxtemp: int,mintemp: int}",
        *rows,
    ]


def test_null_filter(cluster, folder):
    steps = play(cluster, folder, "null-filter")
    assert (counts("read", steps["pig"]), counts("stored", steps["pig"])) == ([6], [4])
    assert listed_names(steps["hadoop fs -ls"]) == ["_SUCCESS", "part-v000-o000-r-00000"]
    assert steps["hadoop fs -cat"].lines == [line for line in (folder / "post16.csv").read_text().splitlines() if line]


@pytest.mark.parametrize("command", ["pig <cars.pig", "pig -x mapreduce <cars.pig", "pig cars.pig"])
def test_cars(cluster, folder, command):
    edit(folder / "cars.steps", "pig <cars.pig", command)
    cluster.env |= {"PIG_HOME": cluster.env["HADOOP_HOME"], "PIG_CLASSPATH": str(cluster.conf_dir)}
    cluster.env["PIG_CONF_DIR"] = cluster.env["PIG_HOME"] + "/conf"
    steps = play(cluster, folder, "cars")
    assert "Hadoop" in steps["hadoop version"].out
    assert "-x" in steps["pig -h"].out
    assert (
        "CARS: {Name: chararray,Miles_per_Gallon: float,Cylinders: int,Displacement: int,Horsepower: int,"
        "Weight_in_lbs: int,Acceleration: float,Year: chararray,Origin: chararray}\n"
    ) in steps[command].out
    assert steps["hadoop fs -cat"].out == CARS


def test_cars_in_local_mode_needs_no_cluster(site, folder):
    site.run("sed", "-i", "1d", "cars.csv", cwd=folder)
    site.pig("-x", "local", stdin=(folder / "cars.pig").read_text().replace("/usr/hadoop/", ""), cwd=folder)
    assert (folder / "CARS/part-m-00000").read_text() == CARS


def test_cars_with_semicolons_stops_and_names_the_separator(cluster, folder):
    (folder / "cars-semicolon.csv").replace(folder / "cars.csv")
    assert "separated by ';'" in play(cluster, folder, "cars", check=False)["pig <"].err
    script = cluster.pig("cars.pig", cwd=folder, check=False)
    assert script.status != 0 and "separated by ';'" in script.err
    assert listed_names(cluster.fs("-ls", "/usr/hadoop")) == ["cars.csv"]


def test_the_demo_shows_every_step_and_leaves_nothing(site, folder, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    demo = site.run(ROOT / "scripts/demo.sh", "--no-build", env={"TMPDIR": str(scratch)})
    for name in ("join", "schema", "null-filter", "cars"):
        assert {f"$ {step}" for step in (folder / f"{name}.steps").read_text().splitlines()} <= set(demo.lines)
    assert set(JOINED) <= set(demo.lines)
    assert CARS in demo.out
    assert list(scratch.iterdir()) == []
