"""A base in a room: physics, the sensors with their quirks, and the ground truth."""

import math
from dataclasses import dataclass

import numpy as np

from soundrobot.bodies.actuator import clamp
from soundrobot.bodies.base import Base
from soundrobot.bodies.body import TICK_S, first_beam_rad
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Odometry, Scan, Velocity
from soundrobot.core.types import Array
from soundrobot.sim.scenery.building import FLOOR, OBSTACLE, ROBOT
from soundrobot.sim.worlds.base_urdf import described
from soundrobot.sim.worlds.stage import Stage

CAMERA_PIXELS = (192, 144)
ROOM_CAMERA_PIXELS = (320, 240)  # All that a finder reads. It is nearly three times as slow to draw.
TICKS_A_SCAN = 4
_WHEEL_JOINTS = (b"wheel_left_joint", b"wheel_right_joint")
_WHEEL_PULL_N = 0.12 / 0.033
_RAY_M = 10.0
_SIGHT_LINE_HEIGHT_M = 0.05


@dataclass(frozen=True)
class Placement:
    """Where an object is from the camera."""

    distance_m: float  # To its surface
    bearing_rad: float  # To its centre


class World(Stage):
    simulates = Base
    body: Base

    def description(self) -> str:
        if not self.body.urdf:
            return described(self.body)
        return paths.find(self.body.urdf, "URDF", "urdf", ".urdf").read_text(encoding="utf-8")

    @property
    def camera_pixels(self) -> tuple[int, int]:
        return ROOM_CAMERA_PIXELS if self.layout.is_large_room else CAMERA_PIXELS

    def _add_robot(self) -> None:
        client = self._bullet
        self._robot = self._load_urdf()
        self._centre_of_mass = client.getDynamicsInfo(self._robot, -1)[3]
        client.setCollisionFilterGroupMask(self._robot, -1, ROBOT, OBSTACLE)
        links = {client.getJointInfo(self._robot, link)[1]: link for link in range(client.getNumJoints(self._robot))}
        if not links.keys() >= set(_WHEEL_JOINTS):
            raise SoundrobotError(f"{self.body.urdf} needs the joints {b' and '.join(_WHEEL_JOINTS).decode()}.")
        self._wheels = [links[name] for name in _WHEEL_JOINTS]
        for link in links.values():
            client.setCollisionFilterGroupMask(self._robot, link, ROBOT, FLOOR)
            client.changeDynamics(self._robot, link, lateralFriction=float(link in self._wheels))
        self._lens = client.createCollisionShape(client.GEOM_SPHERE, radius=1e-4)
        self._touching = False
        self.place(self.layout.robot)
        self.drive(STILL)

    def place(self, pose: Pose) -> None:
        centre = pose.then(Pose(self._centre_of_mass[0]))
        turned = self._bullet.getQuaternionFromEuler([0, 0, pose.yaw_rad])
        self._bullet.resetBasePositionAndOrientation(
            self._robot, [centre.x_m, centre.y_m, self._centre_of_mass[2]], turned
        )
        self.pose = pose
        self.velocity = STILL
        self._odometry = Pose()

    def drive(self, output: Velocity) -> None:
        """As the real driver does: truncates to steps of 0.01, and holds the velocity until the next one."""
        forward = math.trunc(100 * clamp(output.forward_m_s, self.body.max_speed_m_s) * (1 + 1e-9)) / 100
        turn = math.trunc(100 * clamp(output.turn_rad_s, self.body.max_turn_rad_s) * (1 + 1e-9)) / 100
        wheels = self.body.wheels
        rims = np.array([forward - turn * wheels.separation_m / 2, forward + turn * wheels.separation_m / 2])
        speeds = (
            np.clip(rims, -self.body.max_speed_m_s, self.body.max_speed_m_s)
            * (1 - self.looks.wheel_slip)
            / wheels.radius_m
        )
        self._bullet.setJointMotorControlArray(
            self._robot,
            self._wheels,
            self._bullet.VELOCITY_CONTROL,
            targetVelocities=speeds.tolist(),
            forces=[_WHEEL_PULL_N * wheels.radius_m] * 2,
        )

    def tick(self) -> None:
        client = self._bullet
        super().tick()
        (x_m, y_m, _), turned = client.getBasePositionAndOrientation(self._robot)
        step = self.pose.step_to(
            Pose(x_m, y_m, client.getEulerFromQuaternion(turned)[2]).then(Pose(-self._centre_of_mass[0]))
        )
        self.pose = self.pose.then(step)
        self.velocity = Velocity(step.x_m / TICK_S, step.yaw_rad / TICK_S)
        # The real odometry takes distance from the wheels, which slip, and yaw from the gyroscope.
        counted = 1 / (1 - self.looks.wheel_slip)
        self._odometry = self._odometry.then(Pose(step.x_m * counted, step.y_m * counted, step.yaw_rad))
        touching = any(contact[3] == -1 and contact[8] < 1e-3 for contact in client.getContactPoints(self._robot))
        self.collisions += touching and not self._touching
        self._touching = touching

    def odometry(self) -> Odometry:
        return Odometry(self._odometry, self.now_s)

    @property
    def at_rest(self) -> bool:
        return abs(self.velocity.forward_m_s) < 0.005 and abs(self.velocity.turn_rad_s) < 0.02

    def lidar_ranges(self) -> Array:
        """As the LDS-01 gives them: zero for what is too near or too far."""
        lidar = self.body.lidar
        angles_rad = lidar.mount.pose.yaw_rad + (-1 if lidar.upside_down else 1) * self._beams_rad()
        ranges_m, _ = self.cast(lidar.forward_m, lidar.height_m, angles_rad, lidar.left_m)
        return np.where((ranges_m > lidar.blind_m) & (ranges_m < lidar.range_m), ranges_m, 0.0)

    def scan(self) -> Scan:
        ranges_m = self.lidar_ranges()
        lidar = self.body.lidar
        beams_rad = self._beams_rad()
        valid = ranges_m > 0
        return Scan(beams_rad[valid], ranges_m[valid], lidar.range_m, beams_rad[0], math.radians(lidar.view_deg))

    def _beams_rad(self) -> Array:
        """About one a degree, in the lidar's own frame"""
        view_rad = math.radians(self.body.lidar.view_deg)
        return first_beam_rad(view_rad) + np.linspace(0, view_rad, round(self.body.lidar.view_deg), endpoint=False)

    def camera(self) -> Array:
        return self._view_from(self.pose, self.camera_pixels)

    def _view_from(self, pose: Pose, pixels: tuple[int, int]) -> Array:
        lens = pose.then(Pose(self.body.camera.forward_m))
        pitch = self.looks.camera_pitch_rad
        eye = np.array([lens.x_m, lens.y_m, self.body.camera.height_m + self.looks.camera_raised_m])
        ahead = np.array([math.cos(lens.yaw_rad), math.sin(lens.yaw_rad), math.tan(pitch)])
        return self.picture(eye, eye + ahead, self.body.camera.height_deg, pixels)

    def overview(self) -> tuple[Array, Array, float]:
        half_m = max(self.layout.room_m[:2]) / 2
        if self.layout.is_large_room:  # From within its walls, which would hide the floor
            return half_m * np.array([0, -0.96, 2.1]), half_m * np.array([0, -0.16, 0]), 42
        return half_m * np.array([0, -1.3, 2.9]), half_m * np.array([0, -0.05, 0]), 42

    def inset(self) -> Array:
        return self._view_from(self.pose, CAMERA_PIXELS)

    def cast(self, forward_m: float, height_m: float, angles_rad: Array, left_m: float = 0.0) -> tuple[Array, Array]:
        """Level rays from a point on the robot: how far each goes, and the name of what it meets."""
        origin = self.pose.then(Pose(forward_m, left_m))
        ends = origin.to_world(_RAY_M * np.exp(1j * angles_rad))
        hits = self._bullet.rayTestBatch(
            [(origin.x_m, origin.y_m, height_m)] * len(ends),
            [(end.real, end.imag, height_m) for end in ends.tolist()],
            collisionFilterMask=OBSTACLE,
        )
        things = self._scenery.things
        return _RAY_M * np.array([hit[2] for hit in hits]), np.array(
            [things[hit[0]].name if hit[0] in things else "" for hit in hits]
        )

    def sight_lines(self, count: int) -> tuple[Array, Array]:
        """Casts rays through evenly spaced image columns, from left to right."""
        camera = self.body.camera
        across = (1 - (2 * np.arange(count) + 1) / count) * math.tan(math.radians(camera.width_deg / 2))
        return self.cast(camera.forward_m, _SIGHT_LINE_HEIGHT_M, np.arctan(across))

    def placement(self, name: str) -> Placement | None:
        lens = self._camera_pose()
        for body, thing in self._scenery.things.items():
            if thing.name == name:
                points = self._bullet.getClosestPoints(
                    -1,
                    body,
                    _RAY_M,
                    collisionShapeA=self._lens,
                    collisionShapePositionA=[lens.x_m, lens.y_m, self.body.camera.height_m],
                )
                return Placement(points[0][8], lens.step_to(thing.pose).bearing_rad)
        return None

    def _camera_pose(self) -> Pose:
        return self.pose.then(Pose(self.body.camera.forward_m))


class PolicyWorld(World):
    """For a policy, which reads so few pixels that a finer camera would only slow its training."""

    camera_pixels = CAMERA_PIXELS
