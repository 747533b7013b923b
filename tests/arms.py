"""Arms as users would bring them: a URDF in text, which tests alter, and its robot file."""

import re
from pathlib import Path

from robostream_bt.robot import load_robot

_PLAIN = Path(__file__).with_name("plain_arms")
URDF, FILE = ((_PLAIN / f"ur5e.{suffix}").read_text(encoding="utf-8") for suffix in ("urdf", "yaml"))
UR5E = load_robot(_PLAIN / "ur5e.yaml")
#: A frame's noise follows from all that it shows, so a test of one certain frame has this arm in it.
PLAIN_PANDA = load_robot(_PLAIN / "panda.yaml")
LEFT = '<origin xyz="0 0 0.096"/>\n    <axis xyz="0 1 0"/><limit lower="0" upper="0.0425"'
RIGHT = '<origin xyz="0 0 0.096"/>\n    <axis xyz="0 -1 0"/><limit lower="0" upper="0.0425"'
DESCRIBED = "gripper: {stroke: 0.1, finger: [0.02, 0.012, 0.05], palm: [0.06, 0.14, 0.05]}"


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text, old
        text = text.replace(old, new)
    return text


def without(urdf, *names):
    """Without these links and joints."""
    for name in names:
        urdf, count = re.subn(
            rf'<(link|joint) name="{name}"(/>|.*?</\1>)', "", urdf, count=1, flags=re.DOTALL
        )
        assert count, name
    return urdf


def with_more(urdf, *elements):
    return urdf.replace("</robot>", "\n".join([*elements, "</robot>"]))


def joint(name, kind, parent, child, more=""):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{more}</joint>'
    )


def link(name, geometry=""):
    shape = geometry and f"<collision><geometry>{geometry}</geometry></collision>"
    return f'<link name="{name}">{shape}</link>'


def finger(y, axis, lower, upper):
    return f'<origin xyz="0 {y} 0.096"/><axis xyz="0 {axis} 0"/><limit lower="{lower}" upper="{upper}"'


def own_arm(folder, urdf=URDF, file=FILE):
    (folder / "ur5e.urdf").write_text(urdf, encoding="utf-8")
    (folder / "arm.yaml").write_text(file, encoding="utf-8")
    return load_robot(folder / "arm.yaml")


BARE = without(
    URDF,
    *("gripper", "left_finger", "right_finger", "tcp"),
    *("gripper_joint", "tcp_joint", "finger_joint", "right_finger_joint"),
)
BARE_FILE = changed(
    FILE, ("fingers: finger_joint", DESCRIBED), ("tcp", "{link: tool0, offset: [0, 0, 0.158]}")
)
CLOSING = changed(URDF, (LEFT, finger(0.0425, -1, 0, 0.0425)), (RIGHT, finger(-0.0425, 1, 0, 0.0425)))


def scaled(urdf, factor):
    """The arm at another size, with its masses and efforts left out."""

    def times(found):
        return f'{found[1]}="{" ".join(str(float(n) * factor) for n in found[2].split())}"'

    urdf = re.sub(r'(<origin xyz|radius|length)="([^"]*)"', times, urdf)
    return re.sub(r'<inertial>.*</inertial>| effort="\d+"', "", urdf)
