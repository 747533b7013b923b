from builtin_interfaces.msg import Duration
from std_msgs.msg import Header
from strict_message import message

JointTrajectoryPoint = message(
    "JointTrajectoryPoint", positions=[float], velocities=[float], time_from_start=Duration
)
JointTrajectory = message("JointTrajectory", header=Header, joint_names=[str], points=[JointTrajectoryPoint])
