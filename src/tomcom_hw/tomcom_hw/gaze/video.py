"""The scene video on disk, as Motion JPEG: a file that is cut off loses only its last frame."""

from pathlib import Path

from tomcom_hw.gaze.feed import Frame
from tomcom_ros.core.conversion import NANOSECONDS

FRAMES_PER_SECOND = 10
QUALITY = 70


class SceneVideo:
    """Takes frames only while `taking`. `scene.csv` has each one's stamp and place in the file."""

    def __init__(self, folder: Path) -> None:
        self.taking = False
        self.problem = ""
        self._folder = folder
        self._slot = 0

    def add(self, frame: Frame) -> None:
        import cv2

        slot = frame.stamp * FRAMES_PER_SECOND // NANOSECONDS
        if not self.taking or slot == self._slot:
            return
        self._slot = slot
        _, jpeg = cv2.imencode(".jpg", frame.picture(), [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
        try:
            self._folder.mkdir(exist_ok=True)
            with (self._folder / "scene.mjpeg").open("ab") as video:
                offset, size = video.tell(), video.write(jpeg.tobytes())
            with (self._folder / "scene.csv").open("a") as index:
                header = "" if index.tell() else "stamp,offset,bytes\n"
                index.write(f"{header}{frame.stamp},{offset},{size}\n")
            self.problem = ""
        except OSError as error:
            self.problem = f"Cannot write the scene video to {self._folder}: {error.strerror}."
