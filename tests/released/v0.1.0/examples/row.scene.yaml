format: 1
objects:
  - {name: red, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.55, 0.0]}
  - {name: green, shape: box, size: [0.04, 0.04, 0.04], color: green, at: [0.42, 0.18], yaw: 30}
  - {name: blue, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.43, -0.17], yaw: -20}
