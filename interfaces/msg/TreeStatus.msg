std_msgs/Header header
# Depth first.
NodeStatus[] nodes
