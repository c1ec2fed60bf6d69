import subprocess

import pytest

from support.paths import HOME


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory."""
    folder = tmp_path / "here"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def start_fs(cluster):
    """Starts `hadoop fs` with a pipe for its input, and returns the process."""
    started = []

    def start(*arguments):
        command = [HOME / "bin/hadoop", "fs", *arguments]
        started.append(subprocess.Popen(command, env=cluster.env, stdin=subprocess.PIPE, stderr=subprocess.PIPE))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
