# One directive, such as "place(red cube, on=blue cube)".

# From 1; 0 before the first step, and for a refused directive.
uint32 number
string directive
# Who chose it: the search, a model or the tree.
string source
# "running", "ok", "refused", or what went wrong, such as "slipped".
string outcome
string reason
