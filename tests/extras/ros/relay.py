"""A camera driver that can be killed alone: the simulator's frames as bgr8 and 32FC1, with padded rows."""

import numpy as np
from sensor_msgs.msg import Image

from robostream_bt.ros.config import RosConfig
from robostream_bt.ros.images import decode_color, decode_depth
from robostream_bt.ros.main import node_process
from robostream_bt.ros.messages import image


def padded(pixels, encoding, header):
    message = image(np.pad(pixels, [(0, 0), (0, 3), (0, 0)][: pixels.ndim]), encoding, header)
    message.width = pixels.shape[1]
    return message


def relay(node, source, target, convert):
    publisher = node.create_publisher(Image, target, 2)
    node.create_subscription(Image, source, lambda message: publisher.publish(convert(message)), 2)


if __name__ == "__main__":
    with node_process("relay") as connection:
        node, topics = connection.node, RosConfig()
        relay(
            node,
            topics.color_topic,
            "color",
            lambda one: padded(decode_color(one)[..., ::-1], "bgr8", one.header),
        )
        relay(node, topics.depth_topic, "depth", lambda one: padded(decode_depth(one), "32FC1", one.header))
        connection.start()
        input()
