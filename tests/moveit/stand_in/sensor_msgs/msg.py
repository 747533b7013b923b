from geometry_msgs.msg import Transform
from std_msgs.msg import Header
from strict_message import message

JointState = message("JointState", header=Header, name=[str], position=[float])
MultiDOFJointState = message("MultiDOFJointState", header=Header, joint_names=[str], transforms=[Transform])
