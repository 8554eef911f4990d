# A press whose outcome the lab decides. Until an OutcomeReport names it, the task takes no step.
std_msgs/Header header  # the stamp of the press
uint32 step             # the number that its Step will have; it waits while the task is before that
string actor            # "human" or "robot"
string action
string[] outcomes       # the names of those that are possible
string[] labels         # what a person reads for each
string source           # of the press
uint32 sequence         # of the press
