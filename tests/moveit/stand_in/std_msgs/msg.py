from builtin_interfaces.msg import Time
from strict_message import message

Header = message("Header", stamp=Time, frame_id=str)
