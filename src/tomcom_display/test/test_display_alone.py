import asyncio
import signal
import subprocess
import sys

import aiohttp
import pytest
from display_tasks import LAMP

from tomcom_ros.core.journal import create_run
from tomcom_ros.core.parameters import Parameters

pytest.importorskip("rclpy", reason="needs ROS 2")


def test_the_node_runs_alone_and_ctrl_c_ends_it_with_a_page_open(tmp_path):
    create_run(tmp_path / "run", LAMP, Parameters(), 0)
    command = [sys.executable, "-m", "tomcom_display.node", "--ros-args"]
    command += ["-p", f"run:={tmp_path / 'run'}", "-p", "play:=true"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    async def watch(url):
        async with aiohttp.ClientSession() as client, client.ws_connect(url) as page:
            first = await page.receive_json()
            node.send_signal(signal.SIGINT)
            return first, await page.receive()

    with subprocess.Popen(command, **pipes) as node:
        try:
            url = node.stdout.readline().split()[-1]
            port = url.rpartition(":")[2]
            second = subprocess.run([*command, "-p", f"port:={port}"], timeout=60, **pipes)
            first, last = asyncio.run(watch(f"{url}/participant/feed"))
            _, errors = node.communicate(timeout=60)
        finally:
            node.kill()
    assert (second.returncode, "Choose another port" in second.stderr) == (2, True)
    assert first["scene"]["play"] is True
    assert last.type is aiohttp.WSMsgType.CLOSE
    assert (node.returncode, "Traceback" in errors) == (0, False), errors
