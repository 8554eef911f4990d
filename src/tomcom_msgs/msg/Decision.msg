# What the policy chose after one evidence, silence included.
std_msgs/Header header  # when it was decided
uint32 number           # of the evidence
uint32 step
string policy
string hint             # empty for silence
string action           # the action that the hint dictates or offers help with, or empty
Option[] options
string reason
bool helping            # the hint is an offer or the help that follows one, and not the policy's
string takeover         # the robot's action that does her step for her, after she has accepted
Option[] help_options   # with the parameter offers: the values of "wait", "offer" and "help"
string help_reason
string channel          # of the hint, as in Hint; empty in a run that has only cards
