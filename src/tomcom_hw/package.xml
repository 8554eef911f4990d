<?xml version="1.0"?>
<package format="3">
  <name>tomcom_hw</name>
  <version>0.2.0</version>
  <description>The devices: UR5, button boards, eye tracker and screen registration. Knows no task.</description>
  <maintainer email="maintainers@users.noreply.tomcom.example">Tomcom maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>python3-msgpack</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>python3-zmq</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tomcom_msgs</exec_depend>
  <exec_depend>tomcom_ros</exec_depend>
  <exec_depend>ur_dashboard_msgs</exec_depend>

  <test_depend>action_msgs</test_depend>
  <test_depend>diagnostic_msgs</test_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-psutil</test_depend>
  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
