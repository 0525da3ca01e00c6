"""Runs an exported fly.py against the real cflib, with a stand-in for the radio.

The stand-in answers CRTP packets as the firmware does, for a drone in the middle of a square room.
Its first argument names what goes wrong in flight. It prints what the drone was told, as JSON.
"""

import json
import math
import os
import queue
import runpy
import signal
import struct
import sys
import threading
import time
from typing import Any

import cflib.crtp
from cflib.crtp.crtpdriver import CRTPDriver
from cflib.crtp.crtpstack import CRTPPacket, CRTPPort

EVENT = sys.argv[1]
# The event comes after this many setpoints that move the drone.
EVENT_AFTER = 5
HALF_SIDE = 0.8

UINT16 = 2
FLOAT = 7
BEARINGS = {"range.front": 0, "range.left": 90, "range.back": 180, "range.right": -90}
LOG = [(name, UINT16) for name in (*BEARINGS, "range.up")] + [(f"stateEstimate.{a}", FLOAT) for a in ("x", "y", "yaw")]
UINT8_PARAMETER = 8
PARAMETERS = [(name, UINT8_PARAMETER) for name in ("deck.bcFlow2", "deck.bcMultiranger", "kalman.resetEstimation")]
STOP = 0
HOVER = 10

report: dict[str, Any] = {"armed": False, "setpoints": [], "stopped": False, "error": None}


class Radio(CRTPDriver):
    def __init__(self) -> None:
        super().__init__()
        self.needs_resending = False
        self.replies: queue.Queue[CRTPPacket] = queue.Queue()
        self.logged: list[tuple[str, int]] = []
        self.pose = [0.0, 0.0, 0.0]
        self.moves = 0

    def connect(self, *_arguments: Any) -> None:
        pass

    def close(self) -> None:
        pass

    def receive_packet(self, wait: float = 0) -> CRTPPacket | None:
        try:
            return self.replies.get(timeout=min(wait, 0.1))
        except queue.Empty:
            return None

    def reply(self, port: int, channel: int, data: bytes) -> None:
        packet = CRTPPacket()
        packet.set_header(port, channel)
        packet.data = data
        self.replies.put(packet)

    def send_packet(self, packet: CRTPPacket) -> None:
        answer = self.answer(packet.port, packet.channel, bytes(packet.data))
        if answer:
            self.reply(packet.port, packet.channel, answer)

    def answer(self, port: int, channel: int, data: bytes) -> bytes | None:
        match port, channel:
            case CRTPPort.LINKCTRL, 1:
                return b"Bitcraze Crazyflie"
            case CRTPPort.PLATFORM, 1:
                return bytes([0, 12])
            case CRTPPort.MEM, 0:
                return data + b"\0"
            case CRTPPort.LOGGING | CRTPPort.PARAM, 0:
                return table_of_contents(LOG if port == CRTPPort.LOGGING else PARAMETERS, data)
            case CRTPPort.LOGGING, 1:
                return self.set_up_log(data)
            case CRTPPort.PARAM, 1:
                is_missing = EVENT == "no-deck" and PARAMETERS[data[0]][0] == "deck.bcMultiranger"
                return data + bytes([0, not is_missing])
            case CRTPPort.PARAM, 2:
                return data
            case CRTPPort.SUPERVISOR, 1:
                report["armed"] = data == bytes([1, 1])
            case CRTPPort.COMMANDER_GENERIC, 0:
                self.obey(data)
        return None

    def set_up_log(self, data: bytes) -> bytes:
        create, start = 6, 3
        if data[0] == create:
            self.logged = [LOG[place] for _, place in struct.iter_unpack("<BH", data[2:])]
        if data[0] == start:
            threading.Thread(target=self.send_log, args=(data[1], data[2] / 100), daemon=True).start()
        return data[:2].ljust(2, b"\0") + b"\0"

    def has_happened(self, event: str) -> bool:
        return EVENT == event and self.moves >= EVENT_AFTER

    def send_log(self, block: int, period: float) -> None:
        while not self.has_happened("silence"):
            values = [struct.pack("<H" if kind == UINT16 else "<f", self.value(name)) for name, kind in self.logged]
            self.reply(CRTPPort.LOGGING, 2, bytes([block, 0, 0, 0]) + b"".join(values))
            time.sleep(period)

    def value(self, name: str) -> float:
        x, y, yaw = self.pose
        if name == "range.up":
            return 100 if self.has_happened("hand") else 32767
        if name not in BEARINGS:
            estimate = math.nan if self.has_happened("nan") else x
            return {"x": estimate, "y": y, "yaw": math.remainder(yaw, 360)}[name.split(".")[1]]
        toward = math.radians(yaw + BEARINGS[name])
        axes = ((x, math.cos(toward)), (y, math.sin(toward)))
        return round(1000 * min((math.copysign(HALF_SIDE, way) - at) / way for at, way in axes if way))

    def obey(self, data: bytes) -> None:
        report["stopped"] = data[0] == STOP
        if data[0] != HOVER:
            return
        ahead, left, turn, height = struct.unpack("<4f", data[1:])
        cos = math.cos(math.radians(self.pose[2]))
        sin = math.sin(math.radians(self.pose[2]))
        rates = (ahead * cos - left * sin, ahead * sin + left * cos, turn)
        self.pose = [part + 0.1 * rate for part, rate in zip(self.pose, rates, strict=True)]
        room = HALF_SIDE - max(abs(self.pose[0]), abs(self.pose[1]))
        report["setpoints"].append({"ahead": ahead, "turn": turn, "height": height, "room": room})

        self.moves += any(rates)
        if self.has_happened("interrupt"):
            os.kill(os.getpid(), signal.SIGINT)


def table_of_contents(entries: list[tuple[str, int]], request: bytes) -> bytes:
    asks_for_size = request[0] == 3
    if asks_for_size:
        return request + struct.pack("<HI", len(entries), len(entries))
    name, kind = entries[request[1]]
    return request + bytes([kind]) + name.replace(".", "\0").encode() + b"\0"


# The first driver that takes a URI gets it, so no real one is ever tried.
cflib.crtp.CLASSES.append(Radio)
sys.path.insert(0, os.getcwd())
sys.argv = ["fly.py", *sys.argv[2:]]
try:
    runpy.run_path("fly.py", run_name="__main__")
except SystemExit as error:
    report["error"] = str(error)
print(json.dumps(report))
