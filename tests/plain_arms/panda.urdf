<?xml version="1.0"?>
<!-- An arm with the kinematics and limits of a Panda, and a few plain shapes.
     Masses are rounded, and each link's inertia follows from its shapes. -->
<robot name="franka">
  <link name="link0">
    <inertial><mass value="2.4"/></inertial>
    <collision><origin xyz="-0.04 0 0.071"/><geometry><box size="0.22 0.19 0.138"/></geometry></collision>
  </link>
  <link name="link1">
    <inertial><mass value="2.8"/></inertial>
    <collision><origin xyz="0 0 -0.095"/><geometry><cylinder radius="0.062" length="0.19"/></geometry></collision>
  </link>
  <link name="link2">
    <inertial><mass value="2.5"/></inertial>
    <collision><origin xyz="0 0 0"/><geometry><cylinder radius="0.06" length="0.26"/></geometry></collision>
    <collision><origin xyz="0 -0.095 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.06" length="0.19"/></geometry></collision>
  </link>
  <link name="link3">
    <inertial><mass value="2.3"/></inertial>
    <collision><origin xyz="0 0 -0.07"/><geometry><cylinder radius="0.06" length="0.11"/></geometry></collision>
    <collision><origin xyz="0.0825 0 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.056" length="0.22"/></geometry></collision>
  </link>
  <link name="link4">
    <inertial><mass value="2.2"/></inertial>
    <collision><origin xyz="-0.0825 0.064 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.06" length="0.12"/></geometry></collision>
  </link>
  <link name="link5">
    <inertial><mass value="2.3"/></inertial>
    <collision><origin xyz="0 0 -0.21"/><geometry><cylinder radius="0.056" length="0.1"/></geometry></collision>
    <collision><origin xyz="0 0.075 -0.095"/><geometry><box size="0.07 0.055 0.19"/></geometry></collision>
    <collision><origin xyz="0 0.07 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.05" length="0.11"/></geometry></collision>
  </link>
  <link name="link6">
    <inertial><mass value="1.4"/></inertial>
    <collision><origin xyz="0 0 0.015"/><geometry><cylinder radius="0.048" length="0.07"/></geometry></collision>
    <collision><origin xyz="0.088 0.015 0" rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.046" length="0.135"/></geometry></collision>
  </link>
  <link name="link7">
    <inertial><mass value="0.4"/></inertial>
    <collision><origin xyz="0 0 0.0795"/><geometry><cylinder radius="0.045" length="0.055"/></geometry></collision>
  </link>
  <link name="hand">
    <inertial><mass value="0.73"/></inertial>
    <collision><origin xyz="0 0 0.031"/><geometry><box size="0.063 0.204 0.07"/></geometry></collision>
  </link>
  <link name="leftfinger">
    <inertial><mass value="0.05"/></inertial>
    <collision><origin xyz="0 0.012 0.019"/><geometry><box size="0.021 0.02 0.03"/></geometry></collision>
    <collision><origin xyz="0 0.0055 0.044"/><geometry><box size="0.018 0.011 0.02"/></geometry></collision>
  </link>
  <link name="rightfinger">
    <inertial><mass value="0.05"/></inertial>
    <collision><origin xyz="0 -0.012 0.019"/><geometry><box size="0.021 0.02 0.03"/></geometry></collision>
    <collision><origin xyz="0 -0.0055 0.044"/><geometry><box size="0.018 0.011 0.02"/></geometry></collision>
  </link>
  <link name="hand_tcp"/>
  <joint name="joint1" type="revolute">
    <parent link="link0"/><child link="link1"/><origin xyz="0 0 0.333" rpy="0 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" velocity="2.175" effort="87"/>
  </joint>
  <joint name="joint2" type="revolute">
    <parent link="link1"/><child link="link2"/><origin xyz="0 0 0" rpy="-1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.7628" upper="1.7628" velocity="2.175" effort="87"/>
  </joint>
  <joint name="joint3" type="revolute">
    <parent link="link2"/><child link="link3"/><origin xyz="0 -0.316 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" velocity="2.175" effort="87"/>
  </joint>
  <joint name="joint4" type="revolute">
    <parent link="link3"/><child link="link4"/><origin xyz="0.0825 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.0718" upper="-0.0698" velocity="2.175" effort="87"/>
  </joint>
  <joint name="joint5" type="revolute">
    <parent link="link4"/><child link="link5"/><origin xyz="-0.0825 0.384 0" rpy="-1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" velocity="2.61" effort="12"/>
  </joint>
  <joint name="joint6" type="revolute">
    <parent link="link5"/><child link="link6"/><origin xyz="0 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.0175" upper="3.7525" velocity="2.61" effort="12"/>
  </joint>
  <joint name="joint7" type="revolute">
    <parent link="link6"/><child link="link7"/><origin xyz="0.088 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8973" upper="2.8973" velocity="2.61" effort="12"/>
  </joint>
  <joint name="hand_joint" type="fixed">
    <parent link="link7"/><child link="hand"/><origin xyz="0 0 0.107" rpy="0 0 -0.7853981634"/>
  </joint>
  <joint name="hand_tcp_joint" type="fixed">
    <parent link="hand"/><child link="hand_tcp"/><origin xyz="0 0 0.1034" rpy="0 0 0"/>
  </joint>
  <joint name="finger_joint1" type="prismatic">
    <parent link="hand"/><child link="leftfinger"/><origin xyz="0 0 0.0584" rpy="0 0 0"/>
    <axis xyz="0 1 0"/><limit lower="0" upper="0.04" velocity="0.05" effort="70"/>
  </joint>
  <joint name="finger_joint2" type="prismatic">
    <parent link="hand"/><child link="rightfinger"/><origin xyz="0 0 0.0584" rpy="0 0 0"/>
    <axis xyz="0 -1 0"/><limit lower="0" upper="0.04" velocity="0.05" effort="70"/>
  </joint>
</robot>
