# A freeze probe of a study. Each has three messages, and none holds her answers.
std_msgs/Header header
uint32 number             # counts from 1 in each trial
string phase              # "start": the trial freezes; "asked": the arm rests, and she is asked; "end": it goes on
string[] aspects          # those that she is asked about, in that order
# These are set from "asked" on, and never change.
uint32 evidence           # the number of the evidence after which the belief was taken
string[] truths           # the true value of each aspect
float64[] inferred_wrong  # the chance that she does not hold that value; NaN if the filter failed
