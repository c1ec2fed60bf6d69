"""Pig's values in the form that worker_pool.h describes."""

import array
import datetime
import decimal
import struct
from collections.abc import Callable, Mapping
from typing import Any

NULL, BOOLEAN, INT, LONG, FLOAT, DOUBLE, DATETIME, BYTES, CHARS, BIGINTEGER, BIGDECIMAL, MAP, TUPLE, BAG = range(14)
WHOLE, REAL, COUNT, TIME = (struct.Struct(f">B{layout}") for layout in ("q", "d", "I", "qq"))
EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
MILLISECOND = datetime.timedelta(milliseconds=1)


class Bytes(bytes):
    """A bytearray, with the method that Jython's has."""

    def tostring(self) -> str:
        return self.decode(errors="replace")


Conversions = Mapping[int, Callable[[Any], Any]]


def decode(data: bytes, at: int, conversions: Conversions) -> tuple[Any, int]:
    """Returns the value at `at` and the offset after it. `conversions` gives items of some types another class."""
    kind = data[at]
    if kind == NULL:
        return None, at + 1
    if kind <= LONG:
        number = WHOLE.unpack_from(data, at)[1]
        return (bool(number) if kind == BOOLEAN else number), at + WHOLE.size
    if kind <= DOUBLE:
        return REAL.unpack_from(data, at)[1], at + REAL.size
    if kind == DATETIME:
        _, millis, offset = TIME.unpack_from(data, at)
        return (EPOCH + millis * MILLISECOND).astimezone(datetime.timezone(offset * MILLISECOND)), at + TIME.size
    count = COUNT.unpack_from(data, at)[1]
    at += COUNT.size
    if kind < MAP:
        raw = data[at : at + count]
        if kind <= CHARS:
            return (raw.decode() if kind == CHARS else Bytes(raw)), at + count
        return (int(raw) if kind == BIGINTEGER else decimal.Decimal(raw.decode())), at + count
    items = []
    for _ in range(count):
        convert = conversions.get(data[at])
        item, at = decode(data, at, conversions)
        items.append(convert(item) if convert else item)
    if kind == MAP:
        return dict(zip(items[::2], items[1::2], strict=True)), at
    return (tuple(items) if kind == TUPLE else items), at


def _encode_text(kind: int, raw: bytes, out: bytearray) -> None:
    out += COUNT.pack(kind, len(raw))
    out += raw


def encode(value: Any, out: bytearray) -> None:
    if value is None:
        out.append(NULL)
    elif isinstance(value, str):
        _encode_text(CHARS, str.encode(value, errors="replace"), out)
    elif isinstance(value, int) and -(2**63) <= value < 2**63:
        out += WHOLE.pack(BOOLEAN if isinstance(value, bool) else INT if -(2**31) <= value < 2**31 else LONG, value)
    elif isinstance(value, float):
        out += REAL.pack(DOUBLE, value)
    elif isinstance(value, int | decimal.Decimal):
        _encode_text(BIGINTEGER if isinstance(value, int) else BIGDECIMAL, str(value).encode(), out)
    elif isinstance(value, bytes | bytearray | array.array):
        _encode_text(BYTES, bytes(value), out)
    elif isinstance(value, datetime.datetime):
        time = value if value.tzinfo else value.astimezone()
        out += TIME.pack(DATETIME, (time - EPOCH) // MILLISECOND, (time.utcoffset() or 0 * MILLISECOND) // MILLISECOND)
    else:
        _encode_collection(value, out)


def _encode_collection(value: Any, out: bytearray) -> None:
    items: list[Any]
    if isinstance(value, dict):
        kind, items = MAP, [part for key, item in value.items() for part in (str(key), item)]
    elif isinstance(value, tuple):
        kind, items = TUPLE, list(value)
    elif hasattr(value, "__iter__"):
        kind, items = BAG, [item if isinstance(item, tuple) else (item,) for item in value]
    else:
        raise TypeError(f"Pig has no type for a result of the class {type(value).__name__}")
    out += COUNT.pack(kind, len(items))
    for item in items:
        encode(item, out)
