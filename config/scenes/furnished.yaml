# A living room that needs no data folder: its objects come with PyBullet.
size_m: [4, 5]
furniture:
  - {mesh: sofa, colour: [0.3, 0.42, 0.5]}
  - {mesh: shelves, colour: [0.55, 0.38, 0.24]}
  - {mesh: table, colour: [0.7, 0.52, 0.33]}
  - {mesh: shelves, colour: [0.9, 0.88, 0.82], height_m: 0.9}
objects:
  duck:  {mesh: "pybullet:duck.obj", up: y, height_m: 0.18}
  teddy: {mesh: "pybullet:teddy2_VHACD_CHs.obj", up: y, height_m: 0.22, colour: [0.62, 0.4, 0.2]}
  bunny: {mesh: "pybullet:bunny.obj", up: y, height_m: 0.2, colour: [0.95, 0.6, 0.75]}
