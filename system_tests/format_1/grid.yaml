format: 1
name: Détour
family: grid
map: |
  ...
  .#.
  ...
moves: compass
start: 0 0
goals:
  east: {cell: [2, 0], seen_from: [[1, 0]]}
  north: {cell: [0, 2]}
goal: east
believed_goal: {east: 0.25, north: 0.75}
doors:
  gate: {cell: [1, 0], closed: true, believed_open: 0.9}
