from geometry_msgs.msg import Pose
from octomap_msgs.msg import OctomapWithPose
from sensor_msgs.msg import JointState, MultiDOFJointState
from shape_msgs.msg import Mesh, Plane, SolidPrimitive
from std_msgs.msg import Header
from strict_message import message
from trajectory_msgs.msg import JointTrajectory

_CODES = {
    "SUCCESS": 1,
    "UNDEFINED": 0,
    "FAILURE": 99999,
    "PLANNING_FAILED": -1,
    "INVALID_MOTION_PLAN": -2,
    "MOTION_PLAN_INVALIDATED_BY_ENVIRONMENT_CHANGE": -3,
    "CONTROL_FAILED": -4,
    "UNABLE_TO_AQUIRE_SENSOR_DATA": -5,
    "TIMED_OUT": -6,
    "PREEMPTED": -7,
    "START_STATE_IN_COLLISION": -10,
    "START_STATE_VIOLATES_PATH_CONSTRAINTS": -11,
    "START_STATE_INVALID": -26,
    "GOAL_IN_COLLISION": -12,
    "GOAL_VIOLATES_PATH_CONSTRAINTS": -13,
    "GOAL_CONSTRAINTS_VIOLATED": -14,
    "GOAL_STATE_INVALID": -27,
    "UNRECOGNIZED_GOAL_TYPE": -28,
    "INVALID_GROUP_NAME": -15,
    "INVALID_GOAL_CONSTRAINTS": -16,
    "INVALID_ROBOT_STATE": -17,
    "INVALID_LINK_NAME": -18,
    "INVALID_OBJECT_NAME": -19,
    "FRAME_TRANSFORM_FAILURE": -21,
    "COLLISION_CHECKING_UNAVAILABLE": -22,
    "ROBOT_STATE_STALE": -23,
    "SENSOR_INFO_STALE": -24,
    "COMMUNICATION_FAILURE": -25,
    "CRASH": -29,
    "ABORT": -30,
    "NO_IK_SOLUTION": -31,
}
MoveItErrorCodes = message("MoveItErrorCodes", _CODES, val=int, message=str, source=str)
CollisionObject = message(
    "CollisionObject",
    {"ADD": b"\0", "REMOVE": b"\1", "APPEND": b"\2", "MOVE": b"\3"},
    {"operation": b"\0"},
    header=Header,
    pose=Pose,
    id=str,
    primitives=[SolidPrimitive],
    primitive_poses=[Pose],
    meshes=[Mesh],
    mesh_poses=[Pose],
    planes=[Plane],
    plane_poses=[Pose],
    operation=bytes,
)
AttachedCollisionObject = message(
    "AttachedCollisionObject", link_name=str, object=CollisionObject, touch_links=[str], weight=float
)
PlanningSceneWorld = message(
    "PlanningSceneWorld", collision_objects=[CollisionObject], octomap=OctomapWithPose
)
RobotState = message(
    "RobotState",
    joint_state=JointState,
    multi_dof_joint_state=MultiDOFJointState,
    attached_collision_objects=[AttachedCollisionObject],
    is_diff=bool,
)
AllowedCollisionEntry = message("AllowedCollisionEntry", enabled=[bool])
AllowedCollisionMatrix = message(
    "AllowedCollisionMatrix",
    entry_names=[str],
    entry_values=[AllowedCollisionEntry],
    default_entry_names=[str],
    default_entry_values=[bool],
)
LinkPadding = message("LinkPadding", link_name=str, padding=float)
PlanningScene = message(
    "PlanningScene",
    robot_state=RobotState,
    allowed_collision_matrix=AllowedCollisionMatrix,
    link_padding=[LinkPadding],
    world=PlanningSceneWorld,
    is_diff=bool,
)
RobotTrajectory = message("RobotTrajectory", joint_trajectory=JointTrajectory)
