# All that the filters may know, once for each step, idle tick or glance.
# Gaze, hints and changes are those since the previous evidence; they came before the action.
std_msgs/Header header  # the stamp of the step, or the time of the tick
uint32 number           # counts up from 0, which is the start of the task
uint32 step             # steps so far, this one included
string actor            # as in Step; empty for an idle tick or a glance
string action           # empty for an idle tick or a glance
string[] state          # the value of each aspect afterwards, in the task's order
float64[] attention     # seconds of gaze on each screen region, in the task's order
float64 blind           # seconds without usable gaze
float64 arm_attention   # seconds of gaze on the arm's board, less those judged in arm_revealed
float64 arm_revealed    # at a robot's step: the chance that the arm's path had shown her its goal
float64 away            # seconds of gaze beside the screen and the boards
string[] hints          # those shown: the task's own by name, "warning" or "everything"
string dictated         # the action that a shown hint asked for, or empty
string offer            # the action of an offer of help that is open or has just ended, or empty
string answer           # the kind of its Answer, once it has ended
int8 reaction           # the last Reaction that was not neutral, or 0
string[] changes        # parameter changes, as "key=value"
bool glance             # it only brings her gaze up to date: she has not chosen to wait
uint32[] awaited        # regions that she may well look at before she chooses; a glance ends that
float64 paused          # seconds for which the run stood still since the previous evidence
string[] said           # those of hints that had no card, and were spoken to their end; also "next_action"
string[] read_aloud     # hints with a card, in this evidence or before, that were spoken to their end
string talking          # the hint that the voice is in the middle of, or empty
float64 facing          # with hint_channel gaze: the share of her latest gaze that was on her screen
