# What the person is inferred to believe, after one evidence. The planner decides from it.
std_msgs/Header header  # the stamp of the evidence
uint32 number           # of the evidence
uint32 step             # of the evidence
AspectBelief[] aspects  # every aspect but those that she always knows

# Each field below may stay empty. Without hypotheses, the aspects are read as independent.
float64[] weights       # the chance of each hypothesis about her belief
uint16[] states         # [state, aspect], row after row: value numbers, for all the task's aspects
float64[] shares        # [hypothesis, state]; empty where hypothesis i is sure of state i
float64[] prediction    # the chance of each action of hers being her next
float64[] uptake        # the chance that she takes in each of the task's hints, then a usual hint
float64 rationality     # hers, as estimated; 0 stands for the parameter
float64 surprise        # -log of the chance that was given to her last choice
string failure          # why nothing is known; the other fields then say nothing about her
BeliefFactor[] factors  # independent parts, for many false beliefs; the hypotheses are then a sample
bool[] unknown          # as states: she does not know it, and the value is her likeliest guess
float64[] suspected     # for all the task's aspects: the chance of a variant that explained an error
