from robostream_bt.cli.checkup import local, probe
from robostream_bt.settings import Settings


def test_a_mistyped_folder_for_the_segmenter_is_a_failure(monkeypatch):
    def absent(*_):
        raise probe.ProbeError("there is no such folder")

    monkeypatch.setattr(local, "find_spec", lambda name: True)
    monkeypatch.setattr(local, "run_python", absent)
    _, segmenter, namer = local.check_local(Settings(segmenter="sam2", segmenter_model="./no-such-folder"))
    assert ("segmenter_model" in segmenter.remedy, segmenter.status, namer.status) == (
        True,
        "failed",
        "absent",
    )
