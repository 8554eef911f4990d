# All that a replay needs besides the evidence.
std_msgs/Header header
uint16 format      # version of the recording format
string version     # of tomcom
string task        # the text of the task file
string parameters  # every parameter, the seed included, as a JSON object
bool simulated     # the person is simulated, so this is no evidence about people
