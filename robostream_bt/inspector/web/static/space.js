// Draws the space between the objects: what no camera has seen into, what is in the way, and the keep-outs.

import { svg } from "./dom.js";
import { corners, hull, pathOf } from "./solids.js";

/** Each kind is one path, so that boxes that overlap in the picture are no darker. */
export function drawSpace({ table, unknown, obstacles, keep_out }, project, withUnknown) {
  const level = ([left, front, right, back], z) =>
    [[left, front, z], [right, front, z], [right, back, z], [left, back, z]];
  const shape = (kind, title, bodies) =>
    bodies.length > 0 &&
    svg(`path.${kind}`, { d: pathOf(bodies.map((points) => hull(points.map(project)))) }, svg("title", title));
  const unseen = withUnknown ? unknown : [];
  const words = "No camera has seen into this";
  return [
    shape("unknown", words, unseen.map((box) => [...level(box, table), ...level(box, box[4])])),
    shape("unknown-top", words, unseen.map((box) => level(box, box[4]))),
    shape("obstacle", "Something is here that is no known object", obstacles.map(corners)),
    shape("keep-out", "A keep-out of the cell", keep_out.map(corners)),
  ];
}
