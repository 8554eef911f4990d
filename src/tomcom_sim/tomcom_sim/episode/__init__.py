"""The closed loop without ROS."""
