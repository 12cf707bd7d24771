#!/usr/bin/python3
"""Plays script.lua in the real game, with no screen or sound card, and measures what OpenAL renders.

Usage: listen.py BUILD_FOLDER
"""

import array
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RATE_HZ = 44100
SETTINGS = f"""
drivers = wave
channels = stereo
sample-type = int16
frequency = {RATE_HZ}
hrtf = false
dither = false
output-limiter = false
[wave]
file = %s
"""


def play(build):
    with tempfile.TemporaryDirectory() as folder:
        settings, recording = Path(folder, "alsoft.conf"), Path(folder, "game.wav")
        settings.write_text(SETTINGS % recording)
        variables = {"ALSOFT_CONF": settings, "ALSOFT_DRIVERS": "wave", "SDL_VIDEODRIVER": "x11",
                     "STEALTH_SCRIPT": HERE / "script.lua"}
        game = ["love", HERE, Path(build, "lib/libearshot.so").resolve()]
        subprocess.run(["timeout", "280", "xvfb-run", "-a", "-s", "-screen 0 1280x720x24", *game],
                       env=os.environ | variables, check=True)
        wav = recording.read_bytes()
    return wav[wav.index(b"data") + 8:]


def sounds(pcm):
    """The left and right channels of all that lies between silences."""
    gap = b"(?:\0{%d}\0*)" % (RATE_HZ // 10 * 4)
    edges = [edge // 4 * 4 for silence in re.finditer(gap, pcm + bytes(RATE_HZ)) for edge in silence.span()]
    clips = [array.array("h", pcm[start:end]) for start, end in zip(edges[1::2], edges[2::2])]
    return [(clip[0::2], clip[1::2]) for clip in clips]


def energy_db(samples):
    return 10 * math.log10(1 + sum(sample * sample for sample in samples))


def brightness_db(samples):
    return energy_db(b - a for a, b in zip(samples, samples[1:])) - energy_db(samples)


def main():
    left, plain, far, high, walled, dull, ringing, *manor = sounds(play(sys.argv[1]))
    measures = [
        ("from the left: left ear over right", energy_db(left[0]) - energy_db(left[1]), 6, 40),
        ("from the right: right ear over left", energy_db(plain[1]) - energy_db(plain[0]), 6, 40),
        ("10 m away against 5 m", energy_db(far[0] + far[1]) - energy_db(plain[0] + plain[1]), -7, -4),
        ("High over Medium, which the table puts at 3", energy_db(high[1]) - energy_db(plain[1]), 2, 4),
        ("20 dB of wall, of which the mix applies 15", energy_db(walled[1]) - energy_db(plain[1]), -16, -14),
        ("brightness under a low-pass at 1.5 kHz", brightness_db(dull[1]) - brightness_db(plain[1]), -40, -4),
        ("in a room, which moves sound into a tail and adds none",
         energy_db(ringing[0] + ringing[1]) - energy_db(plain[0] + plain[1]), -4, 2),
        ("that tail, from where the dry sound ends",
         energy_db(ringing[1][len(plain[1]):]) - energy_db(plain[1]), -40, -3),
        ("the loudest moment in the manor, against full scale",
         20 * math.log10(max(max(map(abs, channel)) for clip in manor for channel in clip) / 32768), -40, math.inf),
    ]
    for name, value, _, _ in measures:
        print(f"{value:6.1f} dB  {name}")
    sys.exit(", ".join(f"out of range: {name}" for name, value, low, high in measures if not low < value < high) or 0)


main()
