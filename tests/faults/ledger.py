"""What one writer may find in its directory, given the answers that it got. It is kept outside the faulted disks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace


class Violation(AssertionError):
    """The cluster broke an invariant."""


@dataclass(frozen=True)
class Contents:
    """A file that holds a prefix of `data`."""

    data: bytes = field(repr=False)
    flushed: int  # This much outlives any process.
    synced: int  # This much outlives a power cut.
    is_open: bool = True

    @staticmethod
    def closed(data: bytes) -> "Contents":
        return Contents(data, len(data), len(data), is_open=False)

    def allows(self, found: bytes) -> bool:
        return len(found) >= self.flushed and self.data.startswith(found)


State = Contents | None  # None is an absent file.


class Ledger:
    def __init__(self, directory: str) -> None:
        self.directory = directory
        # A path has several states after a call whose outcome is unknown.
        self.states: dict[str, list[State]] = {}
        self.unknown_renames: list[tuple[str, str]] = []
        self.file_ids: list[int] = []

    def settled(self) -> dict[str, Contents]:
        """The closed files about which there is no doubt."""
        only = ((path, states[0]) for path, states in self.states.items() if len(states) == 1)
        return {path: state for path, state in only if state and not state.is_open}

    @contextmanager
    def changing(self, changes: Mapping[str, State]) -> Iterator[None]:
        """Around a call: the new states are possible from its start, and certain if it returns."""
        for path, state in changes.items():
            self.states.setdefault(path, [None]).append(state)
        yield
        for path, state in changes.items():
            self.states[path] = [state]

    def forget_unsynced(self) -> None:
        for states in self.states.values():
            states[:] = [state and replace(state, flushed=state.synced) for state in states]

    def judge(self, path: str, found: bytes | None) -> None:
        states = self.states.get(path, [None])
        if not any(state is None if found is None else state and state.allows(found) for state in states):
            what = "is missing" if found is None else f"has {len(found)} bytes that are wrong or too few"
            sizes = [state and len(state.data) for state in states]
            raise Violation(f"{path} {what}; expected one of {states}, of {sizes} bytes")

    def settle(self, found: Mapping[str, bytes]) -> None:
        """Judges the whole directory, whose files are all closed. From now on it has to stay as it was found."""
        for path in sorted({*self.states, *found}):
            self.judge(path, found.get(path))
        for source, target in self.unknown_renames:
            if (source in found) == (target in found):
                raise Violation(f"the rename of {source} to {target} took effect by half")
        self.unknown_renames.clear()
        self.states = {path: [Contents.closed(data)] for path, data in found.items()}
