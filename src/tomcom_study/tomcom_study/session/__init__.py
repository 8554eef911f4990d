"""Running a study: its protocol, console, folder, rehearsal and withdrawal."""
