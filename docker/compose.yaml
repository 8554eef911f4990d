# Name the service to start: docker compose -f docker/compose.yaml up sim
name: tomcom

x-common: &common
  image: tomcom:${TOMCOM_DISTRO:-jazzy}
  # Built only if it is missing, and never fetched: a registry's image of this name is a stranger's.
  pull_policy: never
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      DISTRO: ${TOMCOM_DISTRO:-jazzy}
  user: "${TOMCOM_USER:-1000:1000}"
  # The pages listen only on 127.0.0.1, which no published port reaches.
  network_mode: host
  # DDS talks to the host's ROS tools through shared memory.
  ipc: host
  init: true
  # As with Ctrl-C, so that the arm stops and the recording is closed.
  stop_signal: SIGINT
  stop_grace_period: 30s

# The folder must exist: one that Docker made would belong to root.
x-recordings: &recordings
  type: bind
  source: ../recordings
  target: /home/tomcom/recordings
  bind:
    create_host_path: false

# rviz draws on the host's X server or XWayland, with the user's own key to it.
x-display: &display
  DISPLAY: ${DISPLAY:-}
  XAUTHORITY: /run/xauthority
x-display-socket: &display-socket /tmp/.X11-unix:/tmp/.X11-unix:ro
x-display-key: &display-key ${XAUTHORITY:-/dev/null}:/run/xauthority:ro

services:
  sim:
    <<: *common
    profiles: [sim]
    command: [ros2, launch, tomcom_bringup, sim.launch.py, "port:=8080"]
    environment:
      <<: *display
      # Apart from a lab's robot on the same computer.
      ROS_DOMAIN_ID: "77"
    volumes:
      - *recordings
      - *display-socket
      - *display-key
      - cache:/home/tomcom/.cache

  lab:
    <<: *common
    profiles: [lab]
    command: [ros2, launch, tomcom_bringup, lab.launch.py, "port:=8081"]
    environment:
      <<: *display
      ROS_DOMAIN_ID: "${ROS_DOMAIN_ID:-0}"
      TOMCOM_LAB: /lab
    # All of /dev is seen, so that a replugged board returns, but only USB serial ports and sound
    # cards are added to the devices that may be opened.
    device_cgroup_rules: ["c 166:* rw", "c 188:* rw", "c 116:* rw"]
    group_add: [dialout, audio]
    volumes:
      - *recordings
      - *display-socket
      - *display-key
      - cache:/home/tomcom/.cache
      - /dev:/dev
      - type: bind
        source: ${TOMCOM_LAB:-~/.config/tomcom}
        target: /lab
        bind:
          create_host_path: false

  # Beside a running lab: docker compose -f docker/compose.yaml run --rm confirm
  confirm:
    <<: *common
    profiles: [confirm]
    command: [ros2, service, call, /tomcom/robot/confirm, std_srvs/srv/Trigger]
    environment:
      ROS_DOMAIN_ID: "${ROS_DOMAIN_ID:-0}"
      # So that the call reaches no other computer's arm. Humble knows only the second.
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
      ROS_LOCALHOST_ONLY: "1"

volumes:
  cache: {}
