import pytest

from robostream_bt.errors import InputError
from robostream_bt.files import read_text
from robostream_bt.robot import load_cell
from robostream_bt.settings import load_settings

CELL = """\
format: 1
table_height: 0.0
places:
  - {name: slot 3, at: [0.5, 0.1], yaw: 90}
objects:
  - {name: mug, shape: cup, size: [0.07, 0.07, 0.07], color: grey}
"""


def read(tmp_path, content):
    path = tmp_path / "cell.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_cell(path)


@pytest.mark.parametrize(
    "saved",
    [
        CELL.encode("utf-8-sig"),
        CELL.encode("utf-16"),
        CELL.replace("\n", "\r\n"),
        CELL.replace("  - ", "\t- "),
        CELL.replace(": ", ":\u00a0"),
        CELL.upper(),
        CELL.replace("color: grey", "colour: Gray").replace("slot 3", "'Slot  3 '"),
        ("# café\n" + CELL).encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CELL)


def test_a_place_may_have_a_height_a_size_and_an_accent_as_macos_stores_it(tmp_path):
    cell = read(tmp_path, "places: [{name: Entre\u0301e, at: [0.4, 0.2, 0.06], size: [0.1, 0.2]}]")
    assert (cell.place("entrée").height(0.0), cell.place("entrée").size) == (0.06, (0.1, 0.2))


@pytest.mark.parametrize("text", ["é", "a: €\n", "name: cafŽs\n", "# 20 °\nformat: 1\n", "ab"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252")],
)
def test_a_short_text_with_one_accent_is_read_exactly(tmp_path, text, mark, encoding):
    (tmp_path / "text").write_bytes((mark + text).encode(encoding))
    assert read_text(tmp_path / "text") == text


@pytest.mark.parametrize("raw", [b"\x81\x8d abc", b"\x89PNG\r\n\x1a\n\0\0", b"\xff\xfea\0b"])
def test_bytes_that_are_no_text_are_refused(tmp_path, raw):
    with pytest.raises(InputError, match="not a text file"):
        read(tmp_path, raw)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", r":1: format"),
        ("table_height", "table_hight", r":2: .*did you mean 'table_height'"),
        ("0.0\n", ".nan\n", r":2: table_height: .*finite"),
        ("[0.5, 0.1]", "[0.5]", r":4: places\[0\].at.*missing"),
        ("[0.5, 0.1]", "[0.5, 0.1, 0, 0]", r":4: places\[0\].at: give \[x, y\] or \[x, y, height\]"),
        ("yaw: 90", "size: [120, 80]", r":4: places\[0\].size\[0\]: .* less than or equal to 5"),
        ("slot 3", "table", r":4: the name 'table' is taken"),
        ("grey", "gery", r":6: .*did you mean 'grey'"),
        ("0.07, 0.07, 0.07", "70, 70, 70", r":6: .*metres"),
        ("0.07, 0.07, 0.07", "0.07, 0.06, 0.07", r":6: .*diameter"),
        ("yaw: 90}", "yaw: 90", r":\d: not valid YAML.*line 4"),
        ("objects:", "places:", r":5: the key 'places' is given twice"),
        (CELL, "", r":1: the file is empty"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=r"cell\.yaml" + message):
        read(tmp_path, CELL.replace(old, new))


@pytest.mark.parametrize(
    "content",
    [
        "places: " + "[" * 5000,
        "#" * 1_000_001,
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(28)),
        "places: &self [*self]",
    ],
    ids=["deep", "large", "aliases", "circular"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="limit"):
        read(tmp_path, content)


def test_flags_come_before_variables_and_variables_before_the_file(tmp_path, monkeypatch):
    (tmp_path / "robostream.yaml").write_text("seed: 1\nmodel: from-file\nrobot: fr3\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROBOSTREAM_SEED", "2")
    monkeypatch.setenv("ROBOSTREAM_MODEL", "from-variable")
    settings = load_settings({"seed": 3, "model": None})
    assert (settings.seed, settings.model, settings.robot) == (3, "from-variable", "fr3")


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("ROBOSTREAM_PLANNER", "magic")
    with pytest.raises(InputError, match=r"ROBOSTREAM_PLANNER.*'search'"):
        load_settings({})


def test_a_config_file_cannot_hold_an_api_key(tmp_path):
    (tmp_path / "settings.yaml").write_text("api_key: secret\n")
    with pytest.raises(InputError, match="unknown key") as refusal:
        load_settings({}, tmp_path / "settings.yaml")
    assert "secret" not in str(refusal.value)
