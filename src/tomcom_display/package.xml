<?xml version="1.0"?>
<package format="3">
  <name>tomcom_display</name>
  <version>0.2.0</version>
  <description>What people see: the participant's screen, the observer's page and rviz markers.</description>
  <maintainer email="maintainers@users.noreply.tomcom.example">Tomcom maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- Spoken hints also need espeak-ng, which has no rosdep key. -->
  <exec_depend>alsa-utils</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>python3-aiohttp</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>tomcom_hw</exec_depend>
  <exec_depend>tomcom_inference</exec_depend>
  <exec_depend>tomcom_planner</exec_depend>
  <exec_depend>tomcom_ros</exec_depend>
  <exec_depend>tomcom_tasks</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-scipy</test_depend>
  <test_depend>python3-yaml</test_depend>
  <test_depend>rosgraph_msgs</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
