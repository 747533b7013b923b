// Draws a planned motion over any picture: the tool's path, the fingers, and the object where it will end.

import { svg } from "./dom.js";
import { bounds, corners, faces, fromFrame, hull, minus, parts, pathOf } from "./solids.js";

const FINGER = 0.04; // m

/** The part of the path on which the object is carried, or else all of it. */
function carried({ route, grasp, release }) {
  const nearest = (pose, from) => {
    const gaps = route.map((point, index) => (index < from ? Infinity : Math.hypot(...minus(point, pose))));
    return gaps.indexOf(Math.min(...gaps));
  };
  const first = grasp ? nearest(grasp, 0) : 0;
  return route.slice(first, release ? nearest(release, first) + 1 : undefined);
}

/** The points that a picture of it must show. */
export const extent = (motion) => [...carried(motion), ...(motion.destination ? corners(motion.destination) : [])];

/** `project` gives a point's place in the picture, or null if it is behind the camera. */
export function drawMotion(motion, project) {
  const seen = (points) => points.map(project).filter(Boolean);
  const line = (points) => pathOf([seen(points)]).slice(0, -1);
  const stroke = (kind, points) =>
    seen(points).length > 1 && [svg("path.halo", { d: line(points) }), svg(`path.${kind}`, { d: line(points) })];
  const label = (kind, text, points) => {
    if (!seen(points).length) return null;
    const { bottom, middle } = bounds(seen(points));
    return svg(`text.${kind}`, { x: middle[0], y: bottom + 15 }, text);
  };
  const half = (motion.width ?? FINGER) / 2;
  const outline = [[0, -half, 0], [0, -half, -FINGER], [0, half, -FINGER], [0, half, 0]];
  const fingers = (pose) => (pose ? outline.map((point) => fromFrame(pose, point)) : []);
  const end = motion.destination ? parts(motion.destination) : [];
  const rims = end.map((part) => hull(seen(faces(part).flat()))).filter((ring) => ring.length);
  return svg(
    "g.motion",
    rims.length > 0 && svg("path.destination", { d: pathOf(rims) }),
    seen(motion.route).length > 1 && svg("path.route", { d: line(motion.route) }),
    stroke("carry", carried(motion)),
    stroke("grasp", fingers(motion.grasp)),
    stroke("release", fingers(motion.release)),
    label("release", "to here", end.flatMap(faces).flat()),
  );
}
