import pytest

from engine.support import Play, document, library, results, subtree
from robostream_bt.engine import Action, Input, InvalidTree, Tree, draw_file, load_tree
from robostream_bt.errors import InputError

CLEAN = document('<Sequence name="größe">\n<Play letters="RS" _skipIf="1 &lt; 0 &amp;&amp; 1"/>\n</Sequence>')


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.encode("utf-8-sig"),
        ('<?xml version="1.0" encoding="UTF-16"?>' + CLEAN).encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        '\n\n<?xml version="1.0"?>\n<!-- a -- b -->' + CLEAN,
        CLEAN.replace(" letters=", "\u00a0\tletters = "),
        CLEAN.replace("&lt;", "<").replace("&amp;", "&"),
        CLEAN.replace("<Play", '<Action ID="Play" _description="a note"'),
    ],
    ids=["BOM", "UTF-16", "Windows-1252", "CRLF", "preamble", "spacing", "bare < and &", "long tag"],
)
def test_a_file_reads_the_same_however_it_is_written(write, registry, variant):
    assert (
        Tree(load_tree(write(variant), registry)).describe()
        == Tree(load_tree(write(CLEAN), registry)).describe()
    )


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "the file is empty"),
        ("<launch/>", 1, "outermost tag must be <root"),
        ('<root BTCPP_format="4"/>', 1, "no <BehaviorTree>"),
        (CLEAN.replace('"4"', '"3"'), 1, "only format 4"),
        (CLEAN.replace('execute="Main"', 'execute="Mian"'), 1, "did you mean 'Main'"),
        (document("<Sequence>\n<Play>\n</Sequence>"), 5, "<Play> of line 4 is not closed"),
        (document("<Play/><Play/>"), 2, "put them in a Sequence"),
        (document("<Play/>", subtree("Main", "<Play/>")), 5, "already defined"),
        (document("<Play/>", "<Behaviortree/>"), 5, "did you mean 'BehaviorTree'"),
        (document("<Play/>", '<include path="absent.xml"/>'), 5, "absent.xml does not exist"),
        (document("<Play/>", '<include path="tree.xml"/>'), 5, "cycle: tree.xml -> tree.xml"),
        (document("<Play/>", '<include ros_pkg="absent" path="a.xml"/>'), 5, "AMENT_PREFIX_PATH"),
        (
            document("<Far/>", '<TreeNodesModel><Action ID="Far"/></TreeNodesModel>'),
            3,
            "nothing implements 'Far'",
        ),
        (
            '<!DOCTYPE root [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><root>&b;</root>',
            1,
            "entities are not supported",
        ),
        (library(subtree("A", "<Play/>"), subtree("B", "<Play/>")), 1, "choose one of A, B"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_line_and_cause(write, registry, text, line, cause):
    path = write(text)
    with pytest.raises(InvalidTree) as raised:
        load_tree(path, registry)
    assert str(raised.value).startswith(f"{path}:{line}: ")
    assert cause in str(raised.value)


def test_all_errors_are_in_one_message(load):
    with pytest.raises(InputError, match=r"(?s)2 errors.*:4: unknown node 'Paly'.*:5: Double needs"):
        load("<Sequence>\n<Paly/>\n<Double/>\n</Sequence>")


def test_one_of_several_trees_can_be_chosen(write, registry):
    path = write(library(subtree("A", "<AlwaysSuccess/>"), subtree("B", "<AlwaysFailure/>")))
    assert results(load_tree(path, registry, main="B"), 1) == "F"


def test_an_include_is_relative_to_its_own_file_and_read_once(write, load):
    write(library(subtree("B", "<AlwaysFailure/>")), "b.xml")
    write(library('<include path="../b.xml"/>', subtree("A", '<SubTree ID="B"/>')), "parts/a.xml")
    assert (
        results(load('<SubTree ID="A"/>', '<include path="parts/a.xml"/><include path="b.xml"/>'), 1) == "F"
    )


def test_an_include_is_found_in_a_ros_package(write, load, tmp_path, monkeypatch):
    write(library(subtree("A", "<AlwaysFailure/>")), "install/share/cell/a.xml")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "install"))
    assert results(load('<SubTree ID="A"/>', '<include ros_pkg="cell" path="a.xml"/>'), 1) == "F"


def test_a_files_own_tree_wins_over_the_librarys(write, registry, load):
    registry.add_library(write(library(subtree("A", "<AlwaysFailure/>")), "library.xml"))
    assert results(load('<SubTree ID="A"/>', subtree("A", "<AlwaysSuccess/>")), 1) == "S"


def test_given_keys_make_an_unwritten_read_an_error(write, registry):
    with pytest.raises(InvalidTree, match="which nothing writes"):
        load_tree(write(document('<Double number="{n}"/>')), registry, given=["goal"])


DEEP_LEAF = f'<Play letters="RRS" _while="{"(" * 45}1{")" * 45}"/>'


def nested(levels):
    return "<Sequence>" * (levels - 1) + DEEP_LEAF + "</Sequence>" * (levels - 1), ""


def chained(levels):
    calls = "".join(subtree(f"T{level}", f'<SubTree ID="T{level + 1}"/>') for level in range(2, levels))
    return '<SubTree ID="T2"/>', calls + subtree(f"T{levels}", DEEP_LEAF)


@pytest.mark.parametrize("shape", [nested, chained])
def test_a_tree_of_256_levels_ticks_halts_restores_and_draws(load, write, registry, shape):
    tree = load(*shape(256))
    tree.tick()
    saved = tree.save()
    tree.halt()
    tree.restore(saved)
    assert (results(tree, 2), tree.nodes[-1].halts) == ("RS", 1)
    assert "Play" in draw_file(write(document(*shape(256))), registry)


@pytest.mark.parametrize("levels", [257, 3000])
@pytest.mark.parametrize("shape", [nested, chained])
def test_deeper_nesting_is_refused(load, shape, levels):
    with pytest.raises(InvalidTree, match="deeper than the limit of 256"):
        load(*shape(levels))


@pytest.mark.parametrize(
    ("levels", "leaf", "limit"),
    [(60, "<Play/>", "20,000 nodes"), (10, f'<Script code="{"1;" * 5000}"/>', "2,000,000 characters")],
    ids=["nodes", "text"],
)
def test_a_subtree_explosion_is_refused_without_expanding_it(load, levels, leaf, limit):
    twice = '<Sequence><SubTree ID="T{0}"/><SubTree ID="T{0}"/></Sequence>'
    trees = "".join(subtree(f"T{level}", twice.format(level + 1)) for level in range(levels))
    with pytest.raises(InvalidTree, match=f"limit of {limit}"):
        load('<SubTree ID="T0"/>', trees + subtree(f"T{levels}", leaf))


@pytest.mark.parametrize(
    ("base", "members", "cause"),
    [
        (Play, {"node_id": "Sequence"}, "already registered"),
        (Play, {"node_id": "two words"}, "cannot be an XML tag"),
        (Play, {"ports": (Input("name"),)}, "cannot have a port called 'name'"),
        (Play, {"ports": (Input("a"), Input("a"))}, "twice"),
        (Play, {"ports": Input("a")}, "comma"),
        (Action, {}, "must override on_start"),
    ],
)
def test_a_faulty_declaration_is_refused_when_registered(registry, base, members, cause):
    with pytest.raises(InputError, match=cause):
        registry.add(type("Mine", (base,), members))


def test_a_file_of_too_many_elements_is_refused(load):
    with pytest.raises(InvalidTree, match="limit of 30,000 elements"):
        load(f"<Sequence>{'<Play/>' * 30_000}</Sequence>")
