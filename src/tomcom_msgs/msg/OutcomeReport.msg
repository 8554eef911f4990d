# How an action turned out. The task answers a report with a PressAck, and counts each once.
std_msgs/Header header  # when it was seen; 0 stands for now
uint32 step             # of the Attempt; 0 stands for the one that waits
string name             # one of its outcomes
string source           # names the sender, as in a Press; "seed" for an outcome that was drawn
uint32 sequence         # counts up within the source
