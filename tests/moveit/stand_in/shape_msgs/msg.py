from geometry_msgs.msg import Point
from strict_message import message

_TYPES = {"BOX": 1, "SPHERE": 2, "CYLINDER": 3, "CONE": 4, "PRISM": 5}
SolidPrimitive = message("SolidPrimitive", _TYPES, type=int, dimensions=[float])
MeshTriangle = message("MeshTriangle", vertex_indices=[int])
Mesh = message("Mesh", triangles=[MeshTriangle], vertices=[Point])
Plane = message("Plane", coef=[float])
