"""The eye tracker and screen registration, in one process so that video need not leave it."""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING, Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image

from tomcom_hw.gaze.export import Export
from tomcom_hw.gaze.feed import Feed, Frame
from tomcom_hw.gaze.link import CURES, Link
from tomcom_hw.gaze.settings import load_settings
from tomcom_hw.gaze.video import SceneVideo
from tomcom_hw.lab import default_lab
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import set_stamp
from tomcom_ros.core.frames import CAMERA
from tomcom_ros.core.records import CameraGaze, Pause, ScreenGaze
from tomcom_ros.install.extras import require
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.frames import Broadcaster
from tomcom_ros.node.process import run_alone

if TYPE_CHECKING:
    from tomcom_hw.screen.lens import Lens
    from tomcom_hw.screen.registrar import Registrar

TICK_SECONDS = 0.1
CONNECTING = "Nothing has come from the eye tracker yet."
CONNECT_SECONDS = 1.5


class GazeNode(BaseNode):
    def __init__(self, lab: Path | None = None, publish_video: bool = False) -> None:
        super().__init__("gaze")
        lab = Path(self.option("lab", str(lab or default_lab()), "The folder with gaze.yaml."))
        self._video = None
        if self.option("publish_video", publish_video, "Publish the scene on gaze/video."):
            newest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
            self._video = self.create_publisher(Image, "gaze/video", newest)
        self._frames = Broadcaster(self, moving=True)
        camera = self._frames.name(CAMERA)
        self._frame_id = self.option("frame_id", camera, "The scene camera's optical frame.")
        folder = self.option("video_folder", "", "Keep the scene here while a study's trial runs.")
        self._kept = SceneVideo(Path(folder))
        if folder:
            self.listen(topics.PAUSE, self._on_pause)
        self._settings = load_settings(lab)
        live = self._settings.model != "export"
        if live:
            require("gaze", "cv2")
            from tomcom_hw.screen.layout import load_layout

            self._layout = load_layout(lab)
        else:
            Export(self._settings)  # refuse a wrong folder at once
        self._publish_camera = self._unless_shut_down()(self.sender(topics.CAMERA_GAZE))
        self._publish_screen = self._unless_shut_down()(self.sender(topics.GAZE))
        self._registrar: Registrar | None = None
        self._lens: Lens | None = None
        self._lock = Lock()
        self._feed = Feed(self.now, self._on_gaze, self._on_frame if live else None)
        self._link = Link(self._settings, self._feed)
        self.create_timer(TICK_SECONDS, self._tick)
        self.problem = CONNECTING
        self._loading_at = monotonic()

    def close(self) -> None:
        self._link.close()
        with self._lock:
            if self._registrar:
                self._registrar.close()
            self._registrar = None

    def _on_pause(self, pause: Pause) -> None:
        self._kept.taking = not pause.paused

    def _on_gaze(self, sample: CameraGaze) -> None:
        self._publish_camera(sample)
        with self._lock:
            if self._registrar:
                self._registrar.gaze(sample)
            else:
                self._publish_screen(ScreenGaze(stamp=sample.stamp, known=False, confidence=0.0))

    def _new_registrar(self, lens: "Lens") -> "Registrar":
        from tomcom_hw.screen.head import Head
        from tomcom_hw.screen.registrar import Registrar

        head = Head(self._layout, lens, self._frame_id)

        @self._unless_shut_down()
        def broadcast(*seen: Any) -> None:
            if self._frames.available:
                self._frames.send(head.transforms(*seen))

        return Registrar(self._layout, lens, self._publish_screen, broadcast)

    def _on_frame(self, frame: Frame) -> None:
        with self._lock:
            # Each connection brings its lens, as the glasses may have been swapped.
            if self._registrar is None or frame.lens != self._lens:
                if self._registrar:
                    self._registrar.close()
                self._lens = frame.lens
                self._registrar = self._new_registrar(frame.lens)
            self._registrar.frame(frame.stamp, frame.picture)
        self._kept.add(frame)
        if self._video:
            picture = frame.picture()
            height, width = picture.shape
            image = Image(height=height, width=width, step=width, encoding="mono8")
            set_stamp(image, frame.stamp)
            image.header.frame_id = self._frame_id
            image.data = array("B", picture.tobytes())
            self._video.publish(image)

    @contextmanager
    def _unless_shut_down(self) -> Iterator[None]:
        """Ignore errors once ROS has ended, which a thread stuck in a library may outlast."""
        try:
            yield
        except Exception:
            if self.context.ok():
                raise

    def _tick(self) -> None:
        with self._unless_shut_down():
            self._feed.fill()
        registrar = self._registrar
        self.details = {
            "model": self._settings.model,
            **self._feed.details(),
            **(registrar.details if registrar else {}),
        }
        if not self._link.loaded.is_set():
            self._loading_at = monotonic()
        trouble = next(filter(None, map(self._feed.trouble, self._feed.streams)), "")
        if trouble and monotonic() - self._loading_at < CONNECT_SECONDS:
            return  # a normal start is worth no warning in the log
        self.complain(
            self._link.failure
            or self._kept.problem
            or (trouble and f"{trouble} {CURES[self._settings.model]}")
            or (registrar.problem if registrar else "")
        )


def main() -> None:
    run_alone(GazeNode)


if __name__ == "__main__":
    main()
