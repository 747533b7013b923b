# The executive node on an FR3 under franka_ros2, with a camera under realsense-ros. docs/reference/ros.md lists every
# parameter. Copy this file, and give your copy as params_file.
/**/robostream:
  ros__parameters:
    robot: fr3
    runs: ~/robostream_runs

    approve: true  # each step waits for the service ~/answer
    speed: 0.25  # a share of the planned speed
    grip_force: 20.0  # N
    # cell: /path/to/cell.yaml  # the workspace and keep-out volumes

    # The camera's pose comes from TF, unless this names the file that `robostream calibrate` wrote.
    # calibration: /path/to/camera.json
