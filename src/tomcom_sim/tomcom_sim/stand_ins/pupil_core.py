"""A stand-in for a Pupil Core with Pupil Capture; `pupil_core_capture` has the protocol."""

import asyncio

from tomcom_sim.stand_ins.process import serve


async def main() -> None:
    from tomcom_sim.stand_ins.pupil_core_capture import Capture
    from tomcom_sim.stand_ins.wearer import common_options

    parser = common_options(__doc__, rate=120)
    parser.add_argument("--fisheye", action="store_true", help="1920x1080 in place of 1280x720")
    capture = Capture(parser.parse_args())
    await capture.appear()
    streams = (capture.stream_gaze(), capture.stream_video())
    await asyncio.gather(serve(capture, capture.about()), *streams)


if __name__ == "__main__":
    asyncio.run(main())
