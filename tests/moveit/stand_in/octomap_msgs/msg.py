from array import array

from geometry_msgs.msg import Pose
from std_msgs.msg import Header
from strict_message import message

Octomap = message("Octomap", header=Header, binary=bool, id=str, resolution=float, data=array)
OctomapWithPose = message("OctomapWithPose", header=Header, origin=Pose, octomap=Octomap)
