# The voice has begun a hint, said it to its end, or been cut off.
std_msgs/Header header  # when that happened
string id               # the hint's, as are the next six
uint32 step
string name
string action
string text
string channel
float64 cost
string phase            # "start", "said" or "cut"; one that was cut before its first sound has no start
float64 seconds         # of the sentence that have sounded; NaN if a crash has left that unknown
float64 length          # seconds of the whole sentence; 0 if it was never begun
string reason           # why it was cut off
