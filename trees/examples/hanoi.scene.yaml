format: 1
objects:
  - {name: source, shape: marker, size: [0.10, 0.10, 0.001], color: white, at: [0.50, -0.17]}
  - {name: spare, shape: marker, size: [0.10, 0.10, 0.001], color: white, at: [0.50, 0.0]}
  - {name: target, shape: marker, size: [0.10, 0.10, 0.001], color: white, at: [0.50, 0.17]}
  - {name: large, shape: cylinder, size: [0.064, 0.064, 0.028], color: red, on_top_of: source}
  - {name: medium, shape: cylinder, size: [0.052, 0.052, 0.028], color: green, on_top_of: large}
  - {name: small, shape: cylinder, size: [0.040, 0.040, 0.028], color: blue, on_top_of: medium}
