# What the arm would do if it were confirmed now, in words for the operator.
std_msgs/Header header
string text  # empty while the arm is ready, or cannot be confirmed
