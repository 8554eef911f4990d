# The unlisted false beliefs that would explain her errors so far.
std_msgs/Header header  # the stamp of the evidence
uint32 number           # of the evidence
uint32 step
Variant[] found         # the likeliest first; it replaces the earlier list
