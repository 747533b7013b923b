// The geometry of the remembered objects. A pose is [x, y, z, qx, qy, qz, qw], and z is up.

const FACETS = 24;

export const minus = (a, b) => a.map((value, axis) => value - b[axis]);
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
export const unit = (vector) => vector.map((value) => value / (Math.hypot(...vector) || 1));

function rotate([x, y, z, w], point) {
  const twice = cross([x, y, z], point).map((value) => 2 * value);
  const turn = cross([x, y, z], twice);
  return point.map((value, axis) => value + w * twice[axis] + turn[axis]);
}

export const fromFrame = (pose, point) =>
  rotate(pose.slice(3), point).map((value, axis) => value + pose[axis]);
export const intoFrame = ([x, y, z, qx, qy, qz, qw], point) =>
  rotate([qx, qy, qz, -qw], minus(point, [x, y, z]));

/** The primitives that an object is made of, each with its pose in the base frame. */
export function parts(thing) {
  const placed = (piece) => parts({ ...piece, pose: compose(thing.pose, piece.pose) });
  return thing.pieces ? thing.pieces.flatMap(placed) : [thing];
}

function compose(outer, inner) {
  const [[a, u], [b, v]] = [outer, inner].map((pose) => [pose[6], pose.slice(3, 6)]);
  const axis = cross(u, v).map((value, n) => value + a * v[n] + b * u[n]);
  return [...fromFrame(outer, inner.slice(0, 3)), ...axis, a * b - dot(u, v)];
}

export const corners = (thing) => parts(thing).flatMap(faces).flat();

/** The part of a face that lies where `height` is positive. */
export function clipped(face, height) {
  return face.flatMap((point, n) => {
    const next = face[(n + 1) % face.length];
    const [here, there] = [height(point), height(next)];
    const crossing = point.map((value, axis) => value + ((next[axis] - value) * here) / (here - there));
    return [...(here > 0 ? [point] : []), ...(here > 0 !== there > 0 ? [crossing] : [])];
  });
}

/** A primitive's faces in the base frame, each anticlockwise from outside. A vessel's mouth is left open. */
export function faces({ shape, round, size, pose }) {
  let section = [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ];
  let lift = ([x, y], end) => [x, y, end];
  if (round) {
    section = Array.from({ length: FACETS }, (_, n) => (2 * Math.PI * n) / FACETS).map((a) => [
      Math.cos(a),
      Math.sin(a),
    ]);
  } else if (shape === "prism") {
    [section, lift] = [
      [
        [-1, -1],
        [1, -1],
        [0, 1],
      ],
      ([x, z], end) => [x, -end, z],
    ];
  }
  const [low, high] = [-1, 1].map((end) =>
    section.map((corner) =>
      fromFrame(
        pose,
        lift(corner, end).map((value, axis) => (value * size[axis]) / 2),
      ),
    ),
  );
  const sides = low.map((_, n) => [low[n], low[(n + 1) % low.length], high[(n + 1) % low.length], high[n]]);
  return [...(shape === "cup" ? [] : [[...low].reverse()]), ...sides, ...(shape === "tray" ? [] : [high])];
}

/** The cabinet that a drawer slides in: the nearest. */
export function cabinetOf({ noun, pose }, things) {
  const away = (other) => Math.hypot(...minus(other.pose.slice(0, 3), pose));
  const cabinets = things.filter((other) => noun === "drawer" && other.noun === "cabinet");
  return cabinets.sort((a, b) => away(a) - away(b))[0];
}

/** The convex hull of points in a plane, by the monotone chain. */
export function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const half = (ordered) => {
    const chain = [];
    const turnsLeft = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
    for (const point of ordered) {
      while (chain.length > 1 && !turnsLeft(chain.at(-2), chain.at(-1), point)) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

/** The box about points in a plane. */
export function bounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return { left, top, right, bottom, middle: [(left + right) / 2, (top + bottom) / 2] };
}

/** Path data for closed rings. */
export const pathOf = (rings) =>
  rings.map((ring) => `M${ring.map((point) => point.map((value) => value.toFixed(1))).join("L")}Z`).join("");

export const colorOf = ({ rgb }, light = 1) => `rgb(${rgb.map((value) => Math.min(255, value * light))})`;
