cmake_minimum_required(VERSION 3.20)
project(robostream_interfaces)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(diagnostic_msgs REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  action/RunTask.action
  msg/Event.msg
  msg/NodeStatus.msg
  msg/Step.msg
  msg/TreeStatus.msg
  srv/Answer.srv
  DEPENDENCIES diagnostic_msgs geometry_msgs sensor_msgs std_msgs
)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
