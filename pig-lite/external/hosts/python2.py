"""Lets functions that were written for Jython, which is Python 2.7, keep their meaning on Python 3."""

import ast
import builtins
import decimal
import functools
import importlib
import warnings
from typing import Any

SYNTAX_FIXES = ("print", "except", "raise", "ne", "numliterals", "repr", "tuple_params", "imports", "urllib")
RENAMED = {"iteritems": "items", "iterkeys": "keys", "itervalues": "values", "has_key": "__contains__"}


def _divide(a: Any, b: Any) -> Any:
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b


def _round(number: float, digits: int = 0) -> float:
    return float(decimal.Decimal(number).quantize(decimal.Decimal(1).scaleb(-digits), decimal.ROUND_HALF_UP))


def _listed(value: Any) -> Any:
    lazy: Any = (map, filter, zip, range, type({}.keys()), type({}.values()), type({}.items()))
    return list(value) if isinstance(value, lazy) else value


NAMES = {
    "unicode": str,
    "basestring": str,
    "long": int,
    "unichr": chr,
    "xrange": builtins.range,
    "reduce": functools.reduce,
    "cmp": lambda a, b: (a > b) - (a < b),
    "round": _round,
    "__divide": _divide,
    "__listed": _listed,
}


class _Rewriter(ast.NodeTransformer):
    def __init__(self, divides_truly: bool) -> None:
        self.divides_truly = divides_truly

    @staticmethod
    def _call(name: str, *arguments: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), arguments[0])

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        divides = isinstance(node.op, ast.Div) and not self.divides_truly
        return self._call("__divide", node.left, node.right) if divides else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div) or self.divides_truly:
            return node
        current = ast.copy_location(ast.parse(ast.unparse(node.target), mode="eval").body, node)
        return ast.copy_location(ast.Assign([node.target], self._call("__divide", current, node.value)), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute):
            node.func.attr = RENAMED.get(node.func.attr, node.func.attr)
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        return (
            self._call("__listed", node)
            if name in ("map", "filter", "zip", "range", "keys", "values", "items")
            else node
        )


def parse(source: str, path: str) -> ast.Module:
    try:
        tree = ast.parse(source, path)
    except SyntaxError as error:
        try:
            with warnings.catch_warnings(action="ignore"):
                tool = importlib.import_module("lib2to3.refactor").RefactoringTool(
                    [f"lib2to3.fixes.fix_{fix}" for fix in SYNTAX_FIXES]
                )
            tree = ast.parse(str(tool.refactor_string(source + "\n", path)), path)
        except Exception:
            raise error from None
    future = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    _Rewriter(any(alias.name == "division" for node in future for alias in node.names)).visit(tree)
    return ast.fix_missing_locations(tree)
