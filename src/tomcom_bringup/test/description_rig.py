"""Stand-ins for an installed ur_description, xacro and robot_state_publisher."""

import os

# As in ur.urdf.xacro, `world` takes no prefix.
XACRO = """for each; do case $each in *:=*) export "${each%%:=*}=${each#*:=}";; esac; done
test -f "$1" || { echo "No such file" >&2; exit 2; }
cat <<END
<robot name="$ur_type"><link name="world"/><link name="${tf_prefix}base_link"/>
<joint name="${tf_prefix}base_joint"><parent link="world"/></joint>
<joint name="${tf_prefix}shoulder_pan_joint"><parent link="${tf_prefix}base_link"/></joint></robot>
END
"""


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def with_description(prefix):
    """Installs them there, and gives an environment that has no others."""
    index = "share/ament_index/resource_index/packages"
    for name in (f"{index}/robot_state_publisher", f"{index}/ur_description"):
        script(prefix / name, "")
    script(prefix / "share/ur_description/urdf/ur.urdf.xacro", "")
    script(prefix / "bin/xacro", XACRO)
    return {"AMENT_PREFIX_PATH": str(prefix), "PATH": f"{prefix}/bin:{os.defpath}"}
