"""Python 2's `re`: ASCII classes unless asked, and other rules for empty matches and for templates."""

import functools
import re
from collections.abc import Callable, Iterator
from typing import Any

from python2_text import ByteString, narrow, narrow_all

GLOBAL_FLAGS = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|\(\?([iLmsux]+)\)", re.DOTALL)
TEMPLATE_ESCAPE = re.compile(r"\\(?:g<(\w+)>|0[0-7]{0,2}|[0-7]{3}|(\d\d?)|(.))", re.DOTALL)


def _like(subject: str, result: Any) -> Any:
    return narrow_all(result) if isinstance(subject, ByteString) else result


class _ByteMatch:
    def __init__(self, match: re.Match[str]) -> None:
        self._match = match

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._match, name)
        return (lambda *arguments: narrow_all(value(*arguments))) if callable(value) else value

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {narrow(name): narrow_all(group) for name, group in self._match.groupdict(default).items()}


def _typed(match: re.Match[str] | None) -> Any:
    return _ByteMatch(match) if match and isinstance(match.string, ByteString) else match


def _expand(template: str, match: re.Match[str]) -> str:
    def replace(escape: re.Match[str]) -> str:
        if name := escape[1] or escape[2]:
            group = match[int(name) if name.isdigit() else name]
            if group is None:
                raise re.error("unmatched group")
            return group
        return escape[0] if escape[3] and escape[3] not in "abfnrtv\\" else match.expand(escape[0])

    return TEMPLATE_ESCAPE.sub(replace, template) if "\\" in template else template


class Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        # Python 2 takes flags anywhere in the pattern.
        for letter in "".join(GLOBAL_FLAGS.findall(pattern)):
            flags |= getattr(re, letter.upper())
        bare = GLOBAL_FLAGS.sub(lambda match: "" if match[1] else match[0], pattern)
        self._compiled = re.compile(bare, flags & ~re.LOCALE | (0 if flags & re.UNICODE else re.ASCII))
        self.pattern, self.flags = pattern, int(flags)
        self.groups, self.groupindex = self._compiled.groups, dict(self._compiled.groupindex)

    def match(self, string: str, *bounds: int) -> Any:
        return _typed(self._compiled.match(string, *bounds))

    def search(self, string: str, *bounds: int) -> Any:
        return _typed(self._compiled.search(string, *bounds))

    def _matches(self, string: str, pos: int = 0, endpos: int = 2**62) -> Iterator[re.Match[str]]:
        while pos <= len(string) and (match := self._compiled.search(string, pos, endpos)):
            yield match
            pos = max(match.end(), match.start() + 1)

    def finditer(self, string: str, *bounds: int) -> Any:
        return map(_typed, self._matches(string, *bounds))

    def findall(self, string: str, *bounds: int) -> Any:
        matches = self._matches(string, *bounds)
        found = [match.groups("") if self.groups > 1 else match[self.groups] or "" for match in matches]
        return _like(string, found)

    def split(self, string: str, maxsplit: int = 0) -> Any:
        parts: list[Any] = []
        at = done = 0
        for match in self._matches(string):
            if match[0]:
                parts += (string[at : match.start()], *match.groups())
                at, done = match.end(), done + 1
                if done == maxsplit:
                    break
        return _like(string, [*parts, string[at:]])

    def subn(self, repl: Any, string: str, count: int = 0) -> tuple[str, int]:
        parts: list[str] = []
        at = done = 0
        for match in self._matches(string):
            if done and match.end() == at:
                continue
            parts += (string[at : match.start()], repl(_typed(match)) or "" if callable(repl) else _expand(repl, match))
            at, done = match.end(), done + 1
            if done == count:
                break
        joined = "".join([*parts, string[at:]])
        return (joined if type(repl) is str and done else _like(string, joined)), done

    def sub(self, repl: Any, string: str, count: int = 0) -> str:
        return self.subn(repl, string, count)[0]


@functools.lru_cache(maxsize=512)
def _compile(pattern: str | Pattern, flags: int = 0) -> Pattern:
    return pattern if isinstance(pattern, Pattern) else Pattern(pattern, flags)


def _function(name: str, flags_at: int) -> Callable[..., Any]:
    def call(pattern: str | Pattern, *arguments: Any, flags: int = 0, **named: Any) -> Any:
        compiled = _compile(pattern, arguments[flags_at] if len(arguments) > flags_at else flags)
        return getattr(compiled, name)(*arguments[:flags_at], **named)

    return call


def _escape(text: str) -> str:
    escaped = re.sub(r"[^a-zA-Z0-9]", r"\\\g<0>", text)
    return narrow(escaped) if isinstance(text, ByteString) else escaped


FLAGS_AT = {"match": 1, "search": 1, "findall": 1, "finditer": 1, "split": 2, "sub": 3, "subn": 3}
NAMES = {name: _function(name, at) for name, at in FLAGS_AT.items()} | {"compile": _compile, "escape": _escape}
