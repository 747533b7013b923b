# The executive node on the simulator node, where it needs no approval.
/**/robostream:
  ros__parameters:
    robot: fr3
    runs: ~/robostream_runs
    hardware: false
