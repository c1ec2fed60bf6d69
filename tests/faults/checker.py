"""The invariants, checked once the faults have stopped. Each breach is a Violation."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from faults.driver import CallFailed, Client
from faults.ledger import Ledger, Violation
from faults.workload import Workload

T = TypeVar("T")


class Checker:
    """`patience` is how many seconds the cluster may need to recover unaided."""

    def __init__(self, workload: Workload, patience: float = 60) -> None:
        self._ledgers = [writer.ledger for writer in workload.writers]
        self._connect = workload.connect
        self._patience = patience

    def check_contents(self) -> None:
        """Nothing acknowledged is lost, no byte is wrong, nothing appears, dead writers' files close, totals add up."""
        with self._connect() as client:
            for ledger in self._ledgers:
                self._check_directory(client, ledger)
        _require_distinct("file id", (file_id for ledger in self._ledgers for file_id in ledger.file_ids))

    def check_replication(self, replicas: int, among: Iterable[str]) -> None:
        """Each block has just that many replicas, on those DataNodes, and belongs to one file."""
        addresses = set(among)

        def replicated_blocks(path: str) -> list[str]:
            blocks = client.blocks(path)
            if any(len(found) != replicas or not addresses.issuperset(found) for found in blocks.values()):
                raise CallFailed("replication", str(blocks))
            return [name.split("_")[1] for name in blocks]

        with self._connect() as client:
            paths = [path for ledger in self._ledgers for path in ledger.settled()]
            found = [self._eventually(f"replicate {path}", partial(replicated_blocks, path)) for path in paths]
            _require_distinct("block id", (block for blocks in found for block in blocks))

    def _check_directory(self, client: Client, ledger: Ledger) -> None:
        def close(path: str) -> None:
            if client.call("closed", path) != b"true" and client.call("recover", path) != b"true":
                raise CallFailed("open", "the file is still open")

        def lengths() -> dict[str, int]:
            return self._eventually(f"list {ledger.directory}", partial(client.lengths, ledger.directory))

        listed = lengths()
        for path in ledger.states.keys() - listed.keys():
            ledger.judge(path, None)
        for path in listed:
            self._eventually(f"close {path}", partial(close, path))
        listed = lengths()
        found = {path: self._eventually(f"read {path}", partial(client.read, path)) for path in listed}
        ledger.settle(found)
        if listed != {path: len(data) for path, data in found.items()}:
            raise Violation(f"the lengths in {listed} are not those of the contents")
        totals = self._eventually("count", partial(client.call, "totals", ledger.directory)).decode()
        if totals != f"{len(listed)} {sum(listed.values())}":
            raise Violation(f"the totals of {ledger.directory}, {totals}, differ from a recount")

    def _eventually(self, what: str, attempt: Callable[[], T]) -> T:
        deadline = time.monotonic() + self._patience
        while True:
            try:
                return attempt()
            except CallFailed as failure:
                if time.monotonic() > deadline:
                    raise Violation(f"could not {what} within {self._patience:g} s: {failure}") from failure
                time.sleep(0.05)


def _require_distinct(what: str, values: Iterable[object]) -> None:
    seen = set()
    for value in values:
        if value in seen:
            raise Violation(f"the {what} {value} was given out twice")
        seen.add(value)
