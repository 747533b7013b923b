<?xml version="1.0"?>
<package format="3">
  <name>robostream_bt</name>
  <version>0.1.0</version>
  <description>A behavior-tree task executive for robot arms that remembers the scene</description>
  <maintainer email="maintainers@example.org">robostream_bt maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- mujoco-core, ompl and recent pydantic and typer come from pip: see docs/installing.md. -->
  <exec_depend>py_trees</exec_depend>
  <exec_depend>python3-networkx</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-skimage</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
