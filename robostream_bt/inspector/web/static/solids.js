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

/** An object's faces in the base frame, each anticlockwise from outside. A tray's top is left open. */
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
  return [[...low].reverse(), ...sides, ...(shape === "tray" ? [] : [high])];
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
