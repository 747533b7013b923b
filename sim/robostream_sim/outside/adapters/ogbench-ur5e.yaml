# OGBench's UR5e with a Robotiq 2F-85. The sizes are those of fingers that hold something 4 cm wide.
format: 1
urdf: ur5e
tool: {link: tool0, offset: [0, 0, 0.172], closing: y}
gripper: {stroke: 0.085, finger: [0.024, 0.022, 0.05], palm: [0.075, 0.15, 0.07], speed: 0.4}
home: [-26, -116, 112, -86, -90, -116]
park: nearby  # its hand turns slowly, and may start a half turn from home
