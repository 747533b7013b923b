<?xml version="1.0"?>
<!-- A Franka FR3 and its hand: Franka's published kinematics and limits, with boxes and cylinders that hold
     the published collision shapes. Masses are rounded, and each link's inertia follows from its shapes. -->
<robot name="fr3">
  <link name="link0">
    <inertial><mass value="2.4"/></inertial>
    <collision><origin xyz="-0.0015 0.001 0.0739" rpy="0.0317 0.0049 0"/><geometry><cylinder radius="0.0677" length="0.1446"/></geometry></collision>
    <collision><origin xyz="-0.0544 -0.0009 0.0366" rpy="0.0891 0.2253 0"/><geometry><cylinder radius="0.0686" length="0.0686"/></geometry></collision>
    <collision><origin xyz="-0.0641 -0.0671 0.0046" rpy="0.2081 1.5615 0"/><geometry><cylinder radius="0.0173" length="0.1658"/></geometry></collision>
    <collision><origin xyz="-0.0655 0.0658 0.0045" rpy="0.1907 -1.568 0"/><geometry><cylinder radius="0.0166" length="0.1636"/></geometry></collision>
    <collision><origin xyz="-0.1147 -0.0002 0.0346" rpy="0.0018 0.6962 0.005"/><geometry><box size="0.027 0.1008 0.1034"/></geometry></collision>
    <collision><origin xyz="-0.0184 -0.0001 0.0042" rpy="0.0146 -0.0333 0"/><geometry><cylinder radius="0.0917" length="0.0238"/></geometry></collision>
    <collision><origin xyz="-0.0338 -0.0009 0.0681" rpy="-0.0369 0.519 0"/><geometry><cylinder radius="0.067" length="0.1104"/></geometry></collision>
    <collision><origin xyz="-0.0086 -0.0002 0.0428" rpy="-0.0062 -0.1948 0"/><geometry><cylinder radius="0.0785" length="0.0842"/></geometry></collision>
    <collision><origin xyz="-0.0616 -0.0006 0.0346" rpy="0.0656 0.0119 0"/><geometry><cylinder radius="0.0692" length="0.0734"/></geometry></collision>
    <collision><origin xyz="-0.0659 0.0001 0.0265" rpy="0.0561 0.0417 0"/><geometry><cylinder radius="0.0708" length="0.0662"/></geometry></collision>
    <collision><origin xyz="-0.0585 -0.01 0.0402" rpy="-0.0178 0.5827 0"/><geometry><cylinder radius="0.0672" length="0.0232"/></geometry></collision>
  </link>
  <link name="link1">
    <inertial><mass value="2.8"/></inertial>
    <collision><origin xyz="0.0005 -0.0405 -0.003" rpy="1.5566 -0.9069 0"/><geometry><cylinder radius="0.0631" length="0.0834"/></geometry></collision>
    <collision><origin xyz="-0.0187 -0.0377 -0.0741" rpy="0.5634 -0.0045 0"/><geometry><cylinder radius="0.0397" length="0.1928"/></geometry></collision>
    <collision><origin xyz="0.0037 -0.0462 -0.0244" rpy="0.0603 0.1133 0"/><geometry><cylinder radius="0.0565" length="0.0672"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.0584 0.002" rpy="-1.4621 -0.0001 0"/><geometry><cylinder radius="0.0532" length="0.1164"/></geometry></collision>
    <collision><origin xyz="-0.0012 -0.0683 0.0001" rpy="-1.4799 -0.3482 0"/><geometry><cylinder radius="0.039" length="0.1238"/></geometry></collision>
    <collision><origin xyz="0.0007 -0.0028 -0.1482" rpy="0.0448 -0.045 0"/><geometry><cylinder radius="0.0585" length="0.0984"/></geometry></collision>
    <collision><origin xyz="-0.0005 -0.0246 -0.0835" rpy="-0.983 -0.032 0"/><geometry><cylinder radius="0.0601" length="0.0382"/></geometry></collision>
    <collision><origin xyz="0.0003 -0.0364 -0.0774" rpy="0.7412 0.0098 0"/><geometry><cylinder radius="0.039" length="0.2174"/></geometry></collision>
    <collision><origin xyz="-0.0058 -0.0386 -0.0771" rpy="0.5809 0.073 0"/><geometry><cylinder radius="0.0389" length="0.1846"/></geometry></collision>
    <collision><origin xyz="-0.0067 -0.0384 -0.0782" rpy="0.6992 0.1301 0"/><geometry><cylinder radius="0.0409" length="0.2114"/></geometry></collision>
    <collision><origin xyz="0.0081 -0.0397 -0.0748" rpy="0.5268 -0.0565 0"/><geometry><cylinder radius="0.0448" length="0.2112"/></geometry></collision>
  </link>
  <link name="link2">
    <inertial><mass value="2.5"/></inertial>
    <collision><origin xyz="-0.0013 -0.1464 0.0083" rpy="-1.4465 0.4501 0"/><geometry><cylinder radius="0.058" length="0.0988"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.0877 0.0238" rpy="1.0795 0.01 -3.1414"/><geometry><box size="0.1112 0.052 0.1568"/></geometry></collision>
    <collision><origin xyz="0 -0.0011 0.0754" rpy="0.9865 0.1374 0"/><geometry><cylinder radius="0.0576" length="0.0656"/></geometry></collision>
    <collision><origin xyz="0.0003 -0.0042 0.0459" rpy="-0.0292 -0.0113 0"/><geometry><cylinder radius="0.0625" length="0.0986"/></geometry></collision>
    <collision><origin xyz="0.0088 -0.0599 0.0508" rpy="-0.8858 -0.061 0"/><geometry><cylinder radius="0.0401" length="0.1856"/></geometry></collision>
    <collision><origin xyz="-0.0064 -0.078 0.0387" rpy="-0.8553 0.0494 0"/><geometry><cylinder radius="0.0398" length="0.2036"/></geometry></collision>
    <collision><origin xyz="-0.0017 -0.1534 0.0018" rpy="-1.5009 -0.2029 0"/><geometry><cylinder radius="0.0604" length="0.0904"/></geometry></collision>
  </link>
  <link name="link3">
    <inertial><mass value="2.3"/></inertial>
    <collision><origin xyz="0.0786 0.0526 -0.0075" rpy="-0.1398 -0.6418 0"/><geometry><cylinder radius="0.06" length="0.07"/></geometry></collision>
    <collision><origin xyz="0.0009 0.0005 -0.0824" rpy="-0.007 0.0202 0"/><geometry><cylinder radius="0.0568" length="0.0904"/></geometry></collision>
    <collision><origin xyz="0.0827 0.0585 -0.0018" rpy="-1.5527 -0.8756 0"/><geometry><cylinder radius="0.0488" length="0.0964"/></geometry></collision>
    <collision><origin xyz="0.0421 0.0365 -0.031" rpy="-0.5411 1.1966 0"/><geometry><cylinder radius="0.0371" length="0.1954"/></geometry></collision>
    <collision><origin xyz="0.0808 0.04 -0.0044" rpy="-1.5374 0.6727 0"/><geometry><cylinder radius="0.0607" length="0.0882"/></geometry></collision>
    <collision><origin xyz="-0.0017 0.0025 -0.0813" rpy="0.0698 0.1827 0.6386"/><geometry><box size="0.0472 0.059 0.0562"/></geometry></collision>
    <collision><origin xyz="0.041 0.0312 -0.0355" rpy="-0.6799 1.1094 0"/><geometry><cylinder radius="0.0432" length="0.1742"/></geometry></collision>
    <collision><origin xyz="0.0253 0.0136 -0.0511" rpy="-0.6587 0.9293 0"/><geometry><cylinder radius="0.0392" length="0.1112"/></geometry></collision>
    <collision><origin xyz="0.034 0.0221 -0.0465" rpy="-0.7271 0.6758 0"/><geometry><cylinder radius="0.0418" length="0.1576"/></geometry></collision>
  </link>
  <link name="link4">
    <inertial><mass value="2.2"/></inertial>
    <collision><origin xyz="-0.0528 0.0359 0.0257" rpy="0.3507 0.9584 0"/><geometry><cylinder radius="0.0361" length="0.1742"/></geometry></collision>
    <collision><origin xyz="-0.0001 0.0009 0.0445" rpy="0.0254 0.0199 0"/><geometry><cylinder radius="0.0589" length="0.1004"/></geometry></collision>
    <collision><origin xyz="-0.0807 0.092 0.002" rpy="1.4737 1.1799 0"/><geometry><cylinder radius="0.0582" length="0.076"/></geometry></collision>
    <collision><origin xyz="0.0001 -0.0002 0.0571" rpy="0.0252 0.025 0"/><geometry><cylinder radius="0.0444" length="0.1064"/></geometry></collision>
    <collision><origin xyz="-0.0607 0.0445 0.013" rpy="0.4203 0.862 0"/><geometry><cylinder radius="0.0407" length="0.1334"/></geometry></collision>
    <collision><origin xyz="-0.0393 0.0404 0.0277" rpy="0.5587 0.7312 0"/><geometry><cylinder radius="0.0399" length="0.168"/></geometry></collision>
    <collision><origin xyz="-0.0658 0.0417 0.0158" rpy="0.2772 1.1242 0"/><geometry><cylinder radius="0.0417" length="0.1116"/></geometry></collision>
    <collision><origin xyz="-0.0512 0.0392 0.0243" rpy="0.3622 0.7075 0"/><geometry><cylinder radius="0.0424" length="0.1428"/></geometry></collision>
  </link>
  <link name="link5">
    <inertial><mass value="2.3"/></inertial>
    <collision><origin xyz="-0.0008 0.0097 -0.2242" rpy="-0.1261 -0.077 0"/><geometry><cylinder radius="0.0563" length="0.0748"/></geometry></collision>
    <collision><origin xyz="0 0.0831 0.0011" rpy="1.477 -0.0011 0"/><geometry><cylinder radius="0.0443" length="0.0962"/></geometry></collision>
    <collision><origin xyz="-0.002 0.0223 -0.2001" rpy="-1.1074 0.1192 0"/><geometry><cylinder radius="0.0466" length="0.095"/></geometry></collision>
    <collision><origin xyz="-0.0023 0.0922 -0.0982" rpy="1.5492 0.2356 1.5859"/><geometry><box size="0.0428 0.2206 0.053"/></geometry></collision>
    <collision><origin xyz="-0.0002 0.066 -0.0029" rpy="1.5328 -0.6103 0"/><geometry><cylinder radius="0.0573" length="0.1024"/></geometry></collision>
    <collision><origin xyz="0 0.0896 -0.0942" rpy="-3.0631 -1.3426 1.521"/><geometry><box size="0.1992 0.0726 0.0428"/></geometry></collision>
    <collision><origin xyz="0.001 0.0349 -0.1921" rpy="-1.1473 -0.0081 0"/><geometry><cylinder radius="0.0456" length="0.0846"/></geometry></collision>
    <collision><origin xyz="0.0008 0.0067 -0.2303" rpy="-0.0235 -0.0172 0"/><geometry><cylinder radius="0.0609" length="0.064"/></geometry></collision>
  </link>
  <link name="link6">
    <inertial><mass value="1.4"/></inertial>
    <collision><origin xyz="0.0018 -0.0002 0.013" rpy="-0.0087 0.064 0"/><geometry><cylinder radius="0.0506" length="0.0666"/></geometry></collision>
    <collision><origin xyz="0.0157 0 0.0171" rpy="-0.1355 1.5545 0"/><geometry><cylinder radius="0.0462" length="0.0844"/></geometry></collision>
    <collision><origin xyz="0.064 0.0192 -0.0014" rpy="-0.2979 1.3861 3.1407"/><geometry><box size="0.056 0.1082 0.112"/></geometry></collision>
    <collision><origin xyz="0.0682 0.0257 0.0072" rpy="1.165 -1.2224 0"/><geometry><cylinder radius="0.0405" length="0.112"/></geometry></collision>
    <collision><origin xyz="0.0854 0.0088 -0.0016" rpy="-1.5015 -0.9274 0"/><geometry><cylinder radius="0.0475" length="0.13"/></geometry></collision>
  </link>
  <link name="link7">
    <inertial><mass value="0.4"/></inertial>
    <collision><origin xyz="0.0297 0.0296 0.0781" rpy="1.5165 -1.3937 -2.335"/><geometry><box size="0.0346 0.0944 0.076"/></geometry></collision>
    <collision><origin xyz="-0.0047 -0.0043 0.0746" rpy="0.0287 -0.0405 0"/><geometry><cylinder radius="0.0483" length="0.0526"/></geometry></collision>
    <collision><origin xyz="0.004 0.0027 0.0737" rpy="-0.0198 0.0231 0"/><geometry><cylinder radius="0.0468" length="0.0672"/></geometry></collision>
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
    <axis xyz="0 0 1"/><limit lower="-2.7437" upper="2.7437" velocity="2.62" effort="87"/>
  </joint>
  <joint name="joint2" type="revolute">
    <parent link="link1"/><child link="link2"/><origin xyz="0 0 0" rpy="-1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.7837" upper="1.7837" velocity="2.62" effort="87"/>
  </joint>
  <joint name="joint3" type="revolute">
    <parent link="link2"/><child link="link3"/><origin xyz="0 -0.316 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.9007" upper="2.9007" velocity="2.62" effort="87"/>
  </joint>
  <joint name="joint4" type="revolute">
    <parent link="link3"/><child link="link4"/><origin xyz="0.0825 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.0421" upper="-0.1518" velocity="2.62" effort="87"/>
  </joint>
  <joint name="joint5" type="revolute">
    <parent link="link4"/><child link="link5"/><origin xyz="-0.0825 0.384 0" rpy="-1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.8065" upper="2.8065" velocity="5.26" effort="12"/>
  </joint>
  <joint name="joint6" type="revolute">
    <parent link="link5"/><child link="link6"/><origin xyz="0 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="0.5445" upper="4.5169" velocity="4.18" effort="12"/>
  </joint>
  <joint name="joint7" type="revolute">
    <parent link="link6"/><child link="link7"/><origin xyz="0.088 0 0" rpy="1.5707963268 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-3.0159" upper="3.0159" velocity="5.26" effort="12"/>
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
