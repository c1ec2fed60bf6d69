"""The decorators that Python functions for Pig use."""

from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


def _marker(attribute: str) -> Callable[[str], Callable[[Function], Function]]:
    def with_value(value: str) -> Callable[[Function], Function]:
        def mark(function: Function) -> Function:
            setattr(function, attribute, value)
            return function

        return mark

    return with_value


outputSchema = _marker("outputSchema")
outputSchemaFunction = _marker("outputSchemaFunction")
schemaFunction = _marker("schemaFunction")
