"""The palette, the node listing and the drawing."""

import itertools
import re
from xml.etree import ElementTree

from engine.support import Play, document, play, subtree
from robostream_bt.engine import (
    Input,
    Inverter,
    Registry,
    Sequence,
    Tree,
    check_tree,
    draw_file,
    draw_svg,
    list_nodes,
    palette_xml,
)

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "<script>alert('&')</script>"


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_the_palette_has_the_nodes_that_groot_lacks(registry):
    entries = ElementTree.fromstring(palette_xml(registry)).find("TreeNodesModel")
    found = {(entry.tag, entry.get("ID")) for entry in entries}
    assert found == {("Action", "Double"), ("Action", "Play"), ("Control", "RecoveryNode")}


def test_the_palette_serves_as_models_for_the_checker(registry, write):
    tree = write(document('<Sequence><Play/><Double number="many" result="{n}"/></Sequence>'))
    (problem,) = check_tree(tree, Registry(), models=[write(palette_xml(registry), "palette.xml")])
    assert "expected a whole number" in problem.message


def test_markup_in_a_description_stays_text_in_the_palette(registry):
    registry.add(type("Odd", (Play,), {"ports": (Input("x", description=MARKUP + "\x01"),)}))
    port = ElementTree.fromstring(palette_xml(registry)).find(".//Action[@ID='Odd']/input_port")
    assert port.text == MARKUP + "\ufffd"


def test_every_listed_node_has_a_description(registry):
    assert [node["id"] for node in list_nodes(registry) if not node["description"]] == []


def test_markup_in_a_name_stays_text_in_the_drawing():
    assert texts(draw_svg(Tree(play("S", name=MARKUP)).describe(), MARKUP)).count(MARKUP) == 2


def test_a_folded_drawing_leaves_out_what_is_in_subtrees(registry, write):
    path = write(document('<SubTree ID="A"/>', subtree("A", "<Unregistered/>")))
    assert ["Unregistered" in texts(draw_file(path, registry, fold=fold)) for fold in (False, True)] == [
        True,
        False,
    ]


def test_cards_lie_apart_and_within_the_picture():
    tall = dict.fromkeys(("_skipIf", "_while", "_post", "_onHalted", "_successIf"), "a_long_key_name > 1")
    root = Sequence(
        play("S"), Inverter(Sequence(play("S"), play("S")), **tall), Inverter(play("S"), **tall), play("S")
    )
    svg = ElementTree.fromstring(draw_svg(Tree(root).describe(), "title"))
    boxes = []
    for card in svg.iterfind(f".//{SVG}g[@transform]"):
        x, y = map(float, re.findall(r"[-\d.]+", card.get("transform")))
        boxes.append((x, y, x + float(card[0].get("width")), y + float(card[0].get("height"))))
    assert len(boxes) == 9
    assert all(
        y > 0 and right < float(svg.get("width")) and low < float(svg.get("height"))
        for _, y, right, low in boxes
    )
    assert all(
        a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1] for a, b in itertools.combinations(boxes, 2)
    )
