# Why she made an error, judged with hindsight.
std_msgs/Header header  # the stamp of the press
uint32 number           # of the evidence
uint32 step
string action
float64 loss
string kind             # "belief", "unlisted", "guess" (she did not know the aspect) or "slip"
string aspect           # empty for a slip
string value            # what she believed: "something else" if unlisted, empty for a guess or a slip
float64 chance          # that this is the cause
Variant[] variants      # the unlisted beliefs that may have caused it, the likeliest first
