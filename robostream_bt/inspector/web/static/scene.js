// The scene graph: a drawing of what memory holds, and its relations as a tree that grows from the table.

import { byId, changeDetector, count, fill, html, isPressed, onToggle, setText, svg } from "./dom.js";
import { orbit } from "./orbit.js";
import { sketch } from "./sketch.js";
import { cabinetOf, colorOf } from "./solids.js";
import { objectAttributes } from "./tags.js";

const TABLE = "table";
const GROUPS = {
  held: "In the gripper",
  released: "Let go, not yet seen",
  [TABLE]: "Table",
  unknown: "On something unseen",
  lost: "Lost",
};

export function sceneView(session) {
  const [stage, graph] = ["sketch", "graph"].map(byId);
  const [hasChanged, viewChanged, unknown] = [changeDetector(), changeDetector(), byId("unknown")];
  const buttons = { nearer: byId("nearer"), further: byId("further"), reset: byId("front") };
  const view = orbit(stage, buttons, update);
  onToggle(unknown, update);
  return update;

  function update() {
    if (!session.moment) return;
    const { space, motion, cameras } = session.moment;
    const scene = session.moment.scene && withHand(session.moment.scene, session.moment.hand);
    const size = [stage.clientWidth, stage.clientHeight];
    if (viewChanged(scene, space?.n, motion?.n, size, view, session.object, isPressed(unknown))) {
      const camera = cameras[0]?.pose ?? scene?.camera;
      fill(stage, scene && sketch(session, { ...scene, camera }, size, { ...view, unknown: isPressed(unknown) }));
    }
    if (!hasChanged(scene, motion?.n, session.object)) return;
    const things = scene?.things ?? [];
    const hidden = things.filter(({ presence }) => presence === "hidden").length;
    setText(
      byId("scene-note"),
      scene ? count(things.length, "object") + (hidden ? `, ${hidden} remembered` : "") : "",
    );
    const focused = graph.contains(document.activeElement) && document.activeElement.dataset.id;
    fill(graph, relations(session, things));
    [...graph.querySelectorAll("button")].find((button) => button.dataset.id === focused)?.focus();
  }
}

/** Between two looks, memory also knows what the gripper has taken away. */
function withHand(scene, hand) {
  const presence = hand?.held ? "held" : "released";
  const update = (thing) => {
    if (thing.id === hand.moved) return { ...thing, presence, state: [], where: GROUPS[presence].toLowerCase() };
    return thing.cover === hand.moved ? { ...thing, cover: null } : thing;
  };
  return hand?.moved ? { ...scene, things: scene.things.map(update) } : scene;
}

function relations(session, things) {
  const known = new Map(things.map((thing) => [thing.id, thing]));
  const parentOf = (thing) => {
    const [{ presence, cover }, [support]] = [thing, thing.supports];
    if (presence in GROUPS) return presence;
    if (cabinetOf(thing, things)) return cabinetOf(thing, things).id;
    if (known.has(cover) && known.get(support)?.cover !== cover) return cover;
    return support === TABLE || known.has(support) ? support : "unknown";
  };
  const listed = new Set();
  const branch = (children) => {
    children.forEach((thing) => listed.add(thing));
    const below = ({ id }) => branch(things.filter((thing) => parentOf(thing) === id && !listed.has(thing)));
    const item = (thing) => html("li", row(session, thing, known.get(parentOf(thing))), below(thing));
    return children.length > 0 && html("ul", children.map(item));
  };
  const groups = Object.keys(GROUPS).map((group) => [
    group,
    branch(things.filter((thing) => parentOf(thing) === group)),
  ]);
  groups.push(["unknown", branch(things.filter((thing) => !listed.has(thing)))]); // each resting on the other
  return groups.map(([group, list]) => list && [html("h3", GROUPS[group]), list]);
}

function row(session, thing, parent) {
  const verb = thing.cover === parent?.id ? "covers" : thing.where.startsWith("in ") ? "holds" : "carries";
  const relation = parent && thing.noun !== "drawer" && verb;
  const [x, y, z] = thing.pose.map((value) => value.toFixed(3));
  const size = thing.size.map((value) => Math.round(1000 * value)).join(" × ");
  const picked = thing.id === session.object;
  const notes = [
    thing.presence === "hidden" && "remembered",
    thing.state?.join(", "),
    (picked || thing.supports.length > 1 || thing.askew || thing.noun === "drawer") && thing.where,
  ];
  return [
    html(
      "button.thing",
      { ...objectAttributes(session, thing), "aria-pressed": picked, title: `${thing.name}, ${thing.where}` },
      relation && html(`i.${relation}`, relation),
      svg("svg.swatch", svg("rect", { x: 1, y: 1, width: 9, height: 9, rx: 2, fill: colorOf(thing) })),
      html("span", thing.name.replace(` ${thing.id}`, "")),
      html("i", thing.id),
    ),
    [...notes, picked && `${x}, ${y}, ${z} m`, picked && `${size} mm`].map(
      (note) => note && html("p.note", note),
    ),
  ];
}
