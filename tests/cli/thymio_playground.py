"""Gives each exported folder a Thymio in Aseba's playground. Run it only where loopback is the only network.

For each it prints the compiled size, the self-test's verdict, and what the robot did in some seconds of driving.
"""

import json
import os
import re
import runpy
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
FOLDERS = [Path(name) for name in sys.argv[1:]]
FIRST_ROBOT_PORT = 33400
FIRST_SWITCH_PORT = 33500
DRIVING_STEPS = 50

# The program itself, but it starts with no button, and it reports each step and each knock.
REPORT = """
	emit answer [prox.horizontal[2], motor.left.target, motor.right.target]
onevent tap
	emit answer [-1, 0, 0]
onevent button.forward"""
EVENTS = '<network><event size="0" name="unused"/><event size="3" name="answer"/>'


def write_scenario() -> None:
    """The robots stand far apart, each 35 cm from the wall that it faces."""
    robots = [
        f'<robot type="thymio2" x="{200 * place + 100}" y="65" angle="1.5708" port="{FIRST_ROBOT_PORT + place}"/>'
        for place in range(len(FOLDERS))
    ]
    world = f'<color name="white" r="1" g="1" b="1"/><world w="{200 * len(FOLDERS)}" h="100" color="white"/>'
    Path("room.playground").write_text(f"<aseba-playground>{world}{''.join(robots)}</aseba-playground>")


def set_up_environment() -> None:
    # Aseba's compiler asks for this locale by name.
    Path("locales").mkdir()
    Path("locales/en_US.UTF-8").symlink_to("/usr/lib/locale/C.utf8")
    os.environ.update(LOCPATH=os.path.abspath("locales"), LC_ALL="en_US.UTF-8")
    os.environ.update(QT_QPA_PLATFORM="offscreen", HOME=os.getcwd(), XDG_RUNTIME_DIR=os.getcwd())


def start(stack: ExitStack, command: list[str], ports: list[int]) -> None:
    """Starts a server, and waits until it listens. To connect would take a robot's only connection."""
    server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
    stack.callback(server.kill)
    while not all(f":{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text() for port in ports):
        assert server.poll() is None, f"{command} has ended"
        time.sleep(0.05)


def check(folder: Path, port: int) -> dict[str, Any]:
    test = runpy.run_path(str(folder / "test_controller.py"))
    said = test["load"](folder / "controller.aesl", HOST, port)
    verdict = subprocess.run([sys.executable, folder / "test_controller.py", "--port", str(port)], capture_output=True)

    source = (folder / "controller.aesl").read_text().replace("var running = 0", "var running = 1")
    source = source.replace("<network>", EVENTS).replace("\nonevent button.forward", REPORT)
    steps = []
    if folder == FOLDERS[0]:
        (folder / "reporting.aesl").write_text(source)
        with socket.create_connection((HOST, port), 60) as connection:
            test["load"](folder / "reporting.aesl", HOST, port)
            stream = connection.makefile("rb")
            steps = [test["next_answer"](stream) for _ in range(DRIVING_STEPS)]
    words = int(re.findall(r"(\d+) bytecodes", said)[0])
    return {"words": words, "verdict": (verdict.stdout + verdict.stderr).decode(), "steps": steps}


assert [name for _, name in socket.if_nameindex()] == ["lo"], "Aseba's tools listen on every network"
write_scenario()
set_up_environment()
robot_ports = [FIRST_ROBOT_PORT + place for place in range(len(FOLDERS))]
switch_ports = [FIRST_SWITCH_PORT + place for place in range(len(FOLDERS))]
with ExitStack() as servers, ThreadPoolExecutor(len(FOLDERS)) as threads:
    start(servers, ["asebaplayground", "room.playground"], robot_ports)
    # Without Avahi the playground crashes when a client leaves, so a switch stays connected to each robot.
    for robot_port, switch_port in zip(robot_ports, switch_ports, strict=True):
        start(servers, ["asebaswitch", "-p", str(switch_port), f"tcp:{HOST};{robot_port}"], [switch_port])
    print(json.dumps(list(threads.map(check, FOLDERS, switch_ports))), flush=True)
