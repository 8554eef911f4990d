"""Where results lie in a study's folder. All other derived data is in its person's own folder."""

EXPORT, TIMELINE = "export", "timeline.html"
POOLED = ("report.html", "figures", EXPORT)  # the results that hold every participant's data
