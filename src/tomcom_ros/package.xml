<?xml version="1.0"?>
<package format="3">
  <name>tomcom_ros</name>
  <version>0.2.0</version>
  <description>What every node shares: topic table, QoS, parameters and diagnostics.</description>
  <maintainer email="maintainers@users.noreply.tomcom.example">Tomcom maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-filelock</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>tomcom_msgs</exec_depend>

  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
