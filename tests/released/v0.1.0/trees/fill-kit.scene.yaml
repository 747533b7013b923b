format: 1
objects:
  - {name: spacer, shape: box, size: [0.06, 0.035, 0.03], color: orange, at: [0.42, 0.14], yaw: 40}
  - {name: end cap, shape: cylinder, size: [0.04, 0.04, 0.04], color: green, at: [0.43, -0.12]}
