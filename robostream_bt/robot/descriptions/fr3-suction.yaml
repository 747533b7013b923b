format: 1
urdf: fr3.urdf
prefix: fr3_
tool: {link: link7, offset: [0, 0, 0.237]}  # the flange is at 0.107
suction: {diameter: 0.02, vacuum: 60, length: 0.13, body: [0.06, 0.04], mass: 0.3}
home: [0, -45, 0, -125, 0, 80, 45]  # degrees; behind the work area, out of the camera's way
payload: 3.0  # kg, with the tool
