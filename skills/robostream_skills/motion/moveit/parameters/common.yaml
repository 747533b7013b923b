# MoveIt's parameters for every arm. The planning group is named "arm".
format: 1
parameters:
  planning_pipelines:
    pipeline_names: [ompl, pilz]

  free:
    plan_request_params:
      planning_pipeline: ompl
      planner_id: RRTConnect
      planning_time: 5.0
      planning_attempts: 1
      max_velocity_scaling_factor: 0.2  # MoveIt's own default is 1
      max_acceleration_scaling_factor: 0.2
  straight:
    plan_request_params:
      planning_pipeline: pilz
      planner_id: LIN
      planning_time: 5.0
      planning_attempts: 1
      max_velocity_scaling_factor: 0.2  # of max_trans_vel; a skill's own speed holds if it is lower
      max_acceleration_scaling_factor: 0.2

  # Neither pipeline has ValidateSolution. It checks only the waypoints, 0.1 s apart,
  # and every motion is checked far more finely once it has been resampled.
  ompl:
    planning_plugins: [ompl_interface/OMPLPlanner]
    request_adapters:
      - default_planning_request_adapters/ValidateWorkspaceBounds
      - default_planning_request_adapters/CheckStartStateBounds
      - default_planning_request_adapters/CheckStartStateCollision
    response_adapters: [default_planning_response_adapters/AddTimeOptimalParameterization]
    totg:
      path_tolerance: 0.01  # rad by which corners are cut; the default of 0.1 would use up the margin
      min_angle_change: 0.0001  # rad: a shorter motion is dropped; the default would leave the tool 1 mm off
    planner_configs:
      RRTConnect: {type: "geometric::RRTConnect"}
    arm:
      planner_configs: [RRTConnect]
      longest_valid_segment_fraction: 0.001
  pilz:
    planning_plugins: [pilz_industrial_motion_planner/CommandPlanner]
    request_adapters:
      - default_planning_request_adapters/CheckStartStateBounds
      - default_planning_request_adapters/CheckStartStateCollision

  robot_description_kinematics:
    arm:
      kinematics_solver: kdl_kinematics_plugin/KDLKinematicsPlugin
      kinematics_solver_timeout: 0.05
  robot_description_planning:
    cartesian_limits: {max_trans_vel: 1.0, max_trans_acc: 2.25, max_trans_dec: -5.0, max_rot_vel: 1.57}
