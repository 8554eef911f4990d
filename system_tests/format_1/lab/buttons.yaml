format: 1
ports: [/dev/tomcom/board-*]
boards:
  person: {identity: 00001E10, wiring: [0, 1, 2, 5, 4, 3, 6, 7, 8]}
