<?xml version="1.0"?>
<!-- Robotiq's 2F-85 on its coupling. The knuckles are drawn open, and the fingertips as far forward as closed ones.
     A fingertip's first shape is its pad. The others follow its curved back to within 1 mm. -->
<robot name="2f85">
  <link name="gripper">
    <inertial><mass value="0.68"/></inertial>
    <collision><origin xyz="0 0 -0.0055"/><geometry><cylinder radius="0.0378" length="0.0174"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.0001 0.0369" rpy="0 -1.5708 0"/><geometry><cylinder radius="0.0419" length="0.0504"/></geometry></collision>
    <collision><origin xyz="0.0002 0 0.0269"/><geometry><cylinder radius="0.0399" length="0.0618"/></geometry></collision>
    <collision><origin xyz="-0.0001 0 0.0501" rpy="0 -1.5708 0"/><geometry><cylinder radius="0.0433" length="0.0316"/></geometry></collision>
  </link>
  <link name="left_knuckle">
    <inertial><mass value="0.04"/></inertial>
    <collision><origin xyz="-0.0002 0.01517 0.00115" rpy="1.501 0 0"/><geometry><box size="0.01686 0.01992 0.04517"/></geometry></collision>
    <collision><origin xyz="0.0008 0.03116 0.02022" rpy="1.4486 0 0"/><geometry><box size="0.0275 0.05983 0.02388"/></geometry></collision>
  </link>
  <link name="left_inner_knuckle">
    <inertial><mass value="0.02"/></inertial>
    <collision><origin xyz="-0.00015 0.01859 0.02173" rpy="0.8639 0 0"/><geometry><box size="0.0353 0.06941 0.01235"/></geometry></collision>
  </link>
  <link name="right_knuckle">
    <inertial><mass value="0.04"/></inertial>
    <collision><origin xyz="-0.00017 -0.0152 0.00106" rpy="0.0611 0 0"/><geometry><box size="0.01686 0.04533 0.01992"/></geometry></collision>
    <collision><origin xyz="0 -0.03116 0.02022" rpy="0.1222 0 0"/><geometry><box size="0.0275 0.02388 0.05983"/></geometry></collision>
  </link>
  <link name="right_inner_knuckle">
    <inertial><mass value="0.02"/></inertial>
    <collision><origin xyz="-0.00005 -0.01859 0.02173" rpy="0.7069 0 0"/><geometry><box size="0.0353 0.01235 0.06941"/></geometry></collision>
  </link>
  <link name="advance"/>
  <link name="left">
    <inertial><mass value="0.05"/></inertial>
    <collision><origin xyz="0.000283 0.00203 0.142412"/><geometry><box size="0.019158 0.00419 0.041067"/></geometry></collision>
    <collision><origin xyz="0.001034 0.015457 0.137349" rpy="-3.1304 -0.4773 1.5573"/><geometry><box size="0.006218 0.019438 0.054057"/></geometry></collision>
    <collision><origin xyz="-0.00475 0.014756 0.118234" rpy="2.7641 1.1512 -1.9725"/><geometry><cylinder radius="0.008846" length="0.019692"/></geometry></collision>
    <collision><origin xyz="-0.006353 0.014616 0.131731" rpy="2.8358 -0.3386 2.4352"/><geometry><cylinder radius="0.006278" length="0.045673"/></geometry></collision>
    <collision><origin xyz="0.010097 0.007433 0.132586" rpy="-3.0051 -0.0522 -0.0795"/><geometry><box size="0.007411 0.012422 0.021195"/></geometry></collision>
    <collision><origin xyz="-0.007248 0.005298 0.137429" rpy="-0.0786 -0.024 -2.8109"/><geometry><cylinder radius="0.00499" length="0.038849"/></geometry></collision>
    <collision><origin xyz="0.008235 0.015901 0.116254" rpy="1.1263 0.557 -0.2422"/><geometry><cylinder radius="0.006978" length="0.021099"/></geometry></collision>
    <collision><origin xyz="0.008698 0.010284 0.142993" rpy="-0.0346 -0.4257 1.5287"/><geometry><cylinder radius="0.004981" length="0.032662"/></geometry></collision>
    <collision><origin xyz="-0.008564 0.008456 0.130844" rpy="3.0375 -0.0427 -3.091"/><geometry><box size="0.007221 0.013774 0.018589"/></geometry></collision>
    <collision><origin xyz="0.006584 0.018939 0.121019" rpy="-3.1086 -0.473 1.4041"/><geometry><cylinder radius="0.008316" length="0.016681"/></geometry></collision>
    <collision><origin xyz="0.000194 0.024884 0.112047" rpy="1.7189 1.3604 1.7239"/><geometry><cylinder radius="0.006587" length="0.016229"/></geometry></collision>
    <collision><origin xyz="0.008691 0.006672 0.121815" rpy="-2.8241 0.1678 -0.6102"/><geometry><cylinder radius="0.006184" length="0.010207"/></geometry></collision>
    <collision><origin xyz="0.002913 0.013674 0.114226" rpy="-1.5873 1.1805 -1.526"/><geometry><box size="0.009242 0.019325 0.013598"/></geometry></collision>
    <collision><origin xyz="-0.008476 0.002599 0.135351" rpy="3.1118 0.0163 -3.082"/><geometry><cylinder radius="0.003142" length="0.027464"/></geometry></collision>
    <collision><origin xyz="0.000855 0.001326 0.142129" rpy="-1.5569 0.0111 -1.5701"/><geometry><box size="0.0031 0.033632 0.023388"/></geometry></collision>
    <collision><origin xyz="0.000589 0.00967 0.120671" rpy="-1.5774 0.0884 -1.5784"/><geometry><cylinder radius="0.009275" length="0.018763"/></geometry></collision>
    <collision><origin xyz="0.007804 0.024725 0.112329" rpy="1.4015 0.1162 1.1025"/><geometry><cylinder radius="0.006422" length="0.005053"/></geometry></collision>
    <collision><origin xyz="-0.006587 0.024549 0.112275" rpy="2.3779 0.7631 2.7201"/><geometry><cylinder radius="0.006181" length="0.005867"/></geometry></collision>
    <collision><origin xyz="0.009647 0.024506 0.112462" rpy="-2.2201 1.0517 0.0559"/><geometry><cylinder radius="0.005554" length="0.003531"/></geometry></collision>
    <collision><origin xyz="-0.006766 0.004003 0.158487" rpy="2.5865 -0.1845 -3.0118"/><geometry><cylinder radius="0.003907" length="0.006285"/></geometry></collision>
    <collision><origin xyz="-0.009657 0.016178 0.114668" rpy="1.9163 0.1945 -3.0666"/><geometry><cylinder radius="0.003604" length="0.0235"/></geometry></collision>
    <collision><origin xyz="0.008053 0.003136 0.158738" rpy="1.589 -0.109 0.0005"/><geometry><cylinder radius="0.004014" length="0.006487"/></geometry></collision>
    <collision><origin xyz="-0.000552 0.003306 0.160476" rpy="1.6488 -1.2709 1.5693"/><geometry><cylinder radius="0.003019" length="0.013903"/></geometry></collision>
    <collision><origin xyz="0.010432 0.003804 0.147952" rpy="-3.0254 -0.0543 -0.0395"/><geometry><box size="0.00479 0.006867 0.010396"/></geometry></collision>
    <collision><origin xyz="0.010502 0.000799 0.124969" rpy="1.8057 0.1534 0.1883"/><geometry><cylinder radius="0.002198" length="0.001932"/></geometry></collision>
    <collision><origin xyz="-0.006283 0.002865 0.115673" rpy="2.0194 -0.2572 -0.4001"/><geometry><cylinder radius="0.002039" length="0.001973"/></geometry></collision>
    <collision><origin xyz="-0.009162 0.003639 0.117406" rpy="2.049 -0.6197 -1.0013"/><geometry><cylinder radius="0.002249" length="0.002"/></geometry></collision>
    <collision><origin xyz="-0.008952 0.000548 0.160286" rpy="-0.0245 -1.0759 0.024"/><geometry><cylinder radius="0.001486" length="0.001806"/></geometry></collision>
    <collision><origin xyz="0.013381 0.014307 0.121504" rpy="-0.3486 1.499 -0.3248"/><geometry><cylinder radius="0.002" length="0.002"/></geometry></collision>
    <collision><origin xyz="0.009906 0.00413 0.115185" rpy="2.1742 0.6081 1.0805"/><geometry><cylinder radius="0.002024" length="0.002"/></geometry></collision>
    <collision><origin xyz="-0.008667 0.00188 0.121007" rpy="1.9141 -0.6242 -0.8667"/><geometry><cylinder radius="0.002066" length="0.001916"/></geometry></collision>
    <collision><origin xyz="-0.009413 0.001575 0.159486" rpy="0.0584 -1.4139 -0.0503"/><geometry><cylinder radius="0.002004" length="0.002"/></geometry></collision>
    <collision><origin xyz="0.013401 0.012088 0.122015" rpy="-0.3461 1.4986 -0.3233"/><geometry><cylinder radius="0.002009" length="0.002"/></geometry></collision>
    <collision><origin xyz="-0.009323 0.007755 0.15433" rpy="-1.0818 -0.7878 0.4936"/><geometry><cylinder radius="0.00196" length="0.001916"/></geometry></collision>
    <collision><origin xyz="-0.008292 0.007348 0.156967" rpy="-1.0971 -0.6168 0.3858"/><geometry><cylinder radius="0.002019" length="0.002"/></geometry></collision>
  </link>
  <link name="right">
    <inertial><mass value="0.05"/></inertial>
    <collision><origin xyz="0.000467 -0.00203 0.142412"/><geometry><box size="0.019158 0.00419 0.041067"/></geometry></collision>
    <collision><origin xyz="-0.000284 -0.015457 0.137349" rpy="-3.1304 -0.4773 -1.5843"/><geometry><box size="0.006218 0.019438 0.054057"/></geometry></collision>
    <collision><origin xyz="0.0055 -0.014756 0.118234" rpy="2.7641 1.1512 1.1691"/><geometry><cylinder radius="0.008846" length="0.019692"/></geometry></collision>
    <collision><origin xyz="0.007103 -0.014616 0.131731" rpy="2.8358 -0.3386 -0.7064"/><geometry><cylinder radius="0.006278" length="0.045673"/></geometry></collision>
    <collision><origin xyz="-0.009347 -0.007433 0.132586" rpy="-3.0051 -0.0522 3.0621"/><geometry><box size="0.007411 0.012422 0.021195"/></geometry></collision>
    <collision><origin xyz="0.007998 -0.005298 0.137429" rpy="-0.0786 -0.024 0.3307"/><geometry><cylinder radius="0.00499" length="0.038849"/></geometry></collision>
    <collision><origin xyz="-0.007485 -0.015901 0.116254" rpy="1.1263 0.557 2.8994"/><geometry><cylinder radius="0.006978" length="0.021099"/></geometry></collision>
    <collision><origin xyz="-0.007948 -0.010284 0.142993" rpy="-0.0346 -0.4257 -1.6129"/><geometry><cylinder radius="0.004981" length="0.032662"/></geometry></collision>
    <collision><origin xyz="0.009314 -0.008456 0.130844" rpy="3.0375 -0.0427 0.0506"/><geometry><box size="0.007221 0.013774 0.018589"/></geometry></collision>
    <collision><origin xyz="-0.005834 -0.018939 0.121019" rpy="-3.1086 -0.473 -1.7375"/><geometry><cylinder radius="0.008316" length="0.016681"/></geometry></collision>
    <collision><origin xyz="0.000556 -0.024884 0.112047" rpy="1.7189 1.3604 -1.4177"/><geometry><cylinder radius="0.006587" length="0.016229"/></geometry></collision>
    <collision><origin xyz="-0.007941 -0.006672 0.121815" rpy="-2.8241 0.1678 2.5314"/><geometry><cylinder radius="0.006184" length="0.010207"/></geometry></collision>
    <collision><origin xyz="-0.002163 -0.013674 0.114226" rpy="-1.5873 1.1805 1.6156"/><geometry><box size="0.009242 0.019325 0.013598"/></geometry></collision>
    <collision><origin xyz="0.009226 -0.002599 0.135351" rpy="3.1118 0.0163 0.0596"/><geometry><cylinder radius="0.003142" length="0.027464"/></geometry></collision>
    <collision><origin xyz="-0.000105 -0.001326 0.142129" rpy="-1.5569 0.0111 1.5715"/><geometry><box size="0.0031 0.033632 0.023388"/></geometry></collision>
    <collision><origin xyz="0.000161 -0.00967 0.120671" rpy="-1.5774 0.0884 1.5632"/><geometry><cylinder radius="0.009275" length="0.018763"/></geometry></collision>
    <collision><origin xyz="-0.007054 -0.024725 0.112329" rpy="1.4015 0.1162 -2.0391"/><geometry><cylinder radius="0.006422" length="0.005053"/></geometry></collision>
    <collision><origin xyz="0.007337 -0.024549 0.112275" rpy="2.3779 0.7631 -0.4215"/><geometry><cylinder radius="0.006181" length="0.005867"/></geometry></collision>
    <collision><origin xyz="-0.008897 -0.024506 0.112462" rpy="-2.2201 1.0517 -3.0857"/><geometry><cylinder radius="0.005554" length="0.003531"/></geometry></collision>
    <collision><origin xyz="0.007516 -0.004003 0.158487" rpy="2.5865 -0.1845 0.1298"/><geometry><cylinder radius="0.003907" length="0.006285"/></geometry></collision>
    <collision><origin xyz="0.010407 -0.016178 0.114668" rpy="1.9163 0.1945 0.075"/><geometry><cylinder radius="0.003604" length="0.0235"/></geometry></collision>
    <collision><origin xyz="-0.007303 -0.003136 0.158738" rpy="1.589 -0.109 -3.1411"/><geometry><cylinder radius="0.004014" length="0.006487"/></geometry></collision>
    <collision><origin xyz="0.001302 -0.003306 0.160476" rpy="1.6488 -1.2709 -1.5723"/><geometry><cylinder radius="0.003019" length="0.013903"/></geometry></collision>
    <collision><origin xyz="-0.009682 -0.003804 0.147952" rpy="-3.0254 -0.0543 3.1021"/><geometry><box size="0.00479 0.006867 0.010396"/></geometry></collision>
    <collision><origin xyz="-0.009752 -0.000799 0.124969" rpy="1.8057 0.1534 -2.9533"/><geometry><cylinder radius="0.002198" length="0.001932"/></geometry></collision>
    <collision><origin xyz="0.007033 -0.002865 0.115673" rpy="2.0194 -0.2572 2.7415"/><geometry><cylinder radius="0.002039" length="0.001973"/></geometry></collision>
    <collision><origin xyz="0.009912 -0.003639 0.117406" rpy="2.049 -0.6197 2.1403"/><geometry><cylinder radius="0.002249" length="0.002"/></geometry></collision>
    <collision><origin xyz="0.009702 -0.000548 0.160286" rpy="-0.0245 -1.0759 -3.1176"/><geometry><cylinder radius="0.001486" length="0.001806"/></geometry></collision>
    <collision><origin xyz="-0.012631 -0.014307 0.121504" rpy="-0.3486 1.499 2.8168"/><geometry><cylinder radius="0.002" length="0.002"/></geometry></collision>
    <collision><origin xyz="-0.009156 -0.00413 0.115185" rpy="2.1742 0.6081 -2.0611"/><geometry><cylinder radius="0.002024" length="0.002"/></geometry></collision>
    <collision><origin xyz="0.009417 -0.00188 0.121007" rpy="1.9141 -0.6242 2.2749"/><geometry><cylinder radius="0.002066" length="0.001916"/></geometry></collision>
    <collision><origin xyz="0.010163 -0.001575 0.159486" rpy="0.0584 -1.4139 3.0913"/><geometry><cylinder radius="0.002004" length="0.002"/></geometry></collision>
    <collision><origin xyz="-0.012651 -0.012088 0.122015" rpy="-0.3461 1.4986 2.8183"/><geometry><cylinder radius="0.002009" length="0.002"/></geometry></collision>
    <collision><origin xyz="0.010073 -0.007755 0.15433" rpy="-1.0818 -0.7878 -2.648"/><geometry><cylinder radius="0.00196" length="0.001916"/></geometry></collision>
    <collision><origin xyz="0.009042 -0.007348 0.156967" rpy="-1.0971 -0.6168 -2.7558"/><geometry><cylinder radius="0.002019" length="0.002"/></geometry></collision>
  </link>
  <joint name="left_knuckle_joint" type="revolute">
    <parent link="gripper"/><child link="left_knuckle"/><origin xyz="0 0.0306 0.0549"/>
    <axis xyz="1 0 0"/><limit lower="0" upper="0.8" velocity="3" effort="50"/>
  </joint>
  <joint name="left_inner_knuckle_joint" type="revolute">
    <parent link="gripper"/><child link="left_inner_knuckle"/><origin xyz="0 0.0127 0.06142"/>
    <axis xyz="1 0 0"/><limit lower="0" upper="0.8" velocity="3" effort="50"/>
  </joint>
  <joint name="right_knuckle_joint" type="revolute">
    <parent link="gripper"/><child link="right_knuckle"/><origin xyz="0 -0.0306 0.0549"/>
    <axis xyz="-1 0 0"/><limit lower="0" upper="0.8" velocity="3" effort="50"/>
  </joint>
  <joint name="right_inner_knuckle_joint" type="revolute">
    <parent link="gripper"/><child link="right_inner_knuckle"/><origin xyz="0 -0.0127 0.06142"/>
    <axis xyz="-1 0 0"/><limit lower="0" upper="0.8" velocity="3" effort="50"/>
  </joint>
  <joint name="advance_joint" type="prismatic">
    <parent link="gripper"/><child link="advance"/>
    <axis xyz="0 0 1"/><limit lower="-0.015" upper="0.001" velocity="0.2" effort="100"/>
  </joint>
  <joint name="left_joint" type="prismatic">
    <parent link="advance"/><child link="left"/>
    <axis xyz="0 1 0"/><limit lower="0.00049" upper="0.0425" velocity="0.06" effort="100"/>
  </joint>
  <joint name="right_joint" type="prismatic">
    <parent link="advance"/><child link="right"/>
    <axis xyz="0 -1 0"/><limit lower="0.00049" upper="0.0425" velocity="0.06" effort="100"/>
  </joint>
</robot>
