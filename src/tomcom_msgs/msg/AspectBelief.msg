# The expected belief of the person about one aspect.
string name
string truth             # the true value; the planner does not read it
bool matters             # whether the aspect bears on the task now; nor this
string[] values          # in any order; "something else" stands for all that the task omits
float64[] probabilities  # one for each value; they sum to 1
float64 unsure           # the chance that she does not know; in probabilities, her prior spreads it
float64[] holds          # for each value, the chance that she is sure of it; empty where unsure is 0
