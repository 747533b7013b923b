import pytest
import yaml

from robostream_sim.scene import load_scene


@pytest.fixture
def scene(tmp_path):
    """Makes a scene from the entries of a scene file."""

    def load(*objects, disturbances=()):
        path = tmp_path / "scene.yaml"
        path.write_text(yaml.safe_dump({"format": 1, "objects": objects, "disturbances": disturbances}))
        return load_scene(path)

    return load
