format: 1
objects:
  - {name: red, shape: box, size: [0.035, 0.035, 0.035], color: red, at: [0.50, 0.10], yaw: 15}
  - {name: green, shape: box, size: [0.035, 0.035, 0.035], color: green, on_top_of: red}
  - {name: cup, shape: cup, size: [0.068, 0.068, 0.06], color: brown, at: [0.47, -0.15]}
