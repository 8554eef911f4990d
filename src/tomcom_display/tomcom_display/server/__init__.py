"""The web server and its sockets."""
