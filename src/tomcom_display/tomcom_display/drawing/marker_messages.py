"""Shapes as `visualization_msgs/Marker`. Importing this module needs ROS."""

from visualization_msgs.msg import Marker

from tomcom_display.drawing.picture import Changes
from tomcom_display.drawing.shapes import Shape


class MarkerMessages:
    """Making a message costs far more than changing one, so each is kept."""

    def __init__(self, frame: str) -> None:
        self._frame = frame
        self._kept: dict[tuple[str, int], tuple[Shape | None, Marker]] = {}

    def clearing(self) -> Marker:
        marker = self._new("", 0)
        marker.action = Marker.DELETEALL
        return marker

    def of(self, changes: Changes) -> list[Marker]:
        markers = []
        for key, shape in changes.items():
            before, marker = self._kept.get(key) or (None, self._new(*key))
            marker.action = Marker.DELETE if shape is None else Marker.ADD
            if shape is not None:
                _fill(marker, before, shape)
            self._kept[key] = shape or before, marker
            markers.append(marker)
        return markers

    def _new(self, layer: str, number: int) -> Marker:
        # The stamp stays zero, which rviz shows whatever its clock says.
        marker = Marker(ns=layer, id=number)
        marker.header.frame_id = self._frame
        return marker


def _fill(marker: Marker, before: Shape | None, shape: Shape) -> None:
    if shape == before:
        return
    marker.type, marker.text = int(shape.kind), shape.text
    at, turn = marker.pose.position, marker.pose.orientation
    size, paint = marker.scale, marker.color
    at.x, at.y, at.z = shape.centre
    turn.x, turn.y, turn.z, turn.w = shape.turn
    size.x, size.y, size.z = shape.size
    paint.r, paint.g, paint.b, paint.a = shape.colour
