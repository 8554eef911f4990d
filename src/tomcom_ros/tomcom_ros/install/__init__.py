"""Finding ROS, the messages and the extras on this machine."""
