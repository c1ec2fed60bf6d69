"""Jython's hash codes, and so the order of its dicts and sets, which are Java's ConcurrentHashMap."""

import collections
import functools
import struct
from typing import Any


def signed(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def _polynomial(units: Any) -> int:
    code = 0
    for unit in units:
        code = (31 * code + unit) % 2**32
    return signed(code)


@functools.lru_cache(maxsize=2**16)
def hash_code(value: Any) -> int:
    """Raises LookupError for a value whose hash depends on its address."""
    if isinstance(value, str):
        return _polynomial(memoryview(str.encode(value, "utf-16", "surrogatepass"))[2:].cast("H"))
    if isinstance(value, float) and not value.is_integer():
        high, low = struct.unpack(">ii", struct.pack(">d", value))
        return int(high ^ low)
    if isinstance(value, int | float):
        size = abs(int(value))
        code = _polynomial(size >> shift & 0xFFFFFFFF for shift in reversed(range(0, size.bit_length(), 32)))
        return signed(-code if value < 0 else code)
    if not isinstance(value, tuple):
        raise LookupError(type(value).__name__)
    code, factor = 0x345678, 1000003
    for at in reversed(range(len(value))):
        code = signed((code ^ hash_code(value[at])) * factor)
        factor += 82520 + 2 * at
    return signed(code + 97531)


Bins = dict[int, list[tuple[int, Any]]]


def _doubled(bins: Bins, size: int) -> Bins:
    """Java keeps the last run of a bin that stays together, and puts the others before it one by one."""
    result: Bins = collections.defaultdict(list)
    for at, entries in bins.items():
        run = len(entries) - 1
        while run and entries[run - 1][0] & size == entries[run][0] & size:
            run -= 1
        for entry in entries[:run][::-1] + entries[run:]:
            result[at + (entry[0] & size)].append(entry)
    return result


def _map_order(entries: list[tuple[int, Any]]) -> list[Any]:
    size = 32
    bins: Bins = collections.defaultdict(list)
    for count, (code, key) in enumerate(entries, 1):
        spread = code ^ code >> 16
        bins[spread % size].append((spread, key))
        if count >= size * 3 // 4:
            bins, size = _doubled(bins, size), size * 2
    return [key for at in sorted(bins) for _, key in bins[at]]


def _cache_spread(code: int) -> int:
    code = (code + (code << 15 ^ 0xFFFFCD7D)) % 2**32
    code = (code ^ code >> 10) * 9 % 2**32
    code = (code ^ code >> 6) * 16389 % 2**32
    return code ^ code >> 16


def _cache_order(entries: list[tuple[int, Any]]) -> list[Any]:
    """A defaultdict is Guava's cache: four tables, which are read backwards."""
    spread_entries = [(_cache_spread(code), key) for code, key in entries]
    keys: list[Any] = []
    for segment in (3, 2, 1, 0):
        size = 4
        bins: Bins = collections.defaultdict(list)
        for count, entry in enumerate((each for each in spread_entries if each[0] >> 30 == segment), 1):
            bins[entry[0] % size].insert(0, entry)
            if count >= size * 3 // 4:
                bins, size = _doubled(bins, size), size * 2
        keys += (key for at in sorted(bins, reverse=True) for _, key in bins[at])
    return keys


def in_order(items: Any) -> Any:
    """Returns the keys of a dict or set as Jython would go through them, and anything else as it is."""
    if not isinstance(items, dict | set | frozenset) or isinstance(items, collections.OrderedDict):
        return items
    # A set has forgotten which key came first. Sorting at least makes every run agree.
    keys = list(items) if isinstance(items, dict) else sorted(items, key=repr)
    try:
        codes = [hash_code(key) % 2**32 for key in keys]
    except LookupError:
        return keys
    arrange = _cache_order if isinstance(items, collections.defaultdict) else _map_order
    return arrange(list(zip(codes, keys, strict=True)))


def pairs(table: dict[Any, Any]) -> list[tuple[Any, Any]]:
    return [(key, table[key]) for key in in_order(table)]
