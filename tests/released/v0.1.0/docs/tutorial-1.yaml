format: 1
objects:
  - {name: target, shape: marker, size: [0.09, 0.09, 0.001], color: white, at: [0.56, 0.0]}
  - {name: a, shape: box, size: [0.03, 0.03, 0.03], color: red, at: [0.42, -0.18]}
  - {name: b, shape: box, size: [0.05, 0.05, 0.05], color: green, at: [0.45, 0.18], yaw: 20}
  - {name: c, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.58, -0.2]}
