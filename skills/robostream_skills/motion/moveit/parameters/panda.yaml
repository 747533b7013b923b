# The Panda's rated accelerations, in rad/s². Its positions and speeds come from the robot file.
format: 1
parameters:
  robot_description_planning:
    joint_limits:
      panda_joint1: {max_acceleration: 15.0}
      panda_joint2: {max_acceleration: 7.5}
      panda_joint3: {max_acceleration: 10.0}
      panda_joint4: {max_acceleration: 12.5}
      panda_joint5: {max_acceleration: 15.0}
      panda_joint6: {max_acceleration: 20.0}
      panda_joint7: {max_acceleration: 20.0}
