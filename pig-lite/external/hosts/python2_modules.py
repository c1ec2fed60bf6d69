"""The modules of Python 2's library that Python 3 has renamed or changed."""

import functools
import importlib
import itertools
import math
import types
from collections.abc import Callable
from typing import Any

import python2_order as order
from python2_builtins import NAMES, Binary, binary, divide
from python2_hashing import pairs, signed
from python2_text import ByteString, Long, Unicode, Unsupported, narrow, narrow_all, to_bytes

Names = dict[str, Any]
RENAMED = {
    "ConfigParser": "configparser",
    "HTMLParser": "html.parser",
    "Queue": "queue",
    "StringIO": "io",
    "cStringIO": "io",
    "cPickle": "pickle",
    "htmlentitydefs": "html.entities",
    "httplib": "http.client",
    "md5": "hashlib",
    "sha": "hashlib",
    "urllib": "urllib.parse",
    "urllib2": "urllib.request",
    "urlparse": "urllib.parse",
}


def _all_binary(module: Any) -> Names:
    functions = (types.FunctionType, types.BuiltinFunctionType)
    return {name: binary(value) for name, value in vars(module).items() if isinstance(value, functions)}


def _checksums(module: Any) -> Names:
    def checksum(function: Any) -> Any:
        return lambda data, *start: signed(function(to_bytes(data), *(value % 2**32 for value in start)))

    names = [name for name in ("crc32", "adler32") if hasattr(module, name)]
    return _all_binary(module) | {name: checksum(getattr(module, name)) for name in names}


def _hashlib(module: Any) -> Names:
    return _all_binary(module) | {"new": lambda name, data=b"": Binary(module.new(name, to_bytes(data)))}


def _hmac(module: Any) -> Names:
    def new(key: str, msg: str | None = None, digestmod: Any = None) -> Binary:
        return Binary(module.new(to_bytes(key), to_bytes(msg), digestmod().name if digestmod else "md5"))

    return {"new": new}


def _math(_module: Any) -> Names:
    def whole(function: Callable[[float], int]) -> Callable[[float], float]:
        return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x

    return {"floor": whole(math.floor), "ceil": whole(math.ceil)}


def _random(module: Any) -> Names:
    def seed(value: Any = None) -> None:
        if value is not None:
            raise Unsupported("random numbers from a seed")

    def generator(value: Any = None) -> Any:
        seed(value)
        made = module.Random()
        made.seed = seed
        return made

    return {"seed": seed, "Random": generator}


def _string(module: Any) -> Names:
    def function(name: str) -> Any:
        return lambda text, *arguments: NAMES["_python2_attribute"](text, name)(*arguments)

    methods = "capitalize center count find index ljust lower lstrip replace rfind rjust rsplit rstrip split strip"
    names = {name: narrow(value) for name, value in vars(module).items() if type(value) is str and name[0] != "_"}
    names |= {name: names[f"ascii_{name}"] for name in ("letters", "lowercase", "uppercase")}
    return (
        names
        | {name: function(name) for name in (*methods.split(), "swapcase", "translate", "upper", "zfill")}
        | {"join": lambda words, sep=" ": narrow(sep).join(words) if sep == " " else sep.join(words)}
        | {"maketrans": binary(bytes.maketrans), "atoi": int, "atol": Long, "atof": float}
    )


def _urls(module: Any) -> Names:
    def quote(text: str, safe: str = "/") -> str:
        quoted = module.quote(to_bytes(text), safe)
        return narrow(quoted if "~" in safe else quoted.replace("~", "%7E"))

    def quote_plus(text: str, safe: str = "") -> str:
        return narrow(quote(text, safe + " ")).replace(narrow(" "), narrow("+"))

    def like(text: str, result: Any) -> Any:
        return narrow_all(result) if isinstance(text, ByteString) else result

    def unquote(text: str) -> Any:
        return like(text, module.unquote(text, "latin-1"))

    def parse_qsl(text: str, *options: Any, **named: Any) -> Any:
        return like(text, module.parse_qsl(text.replace(";", "&"), *options, **named, encoding="latin-1"))

    def parse_qs(text: str, *options: Any, **named: Any) -> dict[str, list[str]]:
        fields: dict[str, list[str]] = {}
        for name, value in parse_qsl(text, *options, **named):
            fields.setdefault(name, []).append(value)
        return fields

    def urlencode(query: Any) -> str:
        fields = pairs(query) if isinstance(query, dict) else query
        return narrow("&".join("=".join(quote_plus(ByteString(part)) for part in pair) for pair in fields))

    names = {each.__name__: each for each in (quote, quote_plus, unquote, parse_qsl, parse_qs, urlencode)}
    return names | {"unquote_plus": lambda text: unquote(text.replace(narrow("+"), narrow(" ")))}


def _json(module: Any) -> Names:
    def widen(value: Any) -> Any:
        if isinstance(value, dict):
            return {widen(key): widen(item) for key, item in pairs(value)}
        if isinstance(value, list | tuple):
            return list(map(widen, value))
        return Unicode(value, "utf-8") if isinstance(value, ByteString) else value

    def dumps(value: Any, **options: Any) -> Any:
        text = module.dumps(widen(value), **{"separators": (", ", ": ")} | options)
        return narrow(text) if text.isascii() else text

    return {"dumps": dumps, "loads": lambda text, **options: module.loads(widen(text), **options)}


CHANGES: dict[str, Callable[[Any], Names]] = {
    "base64": lambda module: (
        _all_binary(module) | {"encodestring": binary(module.encodebytes), "decodestring": binary(module.decodebytes)}
    ),
    "binascii": _checksums,
    "hashlib": _hashlib,
    "hmac": _hmac,
    "itertools": lambda _: {
        "izip": zip,
        "imap": map,
        "ifilter": filter,
        "ifilterfalse": itertools.filterfalse,
        "izip_longest": itertools.zip_longest,
    },
    "json": _json,
    "math": _math,
    "md5": lambda module: dict.fromkeys(("new", "md5"), binary(module.md5)),
    "operator": lambda _: order.COMPARISONS | {"div": divide},
    "random": _random,
    "re": lambda _: importlib.import_module("python2_re").NAMES,
    "sha": lambda module: dict.fromkeys(("new", "sha"), binary(module.sha1)),
    "string": _string,
    "struct": _all_binary,
    "sys": lambda _: {"maxint": 2**31 - 1, "maxsize": 2**31 - 1, "version_info": (2, 7)},
    "types": lambda _: {
        "NoneType": type(None),
        "StringType": ByteString,
        "UnicodeType": Unicode,
        "StringTypes": (ByteString, Unicode),
        "LongType": Long,
        **{f"{kind.__name__.title()}Type": kind for kind in (int, float, list, tuple, dict)},
    },
    "urllib": _urls,
    "urlparse": _urls,
    "zlib": _checksums,
}


@functools.cache
def find(name: str) -> types.ModuleType | None:
    """Returns nothing for a module that Python 3 has as it was."""
    if name not in CHANGES and name not in RENAMED:
        return None
    modern = importlib.import_module(RENAMED.get(name, name))

    def missing(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        raise Unsupported(f"{name}.{attribute}")

    module = types.ModuleType(name)
    vars(module).update(vars(modern), __getattr__=missing)
    vars(module).update(CHANGES[name](modern) if name in CHANGES else {})
    vars(module).pop("__all__", None)
    return module
