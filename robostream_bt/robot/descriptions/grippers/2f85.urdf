<?xml version="1.0"?>
<!-- Robotiq's 2F-85 on its coupling. The body holds all that the knuckles sweep. The fingers are as long as closed ones. -->
<robot name="2f85">
  <link name="gripper">
    <inertial><mass value="0.8"/></inertial>
    <collision><origin xyz="0 0 -0.0055"/><geometry><cylinder radius="0.0378" length="0.0174"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.0001 0.0369" rpy="0 -1.5708 0"/><geometry><cylinder radius="0.0419" length="0.0504"/></geometry></collision>
    <collision><origin xyz="0.0002 0 0.0269"/><geometry><cylinder radius="0.0399" length="0.0618"/></geometry></collision>
    <collision><origin xyz="-0.0001 0 0.0501" rpy="0 -1.5708 0"/><geometry><cylinder radius="0.0433" length="0.0316"/></geometry></collision>
    <collision><origin xyz="0 0 0.0785"/><geometry><box size="0.036 0.1526 0.0679"/></geometry></collision>
  </link>
  <link name="left">
    <inertial><mass value="0.06"/></inertial>
    <collision><origin xyz="0 0.0161 0.1135"/><geometry><box size="0.0324 0.0322 0.013"/></geometry></collision>
    <collision><origin xyz="0 0.0309 0.109" rpy="0.6023 0 0"/><geometry><box size="0.0288 0.014 0.0194"/></geometry></collision>
    <collision><origin xyz="0 0.008 0.1315"/><geometry><box size="0.0304 0.016 0.023"/></geometry></collision>
    <collision><origin xyz="0 0.0181 0.1295" rpy="0.5052 0 0"/><geometry><box size="0.0288 0.014 0.0312"/></geometry></collision>
    <collision><origin xyz="0 0.009 0.1527" rpy="0.5307 0 0"/><geometry><box size="0.0258 0.007 0.0194"/></geometry></collision>
    <collision><origin xyz="0 0.0055 0.147"/><geometry><box size="0.0264 0.011 0.008"/></geometry></collision>
    <collision><origin xyz="0 0.0037 0.1531"/><geometry><box size="0.0252 0.0073 0.0202"/></geometry></collision>
  </link>
  <link name="right">
    <inertial><mass value="0.06"/></inertial>
    <collision><origin xyz="0 -0.0161 0.1135"/><geometry><box size="0.0324 0.0322 0.013"/></geometry></collision>
    <collision><origin xyz="0 -0.0309 0.109" rpy="-0.6023 0 0"/><geometry><box size="0.0288 0.014 0.0194"/></geometry></collision>
    <collision><origin xyz="0 -0.008 0.1315"/><geometry><box size="0.0304 0.016 0.023"/></geometry></collision>
    <collision><origin xyz="0 -0.0181 0.1295" rpy="-0.5052 0 0"/><geometry><box size="0.0288 0.014 0.0312"/></geometry></collision>
    <collision><origin xyz="0 -0.009 0.1527" rpy="-0.5307 0 0"/><geometry><box size="0.0258 0.007 0.0194"/></geometry></collision>
    <collision><origin xyz="0 -0.0055 0.147"/><geometry><box size="0.0264 0.011 0.008"/></geometry></collision>
    <collision><origin xyz="0 -0.0037 0.1531"/><geometry><box size="0.0252 0.0073 0.0202"/></geometry></collision>
  </link>
  <joint name="left_joint" type="prismatic">
    <parent link="gripper"/><child link="left"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="0.0425" velocity="0.06" effort="100"/>
  </joint>
  <joint name="right_joint" type="prismatic">
    <parent link="gripper"/><child link="right"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="0.0425" velocity="0.06" effort="100"/>
  </joint>
</robot>
