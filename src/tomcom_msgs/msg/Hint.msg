# A hint on its way: requested, sent to the display, shown or dropped. The topic says which.
std_msgs/Header header  # when that happened
string id               # the same on every topic, and unique within a run
string source           # who asked for it, such as "planner"
uint32 step             # the step that it was meant for
string name             # one of the task's hints, "next_action", "warning", "everything" or "offer"
string action           # the action that "next_action" dictates, or that "offer" is about
string text             # for the participant
float64 seconds         # how long it stays on the screen
string reason           # for the observer: why it was sent, or why it was dropped
float64 cost            # in reward; the gate fills it in, whoever asked
string channel          # "card", "voice" or "both"; empty is a card, or in a request the gate's choice
