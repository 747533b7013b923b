from dataclasses import dataclass, field


@dataclass
class CameraConfig:
    rgb: bool = True
    depth: bool = True
    point_cloud: bool = True
    mask: bool = True
    image_size: tuple = (128, 128)
    depth_in_meters: bool = False


@dataclass
class ObservationConfig:
    left_shoulder_camera: CameraConfig = field(default_factory=CameraConfig)
    right_shoulder_camera: CameraConfig = field(default_factory=CameraConfig)
    overhead_camera: CameraConfig = field(default_factory=CameraConfig)
    wrist_camera: CameraConfig = field(default_factory=CameraConfig)
    front_camera: CameraConfig = field(default_factory=CameraConfig)
    joint_forces: bool = True
    gripper_joint_positions: bool = False
