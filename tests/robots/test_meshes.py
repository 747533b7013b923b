import numpy as np
import pytest
import trimesh

from arms import FILE, URDF, changed, own_arm
from robostream_bt.errors import InputError
from robostream_bt.geometry.mass import volume
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.robot.urdf.bounding_shapes import enclosing

BASE = '<cylinder radius="0.075" length="0.098"/>'
BLOCK = trimesh.creation.box((0.2, 0.1, 0.05))


def base_size(folder, filename, more="", file=FILE):
    folder.mkdir(parents=True, exist_ok=True)
    robot = own_arm(folder, changed(URDF, (BASE, f'<mesh filename="{filename}" {more}/>')), file)
    (solid,) = robot.links[0].solids
    return solid.shape.size


def saved(path, mesh=BLOCK):
    path.parent.mkdir(parents=True, exist_ok=True)
    mesh.export(path, file_type=path.suffix[1:].lower())
    return path


@pytest.mark.parametrize("suffix", ["stl", "STL", "obj", "dae", "ply", "glb"])
def test_each_format_is_read(tmp_path, suffix):
    saved(tmp_path / f"meshes/base.{suffix}")
    assert base_size(tmp_path, f"meshes/base.{suffix}") == pytest.approx(BLOCK.extents, abs=1e-6)


@pytest.mark.parametrize("clone", ["acme", "acme_description-main"])
def test_a_package_is_found_around_the_urdf(tmp_path, clone):
    saved(tmp_path / clone / "meshes/base.stl")
    assert base_size(tmp_path / clone / "urdf", "package://acme/meshes/base.stl")[0] == pytest.approx(0.2)


def test_a_package_is_found_in_a_sourced_workspace(tmp_path, monkeypatch):
    saved(tmp_path / "install/share/acme/base.stl")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "install"))
    assert base_size(tmp_path, "package://acme/base.stl")[0] == pytest.approx(0.2)


def test_a_package_is_found_where_the_robot_file_says(tmp_path):
    saved(tmp_path / "vendor/base.stl")
    size = base_size(tmp_path, "package://acme/base.stl", file=FILE + "packages: {acme: vendor}")
    assert size[0] == pytest.approx(0.2)


def test_millimetres_are_refused_until_they_are_scaled(tmp_path):
    path = saved(tmp_path / "base.stl", BLOCK.copy().apply_scale(1000))
    with pytest.raises(InputError, match=r'ur5e.urdf:7: .*200 m across.*scale="0.001'):
        base_size(tmp_path, f"file://{path}")
    assert base_size(tmp_path, f"file://{path}", 'scale="0.001 0.001 0.001"')[0] == pytest.approx(0.2)


def test_a_collada_file_has_its_own_unit(tmp_path):
    path = saved(tmp_path / "base.dae", BLOCK.copy().apply_scale(1000))
    path.write_text(changed(path.read_text(), ("<asset>", '<asset><unit name="mm" meter="0.001"/>')))
    assert base_size(tmp_path, "base.dae")[0] == pytest.approx(0.2)


@pytest.mark.parametrize("name", ["base.stl", "base.dae", "base.obj"])
def test_a_broken_mesh_is_named(tmp_path, name):
    (tmp_path / name).write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(InputError, match=rf"ur5e.urdf:7: .*{name}: the mesh (has no faces|cannot be read)"):
        base_size(tmp_path, name)


def test_a_bent_link_is_enclosed_closely():
    tube = trimesh.creation.cylinder(0.04, segment=[(0, 0, 0), (0.4, 0, 0)])
    motor = trimesh.creation.cylinder(0.06, segment=[(0, 0, -0.05), (0, 0, 0.2)])
    known, others = (trimesh.sample.sample_surface(tube + motor, 3000, seed=seed)[0] for seed in (0, 1))
    solids = enclosing(known)
    assert np.min([signed_distance(solid, others) for solid in solids], axis=0).max() < 0.002
    assert sum(map(volume, solids)) < 1.3 * (tube.volume + motor.volume)


def test_a_tube_between_two_motors_is_enclosed_closely():
    parts = [trimesh.creation.cylinder(0.035, segment=[(0.06, 0, 0), (0.36, 0, 0)])]
    parts += [trimesh.creation.cylinder(0.06, segment=[(x, 0, -0.07), (x, 0, 0.07)]) for x in (0, 0.42)]
    solids = enclosing(trimesh.sample.sample_surface(sum(parts), 3000, seed=0)[0])
    assert sum(map(volume, solids)) < 1.4 * sum(part.volume for part in parts)
