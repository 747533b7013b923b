format: 1
table_height: 0.0
workspace: {min: [0.30, -0.35, 0.0], max: [0.70, 0.35, 0.40]}
keep_out:
  - {name: vice, min: [0.60, 0.20, 0.0], max: [0.70, 0.35, 0.15]}
fixtures: [grey block]
places:
  - {name: slot 3, at: [0.40, -0.20], yaw: 90}
objects:
  - {name: mug, shape: cup, size: [0.07, 0.07, 0.07], color: brown}
