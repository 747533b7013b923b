format: 1
objects:
  - {name: drawer, shape: drawer, size: [0.14, 0.15, 0.07], color: brown, at: [0.40, -0.20], open: 0.1}
  - {name: cube, shape: box, size: [0.03, 0.03, 0.03], color: green, inside: drawer}
  - {name: mug, shape: mug, size: [0.085, 0.06, 0.07], color: blue, at: [0.38, 0.0], yaw: 60}
  - {name: pot, shape: tray, round: true, size: [0.09, 0.09, 0.05], color: cyan, at: [0.39, 0.2]}
  - {name: lid, shape: lid, size: [0.096, 0.096, 0.03], color: yellow, on_top_of: pot}
  - {name: bottle, shape: bottle, size: [0.04, 0.04, 0.1], color: purple, at: [0.52, 0.04], pitch: 90, yaw: 70}
  - {name: carrot, shape: carrot, size: [0.11, 0.028, 0.028], color: orange, at: [0.54, 0.2], yaw: 110}
  - {name: spoon, shape: spoon, size: [0.13, 0.036, 0.014], color: pink, at: [0.64, 0.2], yaw: 80}
  - {name: button, shape: button, size: [0.06, 0.06, 0.035], color: red, at: [0.64, 0.0]}
