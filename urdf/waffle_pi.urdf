<?xml version="1.0"?>
<!-- TurtleBot3 Waffle Pi, from primitives. base_footprint is on the floor, under the middle of the wheel axle. -->
<robot name="waffle_pi">
  <material name="plate"><color rgba="0.22 0.22 0.24 1"/></material>
  <material name="black"><color rgba="0.06 0.06 0.06 1"/></material>
  <material name="board"><color rgba="0.1 0.6 0.3 1"/></material>

  <link name="base_footprint">
    <inertial>
      <origin xyz="-0.045 0 0.05"/>
      <mass value="1.372"/>
      <inertia ixx="0.0087" iyy="0.0086" izz="0.0146" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="-0.064 0 0.057"/>
      <geometry><box size="0.266 0.266 0.094"/></geometry>
      <material name="plate"/>
    </visual>
    <!-- The whole footprint, wheels included. -->
    <collision>
      <origin xyz="-0.064 0 0.057"/>
      <geometry><box size="0.282 0.31 0.094"/></geometry>
    </collision>
  </link>

  <link name="wheel_left_link">
    <inertial>
      <mass value="0.0285"/>
      <inertia ixx="0.00001" iyy="0.00002" izz="0.00001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.033" length="0.018"/></geometry>
      <material name="black"/>
    </visual>
    <!-- A sphere meets the floor at one point, so it rolls and turns without chatter. -->
    <collision><geometry><sphere radius="0.033"/></geometry></collision>
  </link>
  <joint name="wheel_left_joint" type="continuous">
    <parent link="base_footprint"/><child link="wheel_left_link"/>
    <origin xyz="0 0.1435 0.033"/><axis xyz="0 1 0"/>
  </joint>

  <link name="wheel_right_link">
    <inertial>
      <mass value="0.0285"/>
      <inertia ixx="0.00001" iyy="0.00002" izz="0.00001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.033" length="0.018"/></geometry>
      <material name="black"/>
    </visual>
    <collision><geometry><sphere radius="0.033"/></geometry></collision>
  </link>
  <joint name="wheel_right_joint" type="continuous">
    <parent link="base_footprint"/><child link="wheel_right_link"/>
    <origin xyz="0 -0.1435 0.033"/><axis xyz="0 1 0"/>
  </joint>

  <!-- One ball stands for the two rear casters. -->
  <link name="caster_link">
    <inertial>
      <mass value="0.01"/>
      <inertia ixx="0.000001" iyy="0.000001" izz="0.000001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><geometry><box size="0.03 0.14 0.01"/></geometry><material name="black"/></visual>
    <collision><geometry><sphere radius="0.01"/></geometry></collision>
  </link>
  <joint name="caster_joint" type="fixed">
    <parent link="base_footprint"/><child link="caster_link"/>
    <origin xyz="-0.177 0 0.01"/>
  </joint>

  <link name="base_scan">
    <inertial>
      <mass value="0.106"/>
      <inertia ixx="0.0001" iyy="0.0001" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.009"/>
      <geometry><cylinder radius="0.035" length="0.038"/></geometry>
      <material name="black"/>
    </visual>
  </link>
  <joint name="scan_joint" type="fixed">
    <parent link="base_footprint"/><child link="base_scan"/>
    <origin xyz="-0.064 0 0.132"/>
  </joint>

  <link name="camera_link">
    <inertial>
      <mass value="0.005"/>
      <inertia ixx="0.000001" iyy="0.000001" izz="0.000001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="-0.012 0 0"/>
      <geometry><box size="0.02 0.04 0.025"/></geometry>
      <material name="board"/>
    </visual>
  </link>
  <joint name="camera_joint" type="fixed">
    <parent link="base_footprint"/><child link="camera_link"/>
    <origin xyz="0.076 0 0.103"/>
  </joint>
</robot>
