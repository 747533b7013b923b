<?xml version="1.0"?>
<!-- Gazebo's window, to look around in. It has no pause button, as the executive owns the clock. -->
<window>
  <width>1100</width>
  <height>750</height>
  <menus><drawer visible="false"/><plugins visible="false"/></menus>
</window>
<plugin filename="MinimalScene" name="3D View">
  <gz-gui>
    <property type="bool" key="showTitleBar">false</property>
    <property type="string" key="state">docked</property>
  </gz-gui>
  <engine>ogre2</engine>
  <scene>scene</scene>
  <camera_pose>1.1 -0.7 0.65 0 0.45 2.35</camera_pose>
</plugin>
<plugin filename="GzSceneManager" name="Scene Manager">
  <gz-gui>
    <property type="bool" key="showTitleBar">false</property>
    <property type="string" key="state">floating</property>
    <property type="double" key="width">1</property>
    <property type="double" key="height">1</property>
  </gz-gui>
</plugin>
<plugin filename="InteractiveViewControl" name="View Control">
  <gz-gui>
    <property type="bool" key="showTitleBar">false</property>
    <property type="string" key="state">floating</property>
    <property type="double" key="width">1</property>
    <property type="double" key="height">1</property>
  </gz-gui>
</plugin>
