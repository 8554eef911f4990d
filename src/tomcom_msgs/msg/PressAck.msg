# The task's answer to a Press or an OutcomeReport. What it accepts is on disk.
std_msgs/Header header
string source
uint32 sequence
bool accepted
string reason  # why not, if it was refused
