format: 1
address: 192.0.2.10
limits:
  speed: 0.1
  workspace: {x: [-0.6, -0.3], y: [-0.3, 0.1], z: [0.05, 0.3]}
rest: [-0.5, -0.1, 0.2, 2.2, 2.2, 0]
buttons:
  shared:
    4: [-0.5, 0, 0.1, 2.2, 2.2, 0]
