"""Check OpenCV and the lab's marker layout."""

from pathlib import Path

from tomcom_hw.finding import Finding
from tomcom_hw.screen.layout import FILE, Layout, load_layout
from tomcom_ros.core.errors import InputError
from tomcom_ros.install.extras import how_to_install

OLDEST = (4, 11)


def check(lab: Path) -> list[Finding]:
    opencv = _opencv()
    try:
        layout = load_layout(lab)
    except InputError as error:
        return [opencv, Finding("markers", f"{FILE} cannot be used", str(error))]
    return [opencv] if opencv.cure else [opencv, _markers(layout, lab / FILE)]


def _opencv() -> Finding:
    from importlib.metadata import packages_distributions

    cure = "OpenCV's wheels share one folder, so first uninstall every opencv-* package. "
    cure += how_to_install("gaze")
    try:
        import cv2
    except ImportError as error:
        return Finding("OpenCV", f"it cannot be loaded ({error})", cure)
    if not hasattr(getattr(cv2, "aruco", None), "ArucoDetector"):
        return Finding("OpenCV", "it has no marker detector", cure)
    if tuple(map(int, cv2.__version__.split(".")[:2])) < OLDEST:
        return Finding("OpenCV", f"{cv2.__version__} is older than 4.11", cure)
    if len(wheels := sorted(set(packages_distributions().get("cv2", [])))) > 1:
        return Finding("OpenCV", f"{' and '.join(wheels)} are installed together", cure)
    return Finding("OpenCV", cv2.__version__)


def _markers(layout: Layout, path: Path) -> Finding:
    """A layout that fails with every marker in perfect view can never work."""
    from tomcom_hw.screen.fit import NoFitError, fit_surface

    for name, surface in {"screen": layout.screen, **layout.boards}.items():
        try:
            fit_surface(surface, {marker.id: marker.corners for marker in surface.markers})
        except NoFitError:
            cure = f"Spread them round it, and enter their centres in {path}."
            return Finding("markers", f"those of '{name}' lie too close together", cure)
    printed = len(layout.screen.markers) - len(layout.drawn)
    return Finding(
        "markers",
        f"{layout.dictionary}, {len(layout.drawn)} on the page, {printed} printed at the screen, "
        f"marked boards: {', '.join(layout.boards) or 'none'}",
    )
