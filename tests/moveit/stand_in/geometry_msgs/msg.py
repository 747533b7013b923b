from std_msgs.msg import Header
from strict_message import message

Point = message("Point", x=float, y=float, z=float)
Quaternion = message("Quaternion", defaults={"w": 1.0}, x=float, y=float, z=float, w=float)
Pose = message("Pose", position=Point, orientation=Quaternion)
PoseStamped = message("PoseStamped", header=Header, pose=Pose)
Vector3 = message("Vector3", x=float, y=float, z=float)
Transform = message("Transform", translation=Vector3, rotation=Quaternion)
