// Draws the objects from memory alone, with the space between them and the planned path. Hidden ones are dashed.

import { svg } from "./dom.js";
import { inDepthOrder } from "./depth-order.js";
import { drawMotion, extent } from "./motion.js";
import { bounds, corners, cross, dot, fromFrame, hull, pathOf, unit } from "./solids.js";
import { drawSpace } from "./space.js";
import { objectAttributes, tags, tooltip } from "./tags.js";

const GRID = 0.05; // m
const LEAST_WIDTH = 0.24; // m across the picture, so that a lone cube is no giant
const MARGIN = 30; // px, for the tags

export function sketch(session, { things, camera }, [width, height], { turn, elevation, zoom, unknown }) {
  const { space, motion } = session.moment;
  const placed = things.filter(({ presence }) => presence === "seen" || presence === "hidden");
  if (!placed.length) return [];
  const view = viewpoint(camera, turn, elevation);
  const flat = (point) => [dot(point, view.right), -dot(point, view.up)];
  const points = [...placed.flatMap(corners), ...(motion ? extent(motion) : [])];
  const { left, top, right, bottom, middle } = bounds(hull(points.map(flat)));
  const scale = zoom * Math.min(
    (width - 2 * MARGIN) / (right - left),
    (height - 2 * MARGIN) / (bottom - top),
    width / LEAST_WIDTH,
  );
  const project = (point) =>
    flat(point).map((value, axis) => (value - middle[axis]) * scale + [width, height][axis] / 2);
  const covers = new Set(placed.map((thing) => thing.cover));
  const shapes = placed.map((thing) => ({ thing, points: hull(corners(thing).map(project)) }));
  const layer = ({ thing, paths }) =>
    svg(
      "g.solid",
      { ...objectAttributes(session, thing), "data-covers": covers.has(thing.id) },
      tooltip(thing),
      paths,
    );
  const area = bounds([
    [0, 0],
    [width, height],
  ]);
  return [
    grid(points, project, Math.hypot(width, height) / scale),
    space && drawSpace(space, project, unknown),
    inDepthOrder(placed, view, project).map(layer),
    motion && drawMotion(motion, project),
    tags(session, shapes, area),
  ];
}

/** `turn` is from the camera's side of the table. */
function viewpoint(camera, turn, elevation) {
  const [x, y] = fromFrame([0, 0, 0, ...camera.slice(3)], [1, 0, 0]);
  const heading = Math.atan2(y, x) + turn;
  const right = [Math.cos(heading), Math.sin(heading), 0];
  const [outX, outY] = cross(right, [0, 0, 1]).map((value) => value * Math.cos(elevation));
  const toward = [outX, outY, Math.sin(elevation)];
  const up = cross(toward, right);
  return {
    right,
    up,
    toward,
    light: unit(up.map((value, axis) => value + 0.6 * toward[axis] - 0.45 * right[axis])),
  };
}

function grid(points, project, span) {
  const floor = points.reduce((lowest, [, , z]) => Math.min(lowest, z), Infinity);
  const [x, y] = bounds(hull(points)).middle.map((value) => Math.round(value / GRID) * GRID);
  const lines = Math.min(Math.ceil(span / GRID), 60);
  const [reach, offsets] = [
    lines * GRID,
    Array.from({ length: 2 * lines + 1 }, (_, n) => (n - lines) * GRID),
  ];
  const ends = offsets.flatMap((offset) => [
    [
      [x + offset, y - reach, floor],
      [x + offset, y + reach, floor],
    ],
    [
      [x - reach, y + offset, floor],
      [x + reach, y + offset, floor],
    ],
  ]);
  return svg("path.grid", { d: pathOf(ends.map((line) => line.map(project))) });
}
