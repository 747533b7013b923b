format: 1
objects:
  - {name: red tray, shape: tray, size: [0.09, 0.12, 0.02], color: red, at: [0.58, -0.15]}
  - {name: blue tray, shape: tray, size: [0.09, 0.12, 0.02], color: blue, at: [0.58, 0.15]}
  - {name: red 1, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.42, 0.18], yaw: 20}
  - {name: blue 1, shape: box, size: [0.04, 0.04, 0.04], color: blue, at: [0.42, -0.18], yaw: -10}
  - {name: red 2, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.40, -0.06]}
  - {name: green 1, shape: box, size: [0.04, 0.04, 0.04], color: green, at: [0.43, 0.06], yaw: 35}
