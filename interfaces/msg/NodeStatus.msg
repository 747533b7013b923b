# Unique within the tree.
string path
string name
# The XML tag.
string id
# 0 for the root.
uint16 depth
# IDLE, RUNNING, SUCCESS, FAILURE or SKIPPED.
string status
string message
