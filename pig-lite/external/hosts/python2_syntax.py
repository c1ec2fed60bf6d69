"""Turns the source of Python 2 into a tree that means the same in Python 3, given python2_builtins.py."""

import ast
import importlib
import re
import warnings
from typing import Any

from python2_builtins import CHANGED_ATTRIBUTES
from python2_text import Unsupported, narrow

SYNTAX_FIXES = ("print", "except", "raise", "ne", "repr", "tuple_params", "exec", "paren")
ITERATING = {"list", "tuple", "sorted", "max", "min", "sum", "enumerate", "zip", "map", "filter", "iter", "reduce"}
ORDERINGS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
LITERAL = re.compile(
    r"""\#[^\n]*
    | (?P<prefix>\b[ubrUBR]{1,2})? (?P<quote>'{3}|"{3}|'|") (?P<body>(?:\\.|[^\\])*?) (?P=quote)
    | (?<![\w.]) (?<![\d.][eE][-+]) (?P<number>0[xX][\da-fA-F]+|\d+) (?P<long>[lL])? (?![\w.])""",
    re.VERBOSE | re.DOTALL,
)


def _respell_literals(source: str, encoding: str) -> str:
    """Afterwards exactly the unicode literals start with u, and the others have one character for each byte."""
    all_unicode = re.search(r"^from __future__ import [\w\s,(]*\bunicode_literals", source, re.MULTILINE)

    def respell(match: re.Match[str]) -> str:
        if match["number"]:
            number = re.sub(r"^0(?=\d)", "0o", match["number"])
            return f"_python2_long({number})" if match["long"] else number
        if not match["quote"]:
            return match[0]
        prefix, body = (match["prefix"] or "").lower(), match["body"]
        if "u" in prefix or (all_unicode and "b" not in prefix):
            if "r" in prefix:
                body = re.sub(r"""\\([^uU])""", lambda m: "\\\\" + ("\\" if m[1] in "\\'\"" else "") + m[1], body)
            return "u" + match["quote"] + body + match["quote"]
        if "r" not in prefix:
            body = re.sub(r"\\.", lambda m: "\\" + m[0] if m[0][1] in "uUN" else m[0], body)
        return prefix.replace("b", "") + match["quote"] + body.encode(encoding).decode("latin-1") + match["quote"]

    return LITERAL.sub(respell, source)


def _helper(name: str) -> ast.expr:
    return ast.Name(f"_python2_{name}", ast.Load())


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_helper(name), list(arguments), []), arguments[0])


def _refuse_leaked_variables(function: ast.FunctionDef) -> None:
    """In Python 2 a list comprehension assigns to the function's own variable."""
    leaked: set[str] = set()

    def walk(node: ast.AST, bound: frozenset[str]) -> None:
        if isinstance(node, ast.Name) and node.id not in bound:
            if node.id in leaked and isinstance(node.ctx, ast.Load):
                raise Unsupported(f"reading {node.id} after a list comprehension has set it (line {node.lineno})")
            leaked.discard(node.id)
        targets = [name for loop in getattr(node, "generators", ()) for name in ast.walk(loop.target)]
        own = {name.id for name in targets if isinstance(name, ast.Name)}
        if isinstance(node, ast.Lambda | ast.FunctionDef):
            own = {argument.arg for argument in node.args.args} if node is not function else set()
        before = set(leaked)
        first = node.value if isinstance(node, ast.Assign) else node.iter if isinstance(node, ast.For) else None
        for child in sorted(ast.iter_child_nodes(node), key=lambda child: child is not first):
            walk(child, bound | own)
        if isinstance(node, ast.ListComp):
            leaked.update(own - bound)
        elif isinstance(node, ast.Return | ast.If):
            # What follows need not come after the comprehension when the code runs.
            leaked.intersection_update(before)

    walk(function, frozenset())


class _Rewriter(ast.NodeTransformer):
    def __init__(self, divides_truly: bool, scope: dict[str, Any]) -> None:
        self.operators: dict[type, str] = {ast.Mod: "modulo"}
        if not divides_truly:
            self.operators[ast.Div] = "divide"
        self.scope = scope

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, str) or node.kind == "u":
            return node
        name = f"text{len(self.scope)}"
        self.scope[f"_python2_{name}"] = narrow(node.value)
        return ast.copy_location(_helper(name), node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        raise SyntaxError(f"Python 2 has no f-strings (line {node.lineno}); USING streaming_python takes Python 3")

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = self.operators.get(type(node.op))
        return _call(name, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        name = self.operators.get(type(node.op))
        if not name:
            return node
        current = ast.copy_location(ast.parse(ast.unparse(node.target), mode="eval").body, node)
        return ast.copy_location(ast.Assign([node.target], _call(name, current, node.value)), node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        kinds = [type(operator) for operator in node.ops]
        if len(kinds) > 1:
            if all(kind in ORDERINGS for kind in kinds):
                node.left, *node.comparators = (_call("ordered", each) for each in (node.left, *node.comparators))
            return node
        if kinds[0] in ORDERINGS:
            return _call(ORDERINGS[kinds[0]], node.left, *node.comparators)
        if kinds[0] in (ast.In, ast.NotIn):
            test = _call("contains", node.left, *node.comparators)
            return test if kinds[0] is ast.In else ast.copy_location(ast.UnaryOp(ast.Not(), test), node)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        changed = node.attr in CHANGED_ATTRIBUTES and isinstance(node.ctx, ast.Load)
        return _call("attribute", node.value, ast.Constant(node.attr)) if changed else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name, method = getattr(node.func, "id", None), getattr(node.func, "attr", None)
        self.generic_visit(node)
        if (name in ITERATING or method in ("join", "extend")) and not (name in ("max", "min") and node.args[1:]):
            node.args = [each if isinstance(each, ast.Starred) else _call("in_order", each) for each in node.args]
        if name in ("int", "float"):
            node.func, node.args = _helper("number"), [node.func, *node.args]
        elif name == "type" and len(node.args) == 1:
            node.func = _helper("type")
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _call("in_order", node.iter)
        return node

    visit_comprehension = visit_For

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        _refuse_leaked_variables(node)
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        self.generic_visit(node)
        node.decorator_list.append(_helper("adapt_class"))
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(ast.Call(_helper("check_caught"), [], [])))
        return node


def _parse_statements(source: str, path: str) -> ast.Module:
    try:
        tree = ast.parse(source, path)
        # Python 3 would read this statement as a shift.
        if re.search(r"^\s*print\s*>>", source, re.MULTILINE):
            raise SyntaxError("print >> needs the package python3-lib2to3")
    except SyntaxError as error:
        try:
            tool = importlib.import_module("lib2to3.refactor").RefactoringTool(
                [f"lib2to3.fixes.fix_{fix}" for fix in SYNTAX_FIXES]
            )
            tree = ast.parse(str(tool.refactor_string(source + "\n", path)), path)
        except Exception:
            raise error from None
    return tree


def parse(source: str, encoding: str, path: str, scope: dict[str, Any]) -> ast.Module:
    """Adds the file's byte strings to `scope`, in which the tree must run."""
    with warnings.catch_warnings(action="ignore"):
        tree = _parse_statements(_respell_literals(source, encoding), path)
    future = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    _Rewriter(any(alias.name == "division" for node in future for alias in node.names), scope).visit(tree)
    return ast.fix_missing_locations(tree)
