<?xml version="1.0"?>
<package format="3">
  <name>tomcom_planner</name>
  <version>0.2.0</version>
  <description>What to do about a belief: hint policies, offers of help, legible motion and the hint gate.</description>
  <maintainer email="maintainers@users.noreply.tomcom.example">Tomcom maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tomcom_hw</exec_depend>
  <exec_depend>tomcom_inference</exec_depend>
  <exec_depend>tomcom_msgs</exec_depend>
  <exec_depend>tomcom_ros</exec_depend>
  <exec_depend>tomcom_tasks</exec_depend>

  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
