// Puts the objects' faces in the order in which they are painted, as SVG has no depth.

import { svg } from "./dom.js";
import { cabinetOf, clipped, colorOf, cross, dot, faces, fromFrame, hull } from "./solids.js";
import { intoFrame, minus, parts, pathOf, unit } from "./solids.js";

/** Layers of {thing, paths}. A vessel with something in it has two: its near side comes after its contents. */
export function inDepthOrder(things, view, project) {
  const contents = (vessel) =>
    things.filter((thing) => thing.supports[0] === vessel.id && thing.where.startsWith("in "));
  const [layers, met, done] = [[], new Set(), new Set()];
  const add = (thing) => {
    if (met.has(thing)) return;
    met.add(thing);
    const cabinet = cabinetOf(thing, things);
    const drawer = things.find((other) => cabinetOf(other, things) === thing);
    if (cabinet && isOutwardNear(cabinet, view)) add(cabinet);
    if (drawer && !isOutwardNear(thing, view)) add(drawer);
    if (!cabinet) things.filter(({ id }) => thing.supports.includes(id)).forEach(add);
    if (!done.has(thing)) paint(thing, cabinet);
  };
  const paint = (thing, cabinet) => {
    done.add(thing);
    const [far, near] = drawn(thing, cabinet, view, project);
    const inside = contents(thing).filter((each) => !done.has(each));
    if (!inside.length) return layers.push({ thing, paths: [far, near] });
    layers.push({ thing, paths: far });
    for (const each of inside.sort(byDepth(view))) paint(each);
    layers.push({ thing, paths: near });
  };
  [...things].sort(byDepth(view)).forEach(add);
  // The hidden come last, so that nothing hides them.
  return layers.sort((a, b) => (a.thing.presence === "hidden") - (b.thing.presence === "hidden"));
}

const depthOf = (view, { pose, shape }) => (shape === "marker" ? -1e9 : dot(view.toward, pose));
const byDepth = (view) => (a, b) => depthOf(view, a) - depthOf(view, b);
const isOutwardNear = ({ pose }, view) => dot(view.toward, minus(fromFrame(pose, [1, 0, 0]), pose)) > 0;

/** The paths that lie behind whatever it holds, and the rest. Of a drawer, only what is out of its cabinet. */
function drawn(thing, cabinet, view, project) {
  const beyond = (point) => (cabinet ? intoFrame(cabinet.pose, point)[0] - cabinet.size[0] / 2 : 1);
  const shade = ({ face, normal, front }) => {
    const color = colorOf(thing, 0.92 + 0.28 * dot(normal, view.light) * (front ? 1 : -1));
    return svg("path.face", { d: pathOf([face.map(project)]), fill: color, stroke: color });
  };
  const [far, near] = [[], []];
  for (const part of stacked(parts(thing), view)) {
    const sides = faces(part).flatMap((whole) => {
      const normal = unit(cross(minus(whole[1], whole[0]), minus(whole[2], whole[1])));
      const face = clipped(whole, beyond);
      return face.length ? [{ face, normal, front: dot(normal, view.toward) > 0 }] : [];
    });
    if (["tray", "cup"].includes(part.shape))
      far.push(...near.splice(0), ...sides.filter(({ front }) => !front).map(shade));
    const rim = hull(sides.flatMap(({ face }) => face.map(project)));
    near.push(...sides.filter(({ front }) => front).map(shade));
    if (rim.length) near.push(svg("path.rim", { d: pathOf([rim]) }));
  }
  return [far, near];
}

/** A body's parts, far before near. Two that a face of one divides are ordered by that face. */
function stacked(pieces, view) {
  const isBehind = (first, second) => {
    const points = faces(first).flat();
    return faces(second).some((face) => {
      const normal = unit(cross(minus(face[1], face[0]), minus(face[2], face[1])));
      const outside = points.every((point) => dot(normal, minus(point, face[0])) > -0.004);
      return outside && dot(normal, view.toward) < 0;
    });
  };
  const behind = new Map(pieces.map((part) => [part, pieces.filter((other) => isBehind(other, part)).length]));
  return [...pieces].sort((a, b) => behind.get(a) - behind.get(b) || byDepth(view)(a, b));
}
