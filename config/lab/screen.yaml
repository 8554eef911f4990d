# The markers by which the eye tracker's scene camera finds the screen and the button boards.
# Without this file, the participant's page draws ids 0 to 7 of DICT_4X4_50, and no board is marked.
# `tomcom calibrate markers` writes the sheet to print. See docs/reference/gaze.md.
#
# Lengths are in millimetres. A position is a marker's centre: [to the right, down] from the top
# left corner of the stage or the board, as the person sees it.
format: 1

dictionary: DICT_4X4_50  # or, as Pupil's own tools use, DICT_APRILTAG_36h11
page_markers: true       # false leaves the whole window to the stage; then list printed ones

# Printed markers in the screen's plane, beside the page's own or instead of them.
# screen:
#   width: 1000      # of the stage, with the page in full screen
#   marker_size: 90  # side of the black square
#   markers:
#     8: [0, -136]
#     11: [1000, -136]
#     12: [0, 699]
#     15: [1000, 699]

# For the TF frames only; see docs/reference/frames.md. The stage's width gives the camera's pose
# its scale. `screen` or `corners` gives it too.
# stage_width: 1000
# The top left, top right and bottom left corner of the stage or a board, as x, y and z in the
# arm's frame `base`. A board that the arm was taught needs none.
# corners:
#   screen: [[-1070, -480, 880], [-1070, 520, 880], [-1070, -480, 318]]
#   person: [[-620, 140, 100], [-620, 340, 100], [-420, 140, 100]]

# Any of robot, shared and person. Each has a plane of its own.
boards:
  robot:
    width: 200
    height: 200
    margin: 50  # a look this far beside the board still counts
    marker_size: 60
    markers: {20: [-45, 30], 21: [245, 30], 22: [245, 170], 23: [-45, 170]}
  shared:
    width: 200
    height: 200
    marker_size: 60
    markers: {24: [-45, 30], 25: [245, 30], 26: [245, 170], 27: [-45, 170]}
