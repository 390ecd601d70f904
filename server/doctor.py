"""Tries each thing that a game needs of this computer, and says in plain words what it found."""

import io
import platform
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Literal, TypeAlias

import av
from PIL import Image
from pydantic import BaseModel, Field

from ..capture.photos import FORMATS, decode_photo
from ..capture.sources import VideoFile
from ..capture.webcams import REMEDY, open_webcam, webcam_names
from ..core.refusal import Refusal
from ..models.fallback import TRIAL_PX, trial_picture
from ..models.scene import open_scene_network
from ..models.sessions import open_session
from ..play.setup import Setup
from ..play.storage.games import made
from .awake import can_keep_awake
from .listening import own_addresses

State: TypeAlias = Literal["works", "absent", "fails"]
Findings: TypeAlias = Iterator[tuple[State, str]]
TRIAL_FRAMES = 5


class Check(BaseModel):
    subject: str
    state: State = Field(description="What is `absent` is not needed, or not there to be tried.")
    finding: str


def examine(setup: Setup, data: Path, is_using: Callable[[int], bool] = lambda _webcam: False) -> Iterator[Check]:
    """Each check as it is made. A webcam that tapeless itself `is_using` is left alone."""
    trials: dict[str, Callable[[], Findings]] = {
        "Computer": _computer,
        "Networks": lambda: _networks(setup),
        "Scene network": lambda: _scene_network(setup),
        "GPU": lambda: _gpu(setup),
        "Photos": _photos,
        "Video": _video,
        "Webcams": lambda: _webcams(is_using),
        "Phones": _phones,
        "Staying awake": _awake,
        "Saved games": lambda: _storage(data),
    }
    for subject, trial in trials.items():
        try:
            yield from (Check(subject=subject, state=state, finding=finding) for state, finding in trial())
        except Refusal as refusal:
            yield Check(subject=subject, state="fails", finding=str(refusal))
        except Exception as error:  # a broken install is just what this is for
            yield Check(subject=subject, state="fails", finding=f"{type(error).__name__}: {error}")


def _computer() -> Findings:
    system = f"{platform.system()} {platform.release()} ({platform.machine()})"
    yield "works", f"tapeless {version('tapeless')}, with Python {platform.python_version()} on {system}."


def _networks(setup: Setup) -> Findings:
    detector = setup.open_detector()
    open_session(detector.inspector)
    open_session(detector.block_reader)
    if found := len(detector.find([trial_picture()])[0]):
        yield (
            "works",
            f"The detector finds {found} bases in a trial picture, and the inspector and the block reader load.",
        )
    else:
        yield "fails", "The detector runs, but finds no base in a trial picture."


def _scene_network(setup: Setup) -> Findings:
    """It is downloaded if need be. An earlier failure is not believed, since the internet may have come on."""
    detector = setup.open_detector()
    open_scene_network.cache_clear()
    if isinstance(network := open_scene_network(detector.scene_head, detector.device), Refusal):
        yield "fails", str(Refusal.of("no_scene_network", cause=str(network)))
        return
    list(network.run([trial_picture()]))
    finding = f"Its pretrained weights are here, and it runs on {network.backbone.device}."
    yield "works", " ".join([*network.backbone.faults, finding])


def _gpu(setup: Setup) -> Findings:
    try:
        detector = setup.open_detector()
    except Refusal:
        yield "absent", "Not tried, since the networks do not run."
        return
    faults = detector.run.faults
    if detector.device != "cpu":
        yield "works", " ".join([*faults, f"Scans run on {detector.device}, which gives the same numbers as the CPU."])
    else:
        yield "absent", " ".join([*(faults or ["None is in use."]), "Scans run on the CPU, which is enough."])


def _photos() -> Findings:
    picture = Image.fromarray(trial_picture())
    for format in FORMATS:
        picture.save(file := io.BytesIO(), format)
        decode_photo(file.getvalue(), f"A trial {format} photo")
    yield "works", "JPEG, HEIC, PNG, WebP, AVIF, TIFF and BMP can be read."


def _video() -> Findings:
    with tempfile.TemporaryDirectory() as folder:
        with av.open(str(path := Path(folder, "trial.mp4")), "w") as file:
            stream = file.add_stream("h264", rate=25)
            stream.width = stream.height = TRIAL_PX
            for _ in range(TRIAL_FRAMES):
                file.mux(stream.encode(av.VideoFrame.from_ndarray(trial_picture(), format="rgb24")))
            file.mux(stream.encode())
        count = len(list(VideoFile(path).pictures()))
    if count == TRIAL_FRAMES:
        yield (
            "works",
            f"An H.264 video, as phones and network cameras make, is read with FFmpeg {av.ffmpeg_version_info}.",
        )
    else:
        yield "fails", f"Only {count} of a trial video's {TRIAL_FRAMES} frames were read. Install tapeless again."


def _webcams(is_using: Callable[[int], bool]) -> Findings:
    if not (names := webcam_names()):
        yield "absent", "None is plugged in. Photos from a phone will do."
    for number, name in names.items():
        if is_using(number):
            yield "works", f"Webcam {number}, {name}, is in use here."
        elif capture := open_webcam(number, focus_s=0):
            width, height = capture.size_px
            capture.video.release()
            yield "works", " ".join([f"Webcam {number}, {name}, gives {width} x {height} pixels.", *capture.advice])
        else:
            yield "fails", f"Webcam {number}, {name}, gives no picture. {REMEDY}"


def _phones() -> Findings:
    if not (addresses := own_addresses()):
        yield "absent", "This computer is on no network. Join the phones' Wi-Fi, or a phone's hotspot."
        return
    others = f" Its other addresses are {', '.join(addresses[1:])}." if addresses[1:] else ""
    yield "works", f"Phones on the same network can join at {addresses[0]}, if the firewall lets them.{others}"


def _awake() -> Findings:
    if can_keep_awake():
        yield "works", "This computer can be kept awake during a game, while its lid is open."
    else:
        yield "absent", "This computer cannot be kept awake from here. Turn off its sleep before a game."


def _storage(data: Path) -> Findings:
    try:
        with tempfile.TemporaryFile(dir=made(data)):
            yield "works", f"They are kept in {data}."
    except OSError as error:
        yield "fails", f"Cannot write in {data}: {error.strerror}."
