# A button press. The sender repeats it until a PressAck with the same source and sequence comes.
std_msgs/Header header  # when the button went down
string source           # names the sender, anew each time that it starts counting
uint32 sequence         # counts up within the source
string actor            # "human" or "robot"; "world" sets off an event of the task's clock
string action           # the action of the Light that the button showed when pressed
