format: 1
urdf: ur5e.urdf
tool: tcp
fingers: finger_joint
home: [-28, -113, 76, -53, -90, -118]  # degrees; behind the work area, out of the camera's way
payload: 5.0  # kg, with the tool
