"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
from graphlib import TopologicalSorter

import grimp
import pytest

from mcterm.learning.methods import METHODS
from mcterm.render.views import VIEWS
from mcterm.worlds.kinds import KINDS
from mcterm.worlds.kinds.table import TableLevel
from tests.helpers import ROOT

SOURCES = {
    path.relative_to(ROOT / "mcterm").as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in (ROOT / "mcterm").rglob("*.py")
}


def places(is_at_fault, allowed=()):
    return [
        f"{name}:{node.lineno}"
        for name, tree in SOURCES.items()
        if not name.startswith(tuple(allowed))
        for node in ast.walk(tree)
        if is_at_fault(node)
    ]


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions, and for types alone, count too."""
    graph = grimp.build_graph("mcterm", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(SOURCES)


@pytest.mark.parametrize(
    ("table", "classes", "homes"),
    [
        ({*KINDS, TableLevel.kind}, [*KINDS.values(), TableLevel], ["worlds/kinds/"]),
        (METHODS, map(type, METHODS.values()), ["learning/methods.py"]),
        (VIEWS, map(type, VIEWS.values()), ["render/views.py"]),
    ],
    ids=["kinds", "methods", "views"],
)
def test_nothing_asks_which_one_it_has(table, classes, homes):
    class_names = {each.__name__ for each in classes}
    names = set(table) - {"policy", "visits", "error"}  # also the names of settings and of a curve

    def asks(node):
        if isinstance(node, ast.Compare):
            compared = [
                part for side in (node.left, *node.comparators) for part in getattr(side, "elts", [side])
            ]
            return any(isinstance(part, ast.Constant) and part.value in names for part in compared)
        is_class_test = isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass")
        return is_class_test and any(getattr(part, "id", None) in class_names for part in ast.walk(node))

    assert places(asks, homes) == []


def test_only_the_kernel_and_the_methods_know_the_updates_by_number():
    def names_an_update(node):
        return getattr(node, "id", getattr(node, "attr", None)) in (
            "ON_POLICY",
            "WEIGHTED",
            "SARSA",
            "Q_LEARNING",
        )

    assert (
        places(names_an_update, ["learning/kernel.py", "learning/kernel_data.py", "learning/methods.py"])
        == []
    )


def test_an_if_is_written_as_an_if():
    def is_truth(node):
        negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        return negation or isinstance(node, ast.Compare) or ast.unparse(node).startswith("bool(")

    def is_a_trick(node):
        if isinstance(node, ast.IfExp):
            return isinstance(node.body, ast.IfExp) or isinstance(node.orelse, ast.IfExp)
        return (
            isinstance(node, ast.BinOp)
            and isinstance(node.op, ast.Mult | ast.Add | ast.Sub)
            and any(map(is_truth, (node.left, node.right)))
        )

    assert places(is_a_trick) == []
