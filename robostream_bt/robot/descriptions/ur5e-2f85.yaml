format: 1
urdf: ur5e.urdf
tool: tool0
gripper: 2f85
home: [-28, -113, 76, -53, -90, -118]  # degrees; behind the work area, out of the camera's way
payload: 5.0  # kg, with the tool
