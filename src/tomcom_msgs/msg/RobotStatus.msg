# The arm's state. The header's frame is "base", the frame of the controller's poses.
std_msgs/Header header
float64[] position     # of the tool: x, y, z in metres
float64[] orientation  # of the tool: the quaternion x, y, z, w
string safety          # the controller's safety mode, such as "normal" or "protective_stop"
bool ready             # motion is enabled and confirmed, so a press would be carried out
string reason          # why it is not ready
string phase           # of a press: "approach", "press" or "retract"; empty at rest
string board           # the target of that press
uint8 button
