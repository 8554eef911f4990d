# The true state of the task.
std_msgs/Header header
uint32 step       # steps so far: actions, and events of the clock
string[] aspects
string[] values   # one for each aspect
float64 reward    # sum over all steps, without the cost of hints
bool done
