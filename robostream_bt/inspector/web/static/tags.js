// The ids beside the objects in a picture.

import { svg } from "./dom.js";
import { bounds } from "./solids.js";

const [HEIGHT, LETTER, GAP] = [15, 6.4, 3]; // px

/** Tags for [{thing, points}], each on the side of its object where it hides least. `area` is the picture's. */
export function tags(session, shapes, area) {
  const taken = shapes.map(({ points }) => bounds(points));
  return shapes.map(({ thing }, index) => {
    const {
      left,
      top,
      right,
      bottom,
      middle: [x, y],
    } = taken[index];
    const width = thing.id.length * LETTER + 8;
    const corners = [
      [right + GAP, y - HEIGHT / 2],
      [left - GAP - width, y - HEIGHT / 2],
      [x - width / 2, top - GAP - HEIGHT],
      [x - width / 2, bottom + GAP],
    ];
    const places = corners.map(([left, top]) => ({ left, top, right: left + width, bottom: top + HEIGHT }));
    const costs = places.map((place) =>
      taken.reduce((sum, box) => sum + overlap(place, box), -3 * overlap(place, area)),
    );
    const place = places[costs.findIndex((cost) => cost <= Math.min(...costs) + 1)];
    taken.push(place);
    return svg(
      "g.tag",
      objectAttributes(session, thing),
      svg("rect", { x: place.left, y: place.top, width, height: HEIGHT, rx: 4 }),
      svg("text", { x: place.left + width / 2, y: place.top + 11 }, thing.id),
    );
  });
}

/** For any element that stands for an object, so that picking one marks them all. */
export const objectAttributes = (session, { id, presence }) => ({
  "data-id": id,
  "data-presence": presence,
  "data-moved": id === session.moment.motion?.object,
  "data-picked": id === session.object,
  onclick: () => session.point(id),
});

export const tooltip = (thing) =>
  svg("title", [`${thing.id} ${thing.name}`, thing.where, ...(thing.state ?? [])].join(", "));

function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  return Math.max(0, width) * Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
}
