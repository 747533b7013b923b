"""An octomap message's occupied leaves, as OcTreeBaseImpl::readNodesRecurs finds them."""

import struct

import numpy as np
from shape_msgs.msg import SolidPrimitive


def occupied_cells(message, origin):
    """A box and its frame for each."""
    nodes = struct.iter_unpack("<fB", message.data.tobytes())

    def below(centre, side):
        log_odds, children = next(nodes)
        if not children and log_odds >= 0:
            frame = np.eye(4)
            frame[:3, 3] = centre
            yield SolidPrimitive(type=SolidPrimitive.BOX, dimensions=[side] * 3), origin @ frame
        for child in range(8):
            if children & 1 << child:
                signs = np.array([1 if child & axis else -1 for axis in (1, 2, 4)])
                yield from below(centre + signs * side / 4, side / 2)

    return below(np.zeros(3), message.resolution * 2**16)
