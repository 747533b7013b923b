"""A cell file's meshes, as far as they go without Open3D."""

import codecs
import sys

import pytest
import trimesh

from robostream_bt import ComponentError, InputError, run
from robostream_bt.robot import load_cell

BOX = trimesh.creation.box((80, 40, 30)).apply_translation((500, 0, 15))


def cell_with(folder, entry, name="part.stl", content=None):
    (folder / "cad").mkdir(exist_ok=True)
    if content is None:
        BOX.export(folder / "cad" / name)
    else:
        (folder / "cad" / name).write_bytes(content)
    (path := folder / "cell.yaml").write_text(f"objects:\n  - name: part\n    {entry}\n")
    return path


def size_in(path):
    return load_cell(path).meshes[0].read_mesh().bounds.round(6).tolist()


CENTRED = [[-0.04, -0.02, -0.015], [0.04, 0.02, 0.015]]


@pytest.mark.parametrize("name", ["part.stl", "part.obj", "Part.PLY"])
@pytest.mark.parametrize("unit", ["units: Millimetres", "scale: 0.001"])
def test_a_mesh_is_read_beside_its_cell_file_in_metres_and_centred(tmp_path, name, unit):
    assert size_in(cell_with(tmp_path, f"mesh: cad\\{name}\n    {unit}", name)) == CENTRED


@pytest.mark.parametrize(
    ("name", "kind"), [("part.obj", "obj"), ("part.stl", "stl_ascii"), ("part.ply", "ply")]
)
def test_a_text_mesh_saved_on_windows_reads_the_same(tmp_path, name, kind):
    text = BOX.export(file_type=kind, **{"encoding": "ascii"} if kind == "ply" else {})
    lines = [
        line for line in (text if isinstance(text, bytes) else text.encode()).splitlines() if line[:1] != b"#"
    ]
    path = cell_with(
        tmp_path, f"mesh: cad/{name}\n    units: mm", name, codecs.BOM_UTF8 + b"\r\n".join(lines)
    )
    mesh = load_cell(path).meshes[0].read_mesh()
    assert (mesh.bounds.round(6).tolist(), round(mesh.area * 1e6)) == (CENTRED, BOX.area)


@pytest.mark.parametrize(
    ("entry", "content", "message"),
    [
        ("mesh: cad/part.stl", None, r"cell.yaml:3: .* 80 m long.*give its 'units'"),
        ("mesh: cad/other.stl", None, r"cell.yaml:3: .*other.stl: there is no such file"),
        ("mesh: cad/part.step", None, "must be one of .stl"),
        ("mesh: cad/part.stl", b"hello", "no faces|cannot be read"),
        ("mesh: cad/part.stl\n    shape: box", None, "leave out 'shape'"),
        ("shape: box\n    size: [0.1, 0.1, 0.1]\n    units: mm", None, "are for a mesh"),
        ("shape: box", None, "give a 'shape' and a 'size', or a 'mesh'"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(tmp_path, entry, content, message):
    with pytest.raises(InputError, match=message):
        load_cell(cell_with(tmp_path, entry, content=content))


def test_without_open3d_a_run_says_how_to_get_it_and_does_not_start(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "open3d", None)
    cell = cell_with(tmp_path, "mesh: cad/part.stl\n    units: mm")
    with pytest.raises(ComponentError, match=r"pip install '.\[open3d\]'"):
        run("stack-three", cell=cell, out=tmp_path / "run")
    assert not (tmp_path / "run" / "journal.jsonl").exists()
