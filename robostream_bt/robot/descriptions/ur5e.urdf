<?xml version="1.0"?>
<!-- A UR5e: Universal Robots' published kinematics, limits and masses, with boxes and cylinders that hold
     the published collision meshes. The gripper is no maker's: a parallel one of 85 mm, with one driven finger and one that mimics it. -->
<robot name="ur5e">
  <link name="base_link"/>
  <link name="base_link_inertia">
    <inertial><mass value="4"/></inertial>
    <collision><origin xyz="0 -0.001 0.0278" rpy="0.0502 0.0019 0"/><geometry><cylinder radius="0.0763" length="0.064"/></geometry></collision>
    <collision><origin xyz="0 -0.001 0.0532" rpy="-0.0403 -0.0088 0"/><geometry><cylinder radius="0.0669" length="0.1038"/></geometry></collision>
  </link>
  <link name="shoulder_link">
    <inertial><mass value="3.761"/></inertial>
    <collision><origin xyz="0.0002 -0.0326 0.0004" rpy="-1.527 -0.58 0"/><geometry><cylinder radius="0.0693" length="0.0896"/></geometry></collision>
    <collision><origin xyz="-0.0017 -0.0152 0.0095" rpy="-0.1291 0.0141 0"/><geometry><cylinder radius="0.0598" length="0.1202"/></geometry></collision>
    <collision><origin xyz="0.0004 -0.006 -0.0048" rpy="-0.0044 -0.0209 0"/><geometry><cylinder radius="0.0688" length="0.1238"/></geometry></collision>
  </link>
  <link name="upper_arm_link">
    <inertial><mass value="8.058"/></inertial>
    <collision><origin xyz="-0.4242 0.0002 0.1301" rpy="0.0058 -0.0222 0"/><geometry><cylinder radius="0.0604" length="0.1444"/></geometry></collision>
    <collision><origin xyz="-0.4091 -0.0008 0.1723" rpy="1.6681 -1.4403 3.1403"/><geometry><box size="0.0658 0.0672 0.087"/></geometry></collision>
    <collision><origin xyz="0 0.0003 0.1374" rpy="0.0117 0.0232 0"/><geometry><cylinder radius="0.0607" length="0.1316"/></geometry></collision>
    <collision><origin xyz="-0.2161 0.0001 0.1355" rpy="0.2621 1.5609 0.2621"/><geometry><box size="0.1496 0.1212 0.4288"/></geometry></collision>
    <collision><origin xyz="-0.1874 -0.0058 0.159" rpy="-0.0324 -1.5638 0"/><geometry><cylinder radius="0.0579" length="0.391"/></geometry></collision>
  </link>
  <link name="forearm_link">
    <inertial><mass value="2.846"/></inertial>
    <collision><origin xyz="-0.3889 0.0008 0.0069" rpy="0.0242 -0.0195 0"/><geometry><cylinder radius="0.043" length="0.115"/></geometry></collision>
    <collision><origin xyz="-0.215 0 0.0224" rpy="-1.0972 -1.5531 -0.4788"/><geometry><box size="0.0844 0.3502 0.097"/></geometry></collision>
    <collision><origin xyz="-0.0028 0.0003 0.0372" rpy="0.0037 0.0403 0"/><geometry><cylinder radius="0.0611" length="0.0562"/></geometry></collision>
    <collision><origin xyz="-0.0119 -0.0003 0.0191" rpy="0.0001 0.7276 0"/><geometry><cylinder radius="0.0516" length="0.0552"/></geometry></collision>
    <collision><origin xyz="-0.1225 -0.0001 0.0318" rpy="0.87 -1.5429 -2.4439"/><geometry><box size="0.0624 0.2542 0.1168"/></geometry></collision>
    <collision><origin xyz="-0.1928 -0.0009 0.0007" rpy="0.0081 1.51 0"/><geometry><cylinder radius="0.0526" length="0.3782"/></geometry></collision>
  </link>
  <link name="wrist_1_link">
    <inertial><mass value="1.37"/></inertial>
    <collision><origin xyz="0.0004 -0.0004 -0.0313"/><geometry><cylinder radius="0.0513" length="0.0856"/></geometry></collision>
    <collision><origin xyz="-0.0004 0.0013 -0.0069" rpy="-1.5409 0.5688 0"/><geometry><cylinder radius="0.0465" length="0.1126"/></geometry></collision>
  </link>
  <link name="wrist_2_link">
    <inertial><mass value="1.3"/></inertial>
    <collision><origin xyz="0.0001 -0.0018 -0.0041" rpy="-1.5696 -1.3623 0"/><geometry><cylinder radius="0.0444" length="0.111"/></geometry></collision>
    <collision><origin xyz="-0.0003 0.0009 -0.0186"/><geometry><cylinder radius="0.0468" length="0.056"/></geometry></collision>
  </link>
  <link name="wrist_3_link">
    <inertial><mass value="0.365"/></inertial>
    <collision><origin xyz="-0.0003 -0.0025 -0.0233" rpy="-0.0051 0.0025 0"/><geometry><cylinder radius="0.0413" length="0.0478"/></geometry></collision>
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
  <joint name="base_joint" type="fixed"><parent link="base_link"/><child link="base_link_inertia"/><origin rpy="0 0 3.1415926536"/></joint>
  <joint name="shoulder_pan_joint" type="revolute">
    <parent link="base_link_inertia"/><child link="shoulder_link"/><origin xyz="0 0 0.1625"/>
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
