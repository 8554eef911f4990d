# The UR5. Copy this into the lab folder, set the address, and run: tomcom calibrate robot
# Units are metres, seconds and radians. Poses are in the controller's frame, `base`.
format: 1

address: 192.0.2.10  # of the controller; this one is only an example and leads nowhere
# If ur_robot_driver runs the arm, give its namespace. tomcom then takes the state from its topics,
# and never moves the arm. Only calibration still reads from the address.
# official_driver: /

limits:
  speed: 0.15        # m/s between the rest pose and a button; at most 0.5
  press_speed: 0.03  # m/s onto a button, off it, and back to rest after a stop; at most 0.1
  acceleration: 0.5  # m/s^2; at most 2.5
  # The box in which the tool's centre stays. Without one, the arm does not move.
  # If there is none, calibration writes the box around the taught poses.
  # workspace: {x: [-0.65, -0.3], y: [-0.3, 0.15], z: [0.09, 0.35]}

clearance: 0.03  # how far in front of a button the slow part begins
dwell: 0.15      # how long a button is held down
watchdog: 0.2    # the controller stops after this long without word from the node; at most 1
registers: lower # or upper, if a fieldbus or another program holds the lower RTDE registers

# Calibration writes these: x, y, z and a rotation vector. Never copy them from another bench.
# rest: [-0.48, -0.08, 0.2, 2.2214, 2.2214, 0]
# buttons:
#   robot:
#     0: [-0.5, -0.23, 0.1, 2.2214, 2.2214, 0]
#   shared:
#     0: [-0.57, -0.03, 0.1, 2.2214, 2.2214, 0]

# Calibration also writes what the poses rely on. If the arm differs from it, it does not move.
# taught_with:
#   serial: '20235500000'
#   tcp: [0, 0, 0.1, 0, 0, 0]     # the tool's centre point, from the flange
#   payload: 0.4                  # kg
#   payload_centre: [0, 0, 0.03]
#   joints: [0, -1.57, 1.57, -1.57, -1.57, 0]  # how the arm was bent
