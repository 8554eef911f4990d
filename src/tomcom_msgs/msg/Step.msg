# One action that changed the task, or one event of its clock.
std_msgs/Header header  # the stamp of its press, or else when its event or reported outcome came
uint32 step             # counts up from 1
string actor            # "human" or "robot"; "world" for an event of the clock
string action           # or the event's name
float64 reward
float64 loss            # attainable return that the choice gave up, whatever its luck; above 0: an error
string[] state          # the value of each aspect afterwards, in the task's order
string source           # of the press
uint32 sequence         # of the press
float64 check_cost      # what a check gave up: a press that was right on what she could know. Its loss is 0.
