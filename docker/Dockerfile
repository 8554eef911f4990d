# tomcom on an official ROS 2 image, for x86_64 or arm64. compose.yaml builds it.
# See docs/reference/installation.md.
ARG DISTRO=jazzy
FROM ros:${DISTRO}-ros-base

SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /opt/tomcom
COPY . .

# Boost and git are for ur_rtde, which has no wheel for arm64 and is compiled there.
# espeak-ng, the voice, has no rosdep key.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends cmake g++ git make python3-dev python3-venv \
        libboost-program-options-dev libboost-system-dev libboost-thread-dev libgl1-mesa-dri \
        espeak-ng \
    && rosdep update --rosdistro "$ROS_DISTRO" \
    && rosdep install --from-paths src --ignore-src --rosdistro "$ROS_DISTRO" --default-yes \
    && rm -rf /var/lib/apt/lists/*

RUN source "/opt/ros/$ROS_DISTRO/setup.bash" && UV_NO_CACHE=1 make workspace

# Any user may run it, so that recordings belong to the one on the host.
ENV HOME=/home/tomcom
RUN install -d -m 1777 "$HOME" "$HOME/.cache" "$HOME/.config"
WORKDIR /home/tomcom

ENTRYPOINT ["/opt/tomcom/docker/entrypoint.sh"]
CMD ["ros2", "launch", "tomcom_bringup", "sim.launch.py"]
