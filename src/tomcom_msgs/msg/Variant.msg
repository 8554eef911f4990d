# A false belief that the task file does not list: a near variant of one of its rules.
string aspect    # the rule that she has wrong; empty if the task has no aspect for it
string name
string words     # what she believes, as a sentence
string addition  # YAML that lists it in the task file, under a comment that says where
float64 chance   # that it caused an error of hers
