# robosuite's Panda, whose fingers are set 6.5 mm further into the hand than a real one's.
format: 1
urdf: franka
tool: {link: hand, offset: [0, 0, 0.1057]}
gripper: {stroke: 0.08, finger: [0.021, 0.016, 0.04], palm: [0.063, 0.204, 0.09], speed: 0.16}
home: [0, -35, 0, -135, 0, 100, 45]
limits:  # the wrist's motors run out of torque at higher speeds
  joint5: [-2.8973, 2.8973, 2.0]
  joint6: [-0.0175, 3.7525, 2.0]
  joint7: [-2.8973, 2.8973, 2.0]
