# LIBERO's Panda, which is robosuite's.
format: 1
urdf: franka
tool: {link: hand, offset: [0, 0, 0.1057]}
gripper: {stroke: 0.079, finger: [0.021, 0.016, 0.04], palm: [0.063, 0.204, 0.09], speed: 0.2}
home: [0, -20, 0, -140, 0, 120, 45]
park: nearby  # its hand moves slowly
creep: 0.02  # at which it presses on the floor with 20 to 40 N
