# The conformance suite's scene. No mirror image or turn of it looks the same.
format: 1
objects:
  - {name: red, shape: box, size: [0.04, 0.04, 0.04], color: [205, 40, 40], at: [0.50, -0.12]}
  - {name: blue, shape: box, size: [0.05, 0.05, 0.07], color: [40, 85, 205], at: [0.58, 0.16]}
  - {name: green, shape: cylinder, size: [0.05, 0.05, 0.03], color: [45, 165, 65], at: [0.40, 0.05]}
