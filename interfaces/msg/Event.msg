# An entry of the causal log.

std_msgs/Header header
# Such as "appeared", "occluded" or "moved unexpectedly".
string kind
geometry_msgs/Point place
# "initial scene", "action N" or "outside".
string source
# The id of the object that it happened to, if one.
string subject
string text
