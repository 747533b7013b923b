format: 1
objects:
  - {name: red, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.52, 0.0]}
  - {name: green, shape: box, size: [0.04, 0.04, 0.04], color: green, on_top_of: red}
  - {name: blue, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.45, -0.17], yaw: 25}
disturbances:
  - {after_step: 1, move: blue, to: [0.44, 0.18]}
