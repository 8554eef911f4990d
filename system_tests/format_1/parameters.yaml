filter: particle
leaf: published
/**:
  ros__parameters:
    lapse: 1e-3
    legible: no
