"""A base's description, made from the sizes in its file."""

from soundrobot.bodies.base import Base
from soundrobot.core.poses import Pose

_BODY_KG = 1.5  # Whatever its size: the simulated wheels follow their speed, and only the shape matters.
_CASTER_M = 0.01
_UNDER_THE_SENSORS_M = 0.03


def described(body: Base) -> str:
    footprint = body.footprint
    radius_m = body.wheels.radius_m
    height_m = max(0.02, min(body.lidar.height_m, body.camera.height_m) - _UNDER_THE_SENSORS_M)
    box = (
        f'<origin xyz="{(footprint.front_m - footprint.rear_m) / 2} 0 {_CASTER_M + height_m / 2}"/><geometry>'
        f'<box size="{footprint.front_m + footprint.rear_m} {2 * footprint.half_width_m} {height_m}"/></geometry>'
    )
    # It rests on the caster at its longer end. The other, a little higher, catches it as it brakes.
    long_m, short_m = sorted([footprint.front_m, -footprint.rear_m], key=abs, reverse=True)
    tyre = f'<origin rpy="1.5708 0 0"/><geometry><cylinder radius="{radius_m}" length="0.03"/></geometry>'
    wheel = _visual(tyre, 0.06) + _ball(radius_m)
    side_m = body.wheels.separation_m / 2
    lidar = body.lidar
    puck = _visual('<geometry><cylinder radius="0.03" length="0.02"/></geometry>', 0.06)
    parts = [
        f'<link name="base_footprint">{_mass(_BODY_KG, 0.02, long_m / 5, 0.03)}{_visual(box, 0.35)}'
        f"<collision>{box}</collision></link>",
        _part("wheel_left", Pose(0, side_m), radius_m, wheel, "continuous"),
        _part("wheel_right", Pose(0, -side_m), radius_m, wheel, "continuous"),
        _part("caster", Pose(0.85 * long_m), _CASTER_M, _ball(_CASTER_M)),
        _part("second_caster", Pose(0.85 * short_m), _CASTER_M + 0.001, _ball(_CASTER_M)),
        _part(lidar.frame or "base_scan", lidar.mount.pose, lidar.height_m, puck, upside_down=lidar.upside_down),
        _part("camera_link", Pose(body.camera.forward_m), body.camera.height_m, ""),
    ]
    return "\n".join(['<robot name="base">', *parts, "</robot>"])


def _part(name: str, pose: Pose, height_m: float, shapes: str, joint: str = "fixed", upside_down: bool = False) -> str:
    return (
        f'<link name="{name}">{_mass(0.03, 5e-5)}{shapes}</link>'
        f'<joint name="{name}_joint" type="{joint}"><parent link="base_footprint"/><child link="{name}"/>'
        f'<origin xyz="{pose.x_m} {pose.y_m} {height_m}" rpy="{3.14159265 * upside_down} 0 {pose.yaw_rad}"/>'
        '<axis xyz="0 1 0"/></joint>'
    )


def _mass(kg: float, inertia: float, forward_m: float = 0.0, up_m: float = 0.0) -> str:
    return (
        f'<inertial><origin xyz="{forward_m} 0 {up_m}"/><mass value="{kg}"/>'
        f'<inertia ixx="{inertia}" iyy="{inertia}" izz="{inertia}" ixy="0" ixz="0" iyz="0"/></inertial>'
    )


def _visual(shape: str, grey: float) -> str:
    return f'<visual>{shape}<material name="grey{grey}"><color rgba="{grey} {grey} {grey} 1"/></material></visual>'


def _ball(radius_m: float) -> str:
    return f'<collision><geometry><sphere radius="{radius_m}"/></geometry></collision>'
