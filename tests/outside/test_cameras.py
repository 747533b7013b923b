from outside.adapters import PICTURE, opened, toy
from robostream_bt.cameras.rig import CameraRig

SEVERAL = """\
SETUP["cameras"] = ["front", "wrist"]
Simulator.frame = lambda self, camera: FRAME | {"depth": FRAME["depth"] * (0.3 if camera == "wrist" else 1)}
"""


def test_an_adapter_that_names_its_cameras_is_asked_for_each_by_name(tmp_path):
    with opened(toy(tmp_path, PICTURE + SEVERAL)) as backend:
        rig = CameraRig.of(backend)
        depths = {name: round(float(rig.capture(name).depth[0, 0]), 2) for name in rig.cameras}
        assert depths == {"front": 1.0, "wrist": 0.3}
        assert backend.camera.capture().depth[0, 0] == 1.0
