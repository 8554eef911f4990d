# The eye tracker. Copy this file into the lab folder and fill it in.
# See docs/reference/gaze.md.
format: 1

model: neon            # neon, invisible, core or export
# address: 192.0.2.20  # the phone, or the computer that runs Pupil Capture; there is no default
# port: 8080           # as the Companion app's Stream page shows it; Pupil Capture's is often 50020

# closed_eye: 0.004    # Neon without blink events: eyes less open than this, in metres, are shut
# min_confidence: 0.6  # Core: samples below this are unknown

# Invisible and Core need the scene camera's lens; a Neon tells its own. Use your camera's numbers.
# lens:
#   size: [1088, 1080]                                 # of the picture, in pixels
#   matrix: [[760, 0, 544], [0, 760, 540], [0, 0, 1]]
#   distortion: [-0.12, 0.1, 0, 0, 0.02, 0.2, 0.01, 0.06]  # OpenCV's 5 or 8, or 4 for a fisheye
#   fisheye: false                                     # true for a Core at 1920x1080

# The model `export` plays what Pupil Cloud, Neon Player or Pupil Player exported.
# folder: recordings/pilot  # absolute, or from the lab folder
# repeat: false
