"""The sizes past which a tree is refused."""

MAX_DEPTH = 256  # levels of nodes, through all subtrees; a tick takes two Python frames for each
MAX_NODES = 20_000  # with every subtree expanded
MAX_CHARACTERS = 2_000_000  # in the settings of all those nodes
MAX_ELEMENTS = 30_000  # in one file, declarations included
MAX_INCLUDE_DEPTH = 32
