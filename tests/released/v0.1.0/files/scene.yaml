format: 1
objects:
  - {name: base, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.55, 0.12], yaw: 30}
  - {name: peg, shape: cylinder, size: [0.03, 0.03, 0.05], color: [30, 100, 210], on_top_of: base}
  - {name: hood, shape: cup, size: [0.07, 0.07, 0.07], color: brown, at: [0.42, -0.18]}
  - name: hammer
    shape: parts
    color: blue
    at: [0.5, -0.05]
    parts:
      - {shape: box, size: [0.10, 0.02, 0.02]}
      - {shape: cylinder, size: [0.025, 0.025, 0.06], at: [0.06, 0, 0], roll: 90}
disturbances:
  - {during_step: 1, drop: true}
  - {after_step: 2, move: peg, to: [0.40, 0.20]}
