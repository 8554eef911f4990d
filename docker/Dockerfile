# tomcom on the official ROS 2 Jazzy image. compose.yaml builds it.
# See docs/reference/installation.md.
FROM ros:jazzy-ros-base

SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /opt/tomcom
COPY . .

RUN apt-get update \
    && apt-get install --yes --no-install-recommends cmake g++ make python3-dev python3-venv \
    && rosdep update --rosdistro jazzy \
    && rosdep install --from-paths src --ignore-src --rosdistro jazzy --default-yes \
    && rm -rf /var/lib/apt/lists/*

RUN source /opt/ros/jazzy/setup.bash && UV_NO_CACHE=1 make workspace

# Any user may run it, so that recordings belong to the one on the host.
ENV HOME=/home/tomcom
RUN install -d -m 1777 "$HOME" "$HOME/.cache" "$HOME/.config"
WORKDIR /home/tomcom

ENTRYPOINT ["/opt/tomcom/docker/entrypoint.sh"]
CMD ["ros2", "launch", "tomcom_bringup", "sim.launch.py"]
