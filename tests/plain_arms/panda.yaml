format: 1
urdf: panda.urdf
prefix: panda_
tool: hand_tcp
fingers: [finger_joint1, finger_joint2]
home: [0, -45, 0, -125, 0, 80, 45]  # degrees; behind the work area, out of the camera's way
payload: 3.0  # kg, with the tool
