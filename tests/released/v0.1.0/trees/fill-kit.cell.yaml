format: 1
places:
  - {name: slot 1, at: [0.58, -0.10], yaw: 0}
  - {name: slot 2, at: [0.58, 0.00]}
  - {name: slot 3, at: [0.58, 0.10]}
objects:
  - {name: spacer, shape: box, size: [0.06, 0.035, 0.03], color: orange}
  - {name: bearing, shape: cylinder, size: [0.05, 0.05, 0.025], color: blue}
  - {name: end cap, shape: cylinder, size: [0.04, 0.04, 0.04], color: green}
