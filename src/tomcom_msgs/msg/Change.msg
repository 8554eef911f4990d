# A change of a parameter during a run. It takes effect with the next evidence.
std_msgs/Header header  # when the planner accepted it
string key
string value
