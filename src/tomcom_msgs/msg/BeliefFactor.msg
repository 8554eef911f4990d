# What the person may believe about a few aspects that belong together.
uint16[] aspects   # their numbers among all the task's aspects
uint16[] values    # [hypothesis, aspect of this factor], row after row: value numbers
float64[] weights  # the chance of each hypothesis; they sum to 1
bool[] unknown     # as values: she does not know it, and the value is her likeliest guess
