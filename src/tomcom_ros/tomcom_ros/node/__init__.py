"""The base classes of the nodes. Importing one needs ROS."""
