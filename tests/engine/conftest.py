import pytest

from engine.support import Double, Play, document
from robostream_bt.engine import Registry, Tree, check_tree, load_tree


@pytest.fixture
def registry():
    registry = Registry()
    registry.add(Play)
    registry.add(Double)
    return registry


@pytest.fixture
def write(tmp_path):
    def write(text, name="tree.xml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def load(write, registry):
    return lambda body, rest="", **options: Tree(load_tree(write(document(body, rest)), registry), **options)


@pytest.fixture
def check(write, registry):
    return lambda body, rest="", **options: check_tree(write(document(body, rest)), registry, **options)
