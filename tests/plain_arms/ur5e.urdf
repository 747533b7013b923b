<?xml version="1.0"?>
<!-- An arm with the kinematics, limits and masses of a UR5e, and a few plain shapes.
     The gripper is no maker's: a parallel one of 85 mm, with one driven finger and one that mimics it. -->
<robot name="ur5e">
  <link name="base_link">
    <inertial><mass value="4"/></inertial>
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.075" length="0.098"/></geometry></collision>
  </link>
  <link name="shoulder_link">
    <inertial><mass value="3.761"/></inertial>
    <collision><origin xyz="0 0 0.004"/><geometry><cylinder radius="0.06" length="0.134"/></geometry></collision>
    <collision><origin xyz="0 -0.04 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.06" length="0.068"/></geometry></collision>
  </link>
  <link name="upper_arm_link">
    <inertial><mass value="8.058"/></inertial>
    <collision><origin xyz="0 0 0.141"/><geometry><cylinder radius="0.06" length="0.134"/></geometry></collision>
    <collision><origin xyz="-0.2125 0 0.138" rpy="0 1.5707963268 0"/><geometry><cylinder radius="0.054" length="0.32"/></geometry></collision>
    <collision><origin xyz="-0.425 0 0.141"/><geometry><cylinder radius="0.06" length="0.134"/></geometry></collision>
  </link>
  <link name="forearm_link">
    <inertial><mass value="2.846"/></inertial>
    <collision><origin xyz="0 0 0.018"/><geometry><cylinder radius="0.058" length="0.11"/></geometry></collision>
    <collision><origin xyz="-0.2 0 0.007" rpy="0 1.5707963268 0"/><geometry><cylinder radius="0.04" length="0.32"/></geometry></collision>
    <collision><origin xyz="-0.3922 0 0.014"/><geometry><cylinder radius="0.04" length="0.124"/></geometry></collision>
  </link>
  <link name="wrist_1_link">
    <inertial><mass value="1.37"/></inertial>
    <collision><origin xyz="0 0 -0.035"/><geometry><cylinder radius="0.039" length="0.044"/></geometry></collision>
    <collision><origin xyz="0 0 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.04" length="0.11"/></geometry></collision>
  </link>
  <link name="wrist_2_link">
    <inertial><mass value="1.3"/></inertial>
    <collision><origin xyz="0 0 -0.03"/><geometry><cylinder radius="0.039" length="0.03"/></geometry></collision>
    <collision><origin xyz="0 -0.002 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.04" length="0.11"/></geometry></collision>
  </link>
  <link name="wrist_3_link">
    <inertial><mass value="0.365"/></inertial>
    <collision><origin xyz="0 0 -0.023"/><geometry><cylinder radius="0.039" length="0.046"/></geometry></collision>
  </link>
  <link name="tool0"/>
  <link name="gripper">
    <inertial><mass value="0.9"/></inertial>
    <collision><origin xyz="0 0 0.025"/><geometry><cylinder radius="0.0375" length="0.05"/></geometry></collision>
    <collision><origin xyz="0 0 0.073"/><geometry><box size="0.07 0.135 0.046"/></geometry></collision>
  </link>
  <link name="left_finger">
    <inertial><mass value="0.06"/></inertial>
    <collision><origin xyz="0 0.011 0.014"/><geometry><box size="0.028 0.018 0.028"/></geometry></collision>
    <collision><origin xyz="0 0.0045 0.045"/><geometry><box size="0.022 0.009 0.034"/></geometry></collision>
  </link>
  <link name="right_finger">
    <inertial><mass value="0.06"/></inertial>
    <collision><origin xyz="0 -0.011 0.014"/><geometry><box size="0.028 0.018 0.028"/></geometry></collision>
    <collision><origin xyz="0 -0.0045 0.045"/><geometry><box size="0.022 0.009 0.034"/></geometry></collision>
  </link>
  <link name="tcp"/>
  <joint name="shoulder_pan_joint" type="revolute">
    <parent link="base_link"/><child link="shoulder_link"/><origin xyz="0 0 0.1625" rpy="0 0 3.1415926536"/>
    <axis xyz="0 0 1"/><limit lower="-6.2831853" upper="6.2831853" velocity="3.1415926" effort="150"/>
  </joint>
  <joint name="shoulder_lift_joint" type="revolute">
    <parent link="shoulder_link"/><child link="upper_arm_link"/><origin rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-6.2831853" upper="6.2831853" velocity="3.1415926" effort="150"/>
  </joint>
  <joint name="elbow_joint" type="revolute">
    <parent link="upper_arm_link"/><child link="forearm_link"/><origin xyz="-0.425 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.1415926" upper="3.1415926" velocity="3.1415926" effort="150"/>
  </joint>
  <joint name="wrist_1_joint" type="revolute">
    <parent link="forearm_link"/><child link="wrist_1_link"/><origin xyz="-0.3922 0 0.1333"/>
    <axis xyz="0 0 1"/><limit lower="-6.2831853" upper="6.2831853" velocity="3.1415926" effort="28"/>
  </joint>
  <joint name="wrist_2_joint" type="revolute">
    <parent link="wrist_1_link"/><child link="wrist_2_link"/><origin xyz="0 -0.0997 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-6.2831853" upper="6.2831853" velocity="3.1415926" effort="28"/>
  </joint>
  <joint name="wrist_3_joint" type="revolute">
    <parent link="wrist_2_link"/><child link="wrist_3_link"/><origin xyz="0 0.0996 0" rpy="-1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-6.2831853" upper="6.2831853" velocity="3.1415926" effort="28"/>
  </joint>
  <joint name="tool0_joint" type="fixed"><parent link="wrist_3_link"/><child link="tool0"/></joint>
  <joint name="gripper_joint" type="fixed"><parent link="tool0"/><child link="gripper"/></joint>
  <joint name="tcp_joint" type="fixed"><parent link="gripper"/><child link="tcp"/><origin xyz="0 0 0.149"/></joint>
  <joint name="finger_joint" type="prismatic">
    <parent link="gripper"/><child link="left_finger"/><origin xyz="0 0 0.096"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="0.0425" velocity="0.06" effort="100"/>
  </joint>
  <joint name="right_finger_joint" type="prismatic">
    <parent link="gripper"/><child link="right_finger"/><origin xyz="0 0 0.096"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="0.0425" velocity="0.06" effort="100"/>
    <mimic joint="finger_joint"/>
  </joint>
</robot>
