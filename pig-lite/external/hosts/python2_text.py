"""Python 2's two kinds of string, its long, and the way that it prints values.

A plain `str` stands for `unicode`. A `ByteString` stands for Python 2's `str`, with one character for each byte. That
is how Jython keeps it too, and how Jython hands it to Pig.
"""

import codecs
import functools
import re
from collections.abc import Callable
from typing import Any

from python2_hashing import in_order, pairs

BINARY_CODECS = ("hex", "base64", "zlib")
MIXING = (
    "count endswith find index lstrip partition replace rfind rindex rpartition rsplit rstrip split startswith strip"
)
UNMIXED = (
    "capitalize center expandtabs isalnum isalpha isdigit islower isspace istitle isupper ljust lower rjust splitlines "
    "swapcase title upper zfill"
)
LONG_OPERATORS = "abs add and floordiv lshift mod mul neg or pow radd rand rfloordiv rmod rmul rshift rsub sub xor"


class Unsupported(BaseException):
    """Jython would give another result. The function's own handlers never see this, so it cannot turn into a null."""

    def __str__(self) -> str:
        return f"Sengi cannot give Jython's result for {self.args[0]}"


class ByteString(str):
    __slots__ = ()

    def __new__(cls, value: Any = "") -> "ByteString":
        if type(value) is str:
            value.encode("ascii")
        return narrow(show(value))

    def __repr__(self) -> str:
        return ascii(str.__str__(self))

    def __getitem__(self, index: Any) -> str:
        return narrow(str.__getitem__(self, index))

    def __iter__(self) -> Any:
        return map(narrow, str.__iter__(self))

    def __add__(self, other: Any) -> Any:
        return _kind_of(self, other)(str.__add__(self, other))

    def __radd__(self, other: Any) -> Any:
        return _kind_of(self, other)(str.__add__(other, self)) if isinstance(other, str) else NotImplemented

    def __mul__(self, count: Any) -> str:
        return narrow(str.__mul__(self, count))

    __rmul__ = __mul__

    def join(self, items: Any) -> Any:
        items = list(items)
        return _kind_of(self, *items)(str.join(self, items))

    def format(self, *values: Any, **named: Any) -> str:
        for value in (*values, *named.values()):
            if type(value) is str:
                value.encode("ascii")
        return narrow(format_text(self, *values, **named))

    def translate(self, table: Any, deleted: str = "") -> str:
        return narrow(to_bytes(self).translate(to_bytes(table), to_bytes(deleted)).decode("latin-1"))


class Unicode(str):
    """What the name `unicode` means. Its values are plain `str`."""

    def __new__(cls, value: Any = "", encoding: str | None = None, errors: str = "strict") -> Any:
        if type(value) is str and encoding:
            raise TypeError("decoding Unicode is not supported")
        if encoding or isinstance(value, ByteString):
            return decode(value, encoding or "ascii", errors)
        return str.__str__(value.__unicode__() if hasattr(value, "__unicode__") else show(value))


class Long(int):
    __slots__ = ()

    def __new__(cls, value: Any = 0, *base: int) -> "Long":
        if isinstance(value, str) and not base:
            value = value.strip().removesuffix("L")
        return to_long(parse_number(int, value, *base))


narrow: Callable[[str], ByteString] = functools.partial(str.__new__, ByteString)
to_long: Callable[[int], Long] = functools.partial(int.__new__, Long)
ByteString.__name__, Unicode.__name__, Long.__name__ = "str", "unicode", "long"


def parse_number(kind: Any, *arguments: Any, **named: Any) -> Any:
    if arguments and isinstance(arguments[0], str) and "_" in arguments[0] and kind in (int, float):
        raise ValueError(f"invalid literal for {kind.__name__}(): {arguments[0]}")
    return kind(*arguments, **named)


def _kind_of(*operands: Any) -> Callable[[Any], Any]:
    """Returns what gives a result its type. Bytes that meet unicode must be ASCII, and give unicode."""
    if str not in map(type, operands):
        return narrow_all
    for operand in operands:
        if type(operand) is ByteString and not operand.isascii():
            to_bytes(operand).decode("ascii")
    return _unchanged


def _unchanged(value: Any) -> Any:
    return value


def narrow_all(value: Any) -> Any:
    """Makes byte strings of the text and bytes in a library's result."""
    kind = type(value)
    if kind is str:
        return narrow(value)
    if kind is bytes:
        return narrow(value.decode("latin-1"))
    return kind(map(narrow_all, value)) if kind is list or kind is tuple else value


def to_bytes(value: Any) -> Any:
    if isinstance(value, str):
        return str.encode(value, "latin-1" if isinstance(value, ByteString) else "ascii")
    return value


def encode(text: str, encoding: str = "ascii", errors: str = "strict") -> Any:
    if encoding.removesuffix("_codec") in BINARY_CODECS:
        return narrow_all(codecs.encode(to_bytes(text), encoding))
    return narrow_all(codecs.encode(Unicode(text), encoding, errors))


def decode(text: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
    if type(text) is str and not text.isascii():
        raise UnicodeDecodeError(encoding, text.encode(), 0, 1, "the text is unicode already")
    result = codecs.decode(to_bytes(text), encoding, errors)
    return result if isinstance(result, str) else narrow_all(result)


def contains(item: Any, whole: Any) -> bool:
    if isinstance(whole, str):
        _kind_of(item, whole)
    return item in whole


def _string_method(name: str) -> Callable[..., Any]:
    of_text, of_bytes = getattr(str, name), getattr(bytes, name)

    def method(text: str, *arguments: Any) -> Any:
        typed = _kind_of(text, *arguments)
        if typed is _unchanged or text.isascii():
            return typed(of_text(text, *arguments))
        # Bytes beyond ASCII are neither letters nor spaces.
        raw = [tuple(map(to_bytes, each)) if type(each) is tuple else to_bytes(each) for each in arguments]
        return typed(of_bytes(to_bytes(text), *raw))

    return method


def _long_operator(name: str) -> Callable[..., Any]:
    of_int = getattr(int, name)

    def operator(*operands: Any) -> Any:
        result = of_int(*operands)
        return to_long(result) if type(result) is int else result

    return operator


class _Whole(int):
    """Stands in for a long or a boolean while Python 3 formats it."""

    original: int

    def __str__(self) -> str:
        return str(self.original)

    def __repr__(self) -> str:
        return represent(self.original)

    def __format__(self, layout: str) -> str:
        return format(int(self), layout)


class _Float(float):
    def __index__(self) -> int:
        return int(float(self))

    def __str__(self) -> str:
        return format(float(self), ".12")

    def __format__(self, layout: str) -> str:
        return format(float(self), layout if re.search(r"\.\d|[a-zA-Z%]$", layout) else layout + ".12")


class _Shown:
    """Stands in for a value while Python 3 formats it."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __str__(self) -> str:
        return show(self._value)

    def __repr__(self) -> str:
        return represent(self._value)

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)

    def __getitem__(self, key: Any) -> Any:
        return shown(self._value[key])


def shown(value: Any) -> Any:
    if type(value) is float:
        return _Float(value)
    if type(value) is Long or type(value) is bool:
        whole = _Whole(value)
        whole.original = value
        return whole
    return _Shown(value) if value is None or isinstance(value, str | list | tuple | dict | set | type) else value


def show(value: Any) -> str:
    if isinstance(value, str):
        return value
    if type(value) is float:
        return format(value, ".12")
    return represent(value) if type(value) in (list, tuple, dict, set, frozenset, type) else str(value)


def represent(value: Any) -> str:
    kind = type(value)
    if kind is str:
        text = "u" + ascii(value)
    elif kind is Long or (kind is int and not -(2**31) <= value < 2**31):
        text = f"{value}L"
    elif kind is dict:
        text = "{" + ", ".join(f"{represent(key)}: {represent(item)}" for key, item in pairs(value)) + "}"
    elif kind is tuple:
        text = "(" + ", ".join(map(represent, value)) + (",)" if len(value) == 1 else ")")
    elif kind is list:
        text = "[" + ", ".join(map(represent, value)) + "]"
    elif kind is set or kind is frozenset:
        text = f"{kind.__name__}({represent(in_order(value))})"
    elif kind is type and (value.__module__ in ("builtins", __name__)):
        text = f"<type '{value.__name__}'>"
    else:
        text = repr(value)
    return narrow(text)


def format_text(template: str, *values: Any, **named: Any) -> str:
    return str.format(template, *map(shown, values), **{name: shown(value) for name, value in named.items()})


def modulo(left: Any, right: Any) -> Any:
    if not isinstance(left, str):
        return left % right
    if isinstance(right, dict) and "%(" in left:
        return _kind_of(left, *right.values())(str.__mod__(left, shown(right)))
    values = right if isinstance(right, tuple) else (right,)
    # %c needs a real string, and only %r needs another.
    wrapped = tuple(value if isinstance(value, str) and "%r" not in left else shown(value) for value in values)
    return _kind_of(left, *values)(str.__mod__(left, wrapped))


def _join(separator: str, items: Any) -> str:
    items = list(items)
    _kind_of(separator, *items)
    return separator.join(items)


# The methods of `unicode` that Python 3's `str` lacks or has changed.
UNICODE_METHODS: dict[str, Callable[..., Any]] = {name: _string_method(name) for name in MIXING.split()}
UNICODE_METHODS |= {"encode": encode, "decode": decode, "format": format_text, "join": _join}

for _name in (MIXING + " " + UNMIXED).split():
    setattr(ByteString, _name, _string_method(_name))
for _name, _method in (("encode", encode), ("decode", decode)):
    setattr(ByteString, _name, _method)
for _name in LONG_OPERATORS.split():
    setattr(Long, f"__{_name}__", _long_operator(f"__{_name}__"))
