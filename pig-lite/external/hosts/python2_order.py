"""Python 2 orders any two values: None first, then numbers, then the rest by the names of their types."""

import datetime
import functools
import numbers
import operator
from collections.abc import Callable
from typing import Any

from python2_text import Unsupported


def _rank(value: Any) -> tuple[int, str]:
    if value is None:
        return 0, ""
    if isinstance(value, numbers.Number):
        return 1, ""
    return 2, "unicode" if type(value) is str else type(value).__name__


def compare(a: Any, b: Any) -> int:
    try:
        return int(a > b) - int(a < b)
    except TypeError:
        if any(isinstance(each, datetime.date | datetime.time | datetime.timedelta) for each in (a, b)):
            raise
    if _rank(a) != _rank(b):
        return compare(_rank(a), _rank(b))
    if isinstance(a, list | tuple):
        return next(filter(None, map(compare, a, b)), len(a) - len(b))
    if a == b:
        return 0
    raise Unsupported(f"the order of two values of the class {type(a).__name__}")


ordered = functools.cmp_to_key(compare)


def _comparison(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def holds(a: Any, b: Any) -> Any:
        try:
            return test(a, b)
        except TypeError:
            return test(compare(a, b), 0)

    return holds


COMPARISONS = {name: _comparison(getattr(operator, name)) for name in ("lt", "le", "gt", "ge")}


def _by_key(choose: Callable[..., Any], items: Any, key: Any, **options: Any) -> Any:
    items = list(items)
    try:
        return choose(items, key=key, **options)
    except TypeError:
        return choose(items, key=(lambda item: ordered(key(item))) if key else ordered, **options)


def sort(items: Any, cmp: Any = None, key: Any = None, reverse: bool = False) -> Any:
    if cmp is None:
        return _by_key(sorted, items, key, reverse=reverse)
    wrap = functools.cmp_to_key(cmp)
    return sorted(items, key=(lambda item: wrap(key(item))) if key else wrap, reverse=reverse)


def sort_in_place(items: list[Any], *arguments: Any, **options: Any) -> None:
    items[:] = sort(items, *arguments, **options)


def extreme(choose: Callable[..., Any], *values: Any, key: Any = None) -> Any:
    return _by_key(choose, values[0] if len(values) == 1 else values, key)
