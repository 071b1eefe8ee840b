<?xml version="1.0"?>
<!-- A binaural head on a stand, from primitives. The ears are 0.175 m apart and 1.1 m above the floor. -->
<robot name="head">
  <material name="stand"><color rgba="0.35 0.35 0.38 1"/></material>
  <material name="shell"><color rgba="0.95 0.93 0.88 1"/></material>
  <material name="dark"><color rgba="0.1 0.1 0.15 1"/></material>

  <link name="base_footprint">
    <inertial><mass value="10"/><inertia ixx="1" iyy="1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual>
      <origin xyz="0 0 0.48"/>
      <geometry><box size="0.14 0.26 0.96"/></geometry>
      <material name="stand"/>
    </visual>
  </link>

  <link name="head">
    <inertial><mass value="1.5"/><inertia ixx="0.005" iyy="0.005" izz="0.005" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><sphere radius="0.0875"/></geometry><material name="shell"/></visual>
    <visual>
      <origin xyz="0 0 -0.1"/>
      <geometry><cylinder radius="0.03" length="0.1"/></geometry>
      <material name="shell"/>
    </visual>
  </link>
  <joint name="neck_yaw" type="revolute">
    <parent link="base_footprint"/><child link="head"/>
    <origin xyz="0 0 1.1"/><axis xyz="0 0 1"/>
    <limit lower="-0.6982" upper="0.6982" velocity="1.2" effort="2"/>
  </joint>

  <link name="face">
    <inertial><mass value="0.01"/><inertia ixx="0.00001" iyy="0.00001" izz="0.00001" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.075 0.03 0.02"/><geometry><box size="0.02 0.025 0.025"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.075 -0.03 0.02"/><geometry><box size="0.02 0.025 0.025"/></geometry><material name="dark"/></visual>
    <visual><geometry><box size="0.025 0.19 0.04"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="face_joint" type="fixed"><parent link="head"/><child link="face"/></joint>
</robot>
