# The button boards. `tomcom calibrate buttons --port PORT` writes this file into the lab folder.
# See docs/reference/buttons.md.
format: 1

# Paths or glob patterns, in any order. tomcom writes to these ports and opens no others.
ports:
  - /dev/tomcom/board-*  # made by firmware/70-tomcom-buttons.rules

# Which board is which. A lab may leave out the ones that it lacks.
#   identity: as `tomcom doctor` shows it; these three are made up.
#   wiring:   the input of each button, row by row from the top left. Default: 0 to 8.
boards:
  person: {identity: "1A2B3C4D", wiring: [0, 1, 2, 3, 4, 5, 6, 7, 8]}
  shared: {identity: "5E6F7A8B", wiring: [0, 1, 2, 5, 4, 3, 6, 7, 8]}
  robot: {identity: "9C0D1E2F"}
