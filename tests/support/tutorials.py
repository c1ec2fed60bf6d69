"""Plays the tutorials of examples/tutorials as a reader types them."""

import shutil
from pathlib import Path

from support.commands import Outcome
from support.paths import EXAMPLES
from support.site import Site


def copy_tutorials(folder: Path) -> Path:
    return shutil.copytree(EXAMPLES / "tutorials", folder / "tutorials")


class Transcript:
    """What each step printed. A step is named by its first words."""

    def __init__(self, steps: dict[str, Outcome]) -> None:
        self._steps = steps

    def __getitem__(self, start: str) -> Outcome:
        (outcome,) = (outcome for step, outcome in self._steps.items() if step.startswith(start))
        return outcome


def play(site: Site, folder: Path, name: str, check: bool = True) -> Transcript:
    steps = (folder / f"{name}.steps").read_text().splitlines()
    return Transcript({step: site.run("bash", "-c", step, cwd=folder, check=check) for step in steps})
