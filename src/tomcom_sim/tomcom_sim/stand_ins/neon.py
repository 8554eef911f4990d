"""A stand-in for a Neon or an Invisible with its phone; `neon_phone` has the protocol."""

import asyncio
from typing import Any

from tomcom_sim.stand_ins.process import serve


def demo_settings(about: dict[str, Any]) -> dict[str, Any]:
    """The content of a gaze.yaml for the stand-in that announced `about`."""
    return {key: about[key] for key in ("model", "address", "port", "lens") if key in about}


async def main() -> None:
    from tomcom_sim.stand_ins.neon_phone import Phone
    from tomcom_sim.stand_ins.wearer import common_options

    parser = common_options(__doc__, rate=200)
    parser.add_argument("--invisible", action="store_true", help="no eyelids, no calibration")
    phone = Phone(parser.parse_args())
    await phone.appear()
    streams = (phone.stream_gaze(), phone.stream_events(), phone.stream_video())
    await asyncio.gather(serve(phone, phone.about()), *streams)


if __name__ == "__main__":
    asyncio.run(main())
