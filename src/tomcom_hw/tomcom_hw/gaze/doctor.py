"""Listens to the eye tracker for a few seconds, and changes nothing in it."""

import time
from contextlib import closing
from pathlib import Path

from tomcom_hw.finding import Finding
from tomcom_hw.gaze.export import Export
from tomcom_hw.gaze.feed import GAZE, VIDEO, Feed
from tomcom_hw.gaze.link import CURES, START_SECONDS, Link
from tomcom_hw.gaze.settings import FILE, GazeSettings, load_settings
from tomcom_ros.core.errors import InputError

SUBJECT = "eye tracker"
LISTEN_SECONDS = 5.0
ENOUGH = {GAZE: 100, VIDEO: 15}  # arrivals that give a fair rate


def check(lab: Path) -> list[Finding]:
    if not (lab / FILE).exists():
        return [Finding(SUBJECT, f"not configured: there is no {lab / FILE}")]
    try:
        settings = load_settings(lab)
        if settings.model == "export":
            return [Finding(SUBJECT, f"plays the export in {Export(settings).path.parent}")]
    except InputError as error:
        return [Finding(SUBJECT, "its settings cannot be used", str(error))]
    return _listen(settings)


def _listen(settings: GazeSettings) -> list[Finding]:
    feed = Feed(time.time_ns, lambda _: None, lambda _: None)
    with closing(Link(settings, feed)) as link:
        link.loaded.wait()
        if link.failure:
            return [Finding(SUBJECT, "a library is missing", link.failure)]
        began = time.monotonic()
        while any(len(feed.streams[name].arrivals) < count for name, count in ENOUGH.items()):
            # A stream that has not failed may still be waiting for its first keyframe.
            starting = feed.clock.offset is not None and not feed.causes.keys() & ENOUGH
            if time.monotonic() - began > LISTEN_SECONDS + START_SECONDS * starting:
                break
            time.sleep(0.05)
        return _findings(settings, feed)


def _findings(settings: GazeSettings, feed: Feed) -> list[Finding]:
    where = f"{settings.model} at {settings.address}:{settings.port}"
    findings = []
    for name, subject in ((GAZE, SUBJECT), (VIDEO, "scene camera")):
        if trouble := feed.trouble(name):
            findings.append(Finding(subject, f"{where}: {trouble}", CURES[settings.model]))
        else:
            findings.append(Finding(subject, f"{where}: {feed.streams[name].rate():.0f} Hz"))
    if feed.trouble(GAZE):
        return findings
    if feed.notes.get("blinks") == "detected":
        findings.append(Finding("blinks", "count as unknown"))
    elif feed.notes.get("blinks") == "guessed":
        cure = "Update the Companion app, and turn on 'Compute fixations' in its settings."
        findings.append(Finding("blinks", "are guessed from the eyelids: no events come", cure))
    elif settings.model == "neon":
        cure = "Update the Companion app, and turn on 'Compute eye state' and 'Compute fixations'."
        findings.append(Finding("blinks", "count as looks: the stream has no eyelids", cure))
    else:
        findings.append(Finding("blinks", "count as looks: a live Invisible cannot tell them"))
    return findings
