# The FR3's rated accelerations, in rad/s². Its positions and speeds come from the robot file.
format: 1
parameters:
  robot_description_planning:
    joint_limits:
      fr3_joint1: {max_acceleration: 10.0}
      fr3_joint2: {max_acceleration: 10.0}
      fr3_joint3: {max_acceleration: 10.0}
      fr3_joint4: {max_acceleration: 10.0}
      fr3_joint5: {max_acceleration: 10.0}
      fr3_joint6: {max_acceleration: 10.0}
      fr3_joint7: {max_acceleration: 10.0}
