<?xml version="1.0"?>
<!-- A Franka Panda and its hand: Franka's published kinematics and limits, with boxes and cylinders that hold
     the published collision shapes. Masses are rounded, and each link's inertia follows from its shapes. -->
<robot name="franka">
  <link name="link0">
    <inertial><mass value="2.4"/></inertial>
    <collision><origin xyz="-0.0234 -0.0009 0.0682" rpy="-0.0078 0.6299 0"/><geometry><cylinder radius="0.0785" length="0.0886"/></geometry></collision>
    <collision><origin xyz="-0.0735 -0.0138 0.0149" rpy="-0.0903 0.0205 0"/><geometry><cylinder radius="0.0763" length="0.0432"/></geometry></collision>
    <collision><origin xyz="-0.0007 0.0003 0.072" rpy="0.0033 0.004 0"/><geometry><cylinder radius="0.0687" length="0.14"/></geometry></collision>
    <collision><origin xyz="-0.053 -0.0442 0.0332" rpy="-0.0315 0.2905 1.0668"/><geometry><box size="0.0336 0.16 0.0826"/></geometry></collision>
    <collision><origin xyz="-0.1211 0.0029 0.0346" rpy="-1.4996 -0.9503 -0.1127"/><geometry><box size="0.0904 0.0226 0.117"/></geometry></collision>
    <collision><origin xyz="-0.0473 0.063 0.0324" rpy="1.5384 -0.2915 1.7789"/><geometry><box size="0.03 0.0788 0.1404"/></geometry></collision>
    <collision><origin xyz="-0.0176 -0.0023 0.0278" rpy="-0.0044 -0.0761 0"/><geometry><cylinder radius="0.0897" length="0.0702"/></geometry></collision>
    <collision><origin xyz="-0.0945 -0.0001 0.035" rpy="2.4381 -0.0039 1.5491"/><geometry><box size="0.1418 0.1194 0.0264"/></geometry></collision>
    <collision><origin xyz="-0.0673 -0.011 0.0544" rpy="0.2248 -0.4326 0"/><geometry><cylinder radius="0.0681" length="0.0568"/></geometry></collision>
    <collision><origin xyz="-0.1286 0.0074 0.0378" rpy="-0.0849 -0.5523 3.0828"/><geometry><box size="0.021 0.0828 0.0948"/></geometry></collision>
  </link>
  <link name="link1">
    <inertial><mass value="2.8"/></inertial>
    <collision><origin xyz="-0.0001 -0.0029 -0.1591" rpy="-0.0144 -0.0127 0"/><geometry><cylinder radius="0.059" length="0.074"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.0611 -0.0535" rpy="0.3104 -0.0016 0"/><geometry><cylinder radius="0.0537" length="0.1884"/></geometry></collision>
    <collision><origin xyz="0 -0.0527 0.0021" rpy="-1.3875 -0.0073 0"/><geometry><cylinder radius="0.0553" length="0.1316"/></geometry></collision>
    <collision><origin xyz="0 -0.0207 -0.084" rpy="0.2359 0.0004 0"/><geometry><cylinder radius="0.0685" length="0.1906"/></geometry></collision>
  </link>
  <link name="link2">
    <inertial><mass value="2.5"/></inertial>
    <collision><origin xyz="0 0.0005 0.0523" rpy="0.0334 -0.0021 0"/><geometry><cylinder radius="0.0561" length="0.1116"/></geometry></collision>
    <collision><origin xyz="-0.0002 -0.0869 0.0207" rpy="-1.3642 0.0231 0"/><geometry><cylinder radius="0.0669" length="0.1906"/></geometry></collision>
    <collision><origin xyz="0 -0.0446 0.0607" rpy="-1.2096 -0.0397 0"/><geometry><cylinder radius="0.0552" length="0.166"/></geometry></collision>
    <collision><origin xyz="0.001 0.0039 0.0557" rpy="0.1134 -0.012 0"/><geometry><cylinder radius="0.0478" length="0.137"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.1585 0.0008" rpy="-1.5644 -0.1186 0"/><geometry><cylinder radius="0.0569" length="0.0726"/></geometry></collision>
  </link>
  <link name="link3">
    <inertial><mass value="2.3"/></inertial>
    <collision><origin xyz="0.0836 0.0429 0.0015" rpy="1.3907 0.8337 0"/><geometry><cylinder radius="0.0548" length="0.1162"/></geometry></collision>
    <collision><origin xyz="0.0805 0.0642 -0.0033" rpy="0.0946 1.1202 0"/><geometry><cylinder radius="0.053" length="0.0574"/></geometry></collision>
    <collision><origin xyz="0.0472 0.0055 -0.0342" rpy="1.822 -0.8341 -3.1108"/><geometry><box size="0.124 0.1228 0.0616"/></geometry></collision>
    <collision><origin xyz="0.0452 0.0249 -0.0375" rpy="-0.3656 0.783 0"/><geometry><cylinder radius="0.0675" length="0.119"/></geometry></collision>
    <collision><origin xyz="0.0066 0.0037 -0.0782" rpy="-0.0445 0.0662 0"/><geometry><cylinder radius="0.0606" length="0.096"/></geometry></collision>
  </link>
  <link name="link4">
    <inertial><mass value="2.2"/></inertial>
    <collision><origin xyz="0.0014 -0.0003 0.0426" rpy="-0.0393 -0.1103 0"/><geometry><cylinder radius="0.0564" length="0.1138"/></geometry></collision>
    <collision><origin xyz="-0.0007 -0.0006 0.0626" rpy="-0.8451 1.5482 0"/><geometry><cylinder radius="0.052" length="0.0786"/></geometry></collision>
    <collision><origin xyz="-0.0455 0.0203 0.0108" rpy="2.5064 -1.2193 3.0777"/><geometry><box size="0.0722 0.0888 0.1246"/></geometry></collision>
    <collision><origin xyz="-0.0406 0.0455 0.0219" rpy="0.7917 1.0981 0"/><geometry><cylinder radius="0.0682" length="0.1226"/></geometry></collision>
    <collision><origin xyz="-0.0768 0.0794 0.0032" rpy="1.4784 1.0966 0"/><geometry><cylinder radius="0.0596" length="0.103"/></geometry></collision>
  </link>
  <link name="link5">
    <inertial><mass value="2.3"/></inertial>
    <collision><origin xyz="-0.0019 0.0026 -0.2342" rpy="-0.0005 -0.0256 0"/><geometry><cylinder radius="0.0592" length="0.0596"/></geometry></collision>
    <collision><origin xyz="0.0001 0.0686 -0.0802" rpy="-0.1811 -0.001 0"/><geometry><cylinder radius="0.0502" length="0.2438"/></geometry></collision>
    <collision><origin xyz="0 0.0282 -0.1097" rpy="-0.2111 0.0043 0"/><geometry><cylinder radius="0.0605" length="0.2276"/></geometry></collision>
    <collision><origin xyz="0 0.0643 -0.0001" rpy="-1.5275 0.0008 0"/><geometry><cylinder radius="0.0513" length="0.117"/></geometry></collision>
    <collision><origin xyz="0.0001 0.0494 -0.1238" rpy="-0.2728 -0.0048 0"/><geometry><cylinder radius="0.0556" length="0.2574"/></geometry></collision>
  </link>
  <link name="link6">
    <inertial><mass value="1.4"/></inertial>
    <collision><origin xyz="0.0528 0.0047 0.0065" rpy="-0.0421 0.1436 0"/><geometry><cylinder radius="0.0594" length="0.0926"/></geometry></collision>
    <collision><origin xyz="0.013 0.0002 0.0162" rpy="0.1926 1.522 0"/><geometry><cylinder radius="0.0479" length="0.0858"/></geometry></collision>
    <collision><origin xyz="0.008 0.0008 0.0088" rpy="0.0482 0.0773 0"/><geometry><cylinder radius="0.0569" length="0.0674"/></geometry></collision>
    <collision><origin xyz="0.0644 0.0135 0.0022" rpy="-0.0208 0.0474 0"/><geometry><cylinder radius="0.0709" length="0.0644"/></geometry></collision>
    <collision><origin xyz="0.0835 0.0107 -0.0004" rpy="-1.5248 -1.3629 0"/><geometry><cylinder radius="0.048" length="0.131"/></geometry></collision>
  </link>
  <link name="link7">
    <inertial><mass value="0.4"/></inertial>
    <collision><origin xyz="0.0445 0.0445 0.0835" rpy="-0.7881 -1.566 0"/><geometry><cylinder radius="0.026" length="0.0762"/></geometry></collision>
    <collision><origin xyz="0.002 0.0021 0.0746" rpy="0.0797 -0.0671 0"/><geometry><cylinder radius="0.056" length="0.0544"/></geometry></collision>
    <collision><origin xyz="-0.0017 -0.001 0.0833" rpy="-0.0276 0.0144 0"/><geometry><cylinder radius="0.0445" length="0.0552"/></geometry></collision>
  </link>
  <link name="hand">
    <inertial><mass value="0.73"/></inertial>
    <collision><origin xyz="0.0002 -0.0201 0.0191"/><geometry><box size="0.0276 0.1702 0.08"/></geometry></collision>
    <collision><origin xyz="0.0007 0 0.0319"/><geometry><box size="0.0446 0.2022 0.0716"/></geometry></collision>
    <collision><origin xyz="-0.0002 0.0204 0.0086"/><geometry><box size="0.0648 0.1256 0.045"/></geometry></collision>
    <collision><origin xyz="-0.0021 -0.0516 0.0164"/><geometry><box size="0.024 0.0882 0.0858"/></geometry></collision>
    <collision><origin xyz="-0.0007 -0.0117 0.024"/><geometry><box size="0.0432 0.1582 0.0848"/></geometry></collision>
    <collision><origin xyz="0.0006 0.0073 0.0283"/><geometry><box size="0.0548 0.1786 0.0764"/></geometry></collision>
  </link>
  <link name="leftfinger">
    <inertial><mass value="0.05"/></inertial>
    <collision><origin xyz="0 0.0185 0.011"/><geometry><box size="0.022 0.015 0.02"/></geometry></collision>
    <collision><origin xyz="0 0.0068 0.0022"/><geometry><box size="0.022 0.0088 0.0038"/></geometry></collision>
    <collision><origin xyz="0 0.0159 0.02835" rpy="0.5235987756 0 0"/><geometry><box size="0.0175 0.007 0.0235"/></geometry></collision>
    <collision><origin xyz="0 0.00758 0.04525"/><geometry><box size="0.0175 0.0152 0.0185"/></geometry></collision>
  </link>
  <link name="rightfinger">
    <inertial><mass value="0.05"/></inertial>
    <collision><origin xyz="0 -0.0185 0.011"/><geometry><box size="0.022 0.015 0.02"/></geometry></collision>
    <collision><origin xyz="0 -0.0068 0.0022"/><geometry><box size="0.022 0.0088 0.0038"/></geometry></collision>
    <collision><origin xyz="0 -0.0159 0.02835" rpy="-0.5235987756 0 0"/><geometry><box size="0.0175 0.007 0.0235"/></geometry></collision>
    <collision><origin xyz="0 -0.00758 0.04525"/><geometry><box size="0.0175 0.0152 0.0185"/></geometry></collision>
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
