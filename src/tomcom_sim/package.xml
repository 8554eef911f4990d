<?xml version="1.0"?>
<package format="3">
  <name>tomcom_sim</name>
  <version>0.2.0</version>
  <description>Simulated people and stand-ins for the devices.</description>
  <maintainer email="maintainers@users.noreply.tomcom.example">Tomcom maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-aiohttp</exec_depend>
  <exec_depend>python3-msgpack</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-zmq</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>tomcom_display</exec_depend>
  <exec_depend>tomcom_hw</exec_depend>
  <exec_depend>tomcom_inference</exec_depend>
  <exec_depend>tomcom_planner</exec_depend>
  <exec_depend>tomcom_ros</exec_depend>
  <exec_depend>tomcom_tasks</exec_depend>

  <test_depend>python3-pytest-timeout</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
