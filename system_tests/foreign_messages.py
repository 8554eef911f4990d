"""Message packages that ROS's wheels lack, each with just the one message that tomcom uses.

ROS's own generators and one call of the compiler build one, in a third of colcon's time.
"""

import os
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import numpy as np

MESSAGES = {
    "tf2_msgs": ("TFMessage", "geometry_msgs/TransformStamped[] transforms\n"),
    "ur_dashboard_msgs": ("SafetyMode", "uint8 mode\n"),
}
USED = ("geometry_msgs", "std_msgs", "builtin_interfaces")
SUPPORTS = ["rosidl_typesupport_fastrtps_c", "rosidl_typesupport_introspection_c"]


def with_messages(folder, package):
    """An environment whose processes can import the package. This process stays without it."""
    if find_spec(package):
        return dict(os.environ)
    # In another process, as the generators' templates take over sys.stdout for good.
    subprocess.run([sys.executable, __file__, folder, package], check=True)
    paths = {key: [str(folder), os.environ.get(key)] for key in ("PYTHONPATH", "LD_LIBRARY_PATH")}
    return {**os.environ, **{key: os.pathsep.join(filter(None, paths[key])) for key in paths}}


def _generate(folder, package):
    # One by one, since `rosidl generate` fails on the wheels, which register each of them twice.
    from rosidl_adapter.cli import TranslateMsgToIDL
    from rosidl_generator_c.cli import GenerateC
    from rosidl_generator_py.cli import GeneratePython
    from rosidl_generator_type_description.cli import HashTypeDescription
    from rosidl_typesupport_c.cli import GenerateCTypesupport
    from rosidl_typesupport_fastrtps_c.cli import GenerateFastRTPSCTypesupport
    from rosidl_typesupport_introspection_c.cli import GenerateIntrospectionCTypesupport

    (name, fields), out = MESSAGES[package], folder / package
    (out / "msg").mkdir(parents=True)
    (out / "__init__.py").touch()
    (out / f"msg/{name}.msg").write_text(fields)
    shares = [Path(sys.prefix, "share", each) for each in USED]
    idl = TranslateMsgToIDL("").translate(package, [f"{out}:msg/{name}.msg"], shares, out)
    job = (package, idl, shares, out)
    GenerateC("").generate(*job, HashTypeDescription("").generate_type_hashes(*job))
    GeneratePython("", typesupport_implementations=["rosidl_typesupport_c"]).generate(*job)
    GenerateFastRTPSCTypesupport("").generate(*job)
    GenerateIntrospectionCTypesupport("").generate(*job)
    GenerateCTypesupport("", typesupport_implementations=SUPPORTS).generate(*job)
    return [*out.rglob("*.c"), *out.rglob("*.cpp")]


def _compile(folder, package, sources):
    ros = Path(sys.prefix)
    headers = [folder, sysconfig.get_path("include"), np.get_include(), ros / "include"]
    headers += (ros / "include").iterdir()
    parts = ("rosidl_generator_c", "rosidl_generator_py", *SUPPORTS)
    libraries = [f"{each}__{part}" for each in USED for part in parts]
    libraries += [*SUPPORTS, "rosidl_typesupport_c", "rosidl_runtime_c", "fastcdr", "stdc++"]
    module = folder / package / f"{package}_s__rosidl_typesupport_c.so"
    command = ["cc", "-shared", "-fPIC", "-w", "-o", module, *sources, f"-L{ros / 'lib'}"]
    command += [*(f"-I{each}" for each in headers), *(f"-l{each}" for each in libraries)]
    subprocess.run(command, check=True)
    for support in SUPPORTS:  # the names by which ROS loads them
        (folder / f"lib{package}__{support}.so").symlink_to(module)


if __name__ == "__main__":
    job = Path(sys.argv[1]), sys.argv[2]
    _compile(*job, _generate(*job))
