<?xml version="1.0"?>
<package format="3">
  <name>tomcom_bringup</name>
  <version>0.2.0</version>
  <description>The tomcom command, which puts the other packages together.</description>
  <maintainer email="maintainers@users.noreply.tomcom.example">Tomcom maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-filelock</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>robot_state_publisher</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tomcom_display</exec_depend>
  <exec_depend>tomcom_hw</exec_depend>
  <exec_depend>tomcom_inference</exec_depend>
  <exec_depend>tomcom_planner</exec_depend>
  <exec_depend>tomcom_ros</exec_depend>
  <exec_depend>tomcom_sim</exec_depend>
  <exec_depend>tomcom_study</exec_depend>
  <exec_depend>tomcom_tasks</exec_depend>
  <exec_depend>ur_description</exec_depend>
  <exec_depend>xacro</exec_depend>

  <test_depend>python3-aiohttp</test_depend>
  <test_depend>python3-pil</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-serial</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
