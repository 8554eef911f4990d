import pytest


@pytest.fixture(scope="module")
def ros():
    rclpy = pytest.importorskip("rclpy", reason="needs ROS 2")
    started = not rclpy.ok()
    if started:
        rclpy.init()
    yield
    if started:
        rclpy.try_shutdown()


@pytest.fixture
def start(ros, tmp_path):
    """Starts the nodes on the text of a task."""
    from display_rig import Rig

    rigs = []

    def start(text, **options):
        rigs.append(Rig(tmp_path / f"run{len(rigs)}", text, **options))
        return rigs[-1]

    yield start
    for rig in rigs:
        rig.close()


@pytest.fixture
def visit(start, browser):
    """Opens a page. The test fails if the page reports an error or asks another server."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    faults = []

    def visit(rig, route):
        def check_request(request):
            if not request.url.partition("://")[2].startswith(rig.url.partition("://")[2] + "/"):
                faults.append(request.url)

        def check_message(message):
            # The browser itself reports each try to reach a node that is down.
            down = "WebSocket connection" in message.text or "CONNECTION_REFUSED" in message.text
            if message.type in ("error", "warning") and not down:
                faults.append(message.text)

        page = context.new_page()
        page.on("request", check_request)
        page.on("websocket", check_request)
        page.on("console", check_message)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(rig.url + route if route == "/participant" else rig.display.address(route))
        page.wait_for_selector(".score:not(:empty)", state="attached")  # a task may hide it
        return page

    yield visit
    context.close()
    assert faults == []
