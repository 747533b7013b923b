"""Draws a tree as SVG: a card for each node, parents to the left, first child at the top."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from robostream_bt.engine.markup import add, serialised
from robostream_bt.engine.registry import Registry
from robostream_bt.engine.status import Kind
from robostream_bt.engine.xml_loader.loader import read_main
from robostream_bt.engine.xml_loader.outline import Outline
from robostream_bt.engine.xml_loader.problems import Problems

# Lengths are in pixels. All text is monospaced, so that its width is known without the font.
_MARGIN, _HEADER, _GAP_ACROSS, _GAP_DOWN, _PADDING, _BEND = 28, 62, 40, 10, 11, 8
_TITLE_SIZE, _DETAIL_SIZE, _LINE, _ADVANCE = 13, 11, 15, 0.61
_MAX_COLUMNS = 52
_FONT = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_INK, _MUTED, _EDGE = "#1f2937", "#556070", "#a3adbb"
_COLOURS = {  # outline and fill
    Kind.CONTROL: ("#2563eb", "#eaf1fe"),
    Kind.DECORATOR: ("#7c3aed", "#f3eefe"),
    Kind.SUBTREE: ("#475569", "#eef1f5"),
    Kind.CONDITION: ("#b45309", "#fef6e4"),
    Kind.ACTION: ("#047857", "#e9f8f1"),
}

Row = Mapping[str, Any]


@dataclass
class _Card:
    kind: Kind
    title: str
    details: list[str]
    children: list[_Card] = field(default_factory=list)
    x: float = 0
    middle: float = 0

    @property
    def width(self) -> int:
        widths = [_width(self.title, _TITLE_SIZE), *(_width(line, _DETAIL_SIZE) for line in self.details)]
        return max(widths) + 2 * _PADDING

    @property
    def height(self) -> int:
        return _LINE * (len(self.details) + 2)


def draw_file(path: str | Path, registry: Registry, main: str | None = None, *, fold: bool = False) -> str:
    """A file's main tree, which may have unknown nodes. With ``fold``, a subtree is a single card."""
    tree = read_main(Path(path), registry, Problems(), main, allow_unknown=True)
    return draw_svg(list(_rows(tree.root, fold)), tree.model.node_id)


def draw_svg(rows: Sequence[Row], title: str) -> str:
    """The tree that ``rows`` describe, as ``Tree.describe`` gives them."""
    cards = _cards(rows)
    height = _place(cards[0], _MARGIN, _MARGIN + _HEADER) - _GAP_DOWN + _MARGIN
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    add(svg, "title", title)
    add(svg, "rect", width="100%", height="100%", fill="#ffffff")
    page = add(svg, "g", font_family=_FONT, font_size=_DETAIL_SIZE, fill=_MUTED)
    right = _draw_header(page, _clipped(title))
    edges = add(page, "g", fill="none", stroke=_EDGE, stroke_width=1.4)
    for card in cards:
        for child in card.children:
            add(edges, "path", d=_edge(card, child))
        _draw_card(page, card)
    width = max(right, *(card.x + card.width for card in cards)) + _MARGIN
    svg.attrib |= {
        "width": f"{width:.0f}",
        "height": f"{height:.0f}",
        "viewBox": f"0 0 {width:.0f} {height:.0f}",
    }
    return serialised(svg)


def _rows(root: Outline, fold: bool) -> Iterator[Row]:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        model = node.model
        yield {
            "id": model.node_id,
            "name": node.name,
            "kind": model.kind,
            "depth": depth,
            "ports": node.settings,
        }
        if not (fold and model.kind is Kind.SUBTREE):
            pending += [(child, depth + 1) for child in reversed(node.children)]


def _cards(rows: Sequence[Row]) -> list[_Card]:
    cards: list[_Card] = []
    ancestors: list[_Card] = []
    for row in rows:
        details = [row["id"]] if row["name"] != row["id"] else []
        details += [f"{name}: {value}" for name, value in row["ports"].items()]
        card = _Card(Kind(row["kind"]), _clipped(row["name"]), [_clipped(line) for line in details])
        del ancestors[row["depth"] :]
        if ancestors:
            ancestors[-1].children.append(card)
        ancestors.append(card)
        cards.append(card)
    return cards


def _place(card: _Card, x: float, top: float) -> float:
    """Lay a card and all below it out from ``top`` down, and return where the next may start."""
    card.x, card.middle = x, top + card.height / 2
    if not card.children:
        return top + card.height + _GAP_DOWN
    bottom, next_x = top, x + card.width + _GAP_ACROSS
    for child in card.children:
        bottom = _place(child, next_x, bottom)
    centre = (card.children[0].middle + card.children[-1].middle) / 2
    overhang = max(card.middle - centre, 0)  # a tall card pushes its children down
    pending = list(card.children) if overhang else []
    while pending:
        below = pending.pop()
        below.middle += overhang
        pending += below.children
    card.middle = centre + overhang
    return max(bottom + overhang, card.middle + card.height / 2 + _GAP_DOWN)


def _edge(parent: _Card, child: _Card) -> str:
    trunk, drop = child.x - _GAP_ACROSS / 2, child.middle - parent.middle
    bend = min(_BEND, abs(drop))
    before_bend = child.middle - (bend if drop > 0 else -bend)
    start = f"M{parent.x + parent.width} {parent.middle}H{trunk}V{before_bend}"
    return f"{start}Q{trunk} {child.middle} {trunk + bend} {child.middle}H{child.x}"


def _draw_card(page: Element, card: _Card) -> None:
    group = add(page, "g", transform=f"translate({card.x} {card.middle - card.height / 2})")
    _draw_box(group, card.kind, width=card.width, height=card.height)
    baseline = _LINE + 4.5
    add(group, "text", card.title, x=_PADDING, y=baseline, font_size=_TITLE_SIZE, font_weight=600, fill=_INK)
    for number, line in enumerate(card.details, start=1):
        add(group, "text", line, x=_PADDING, y=baseline + number * _LINE)


def _draw_box(parent: Element, kind: Kind, corner: float = 1, **geometry: float) -> None:
    """Shape tells the kinds apart too: conditions are rounded, and subtrees dashed."""
    outline, fill = _COLOURS[kind]
    radius = corner * (_LINE if kind is Kind.CONDITION else 5)
    box = add(parent, "rect", rx=radius, fill=fill, stroke=outline, stroke_width=1.2, **geometry)
    if kind is Kind.SUBTREE:
        box.set("stroke-dasharray", "4 2")


def _draw_header(page: Element, title: str) -> float:
    """Draw the title and the legend, and return their right edge."""
    add(page, "text", title, x=_MARGIN, y=_MARGIN + 14, font_size=18, font_weight=700, fill=_INK)
    x = _MARGIN
    for kind in _COLOURS:
        _draw_box(page, kind, corner=0.4, x=x, y=_MARGIN + 27, width=18, height=12)
        add(page, "text", kind.value, x=x + 24, y=_MARGIN + 37)
        x += 40 + _width(kind.value, _DETAIL_SIZE)
    return max(x, _MARGIN + _width(title, 18))


def _clipped(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MAX_COLUMNS else f"{text[: _MAX_COLUMNS - 1]}…"


def _width(text: str, size: int) -> int:
    columns = sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
    return round(columns * size * _ADVANCE)
