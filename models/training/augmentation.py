"""Turn clean pictures into a training batch, as varied as real cameras would make them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional

from ...datasets.labels import MIRRORED
from ..network import memory_format

CAMERA_SETTINGS = 15
BLUR_REACH = 3
JPEG_BLOCK = 8
REPAINTED_ODDS = 0.3
DIMMEST = 0.36
"""Cameras set their own exposure, so a render whose mean is under this is brought most of the way up to it."""


def augmented(batch: dict[str, Tensor], luck: torch.Generator, compiled: bool = False) -> dict[str, Tensor]:
    """From a `stacked` batch to what the network and its loss read, on `luck`'s device."""
    batch = {key: value.to(luck.device) for key, value in batch.items()}
    count, side_px = batch["img"].shape[:2]
    draws = torch.rand(count, 5, generator=luck, device=luck.device)
    batch = mirrored(batch, draws[:, 4] < 0.5)
    # Shuffled channels, so that a render that is used again shows other armies on another mat.
    orders = torch.where(draws[:, 3:4] < REPAINTED_ODDS, draws[:, :3].argsort(1), torch.arange(3, device=luck.device))
    film = _compiled_film() if compiled else _film
    return batch | {"img": film(batch["img"], orders, _Cameras.drawn(count, side_px, side_px, luck))}


def mirrored(batch: dict[str, Tensor], chosen: Tensor) -> dict[str, Tensor]:
    """With the `chosen` pictures, and their labels, flipped left to right."""
    boxes, points, is_flipped = batch["bboxes"].clone(), batch["keypoints"][:, MIRRORED], chosen[batch["batch_idx"]]
    boxes[:, 0], points[..., 0] = 1 - boxes[:, 0], 1 - points[..., 0]
    return batch | {
        "img": torch.where(chosen[:, None, None, None], batch["img"].flip(2), batch["img"]),
        "bboxes": torch.where(is_flipped[:, None], boxes, batch["bboxes"]),
        "keypoints": torch.where(is_flipped[:, None, None], points, batch["keypoints"]),
    }


def through_cameras(images: Tensor, luck: torch.Generator) -> Tensor:
    """Uneven light, white balance, tone mapping, blur, noise, sharpening and compression, afresh for each image."""
    count, _, height, width = images.shape
    return _photographed(images, _Cameras.drawn(count, height, width, luck))


class _Cameras(NamedTuple):
    """All the luck of a batch's cameras, drawn beforehand since a generator cannot be compiled."""

    settings: Tensor
    shadows: Tensor
    noise: Tensor

    @classmethod
    def drawn(cls, count: int, height: int, width: int, luck: torch.Generator) -> Self:
        return cls(
            torch.rand(CAMERA_SETTINGS, count, 3, 1, 1, generator=luck, device=luck.device),
            torch.randn(count, 1, 4, 4, generator=luck, device=luck.device),
            torch.randn(count, 1, height, width, generator=luck, device=luck.device),
        )


def _film(pictures: Tensor, channel_orders: Tensor, cameras: _Cameras) -> Tensor:
    planes = pictures.permute(0, 3, 1, 2)
    images = _photographed(planes.gather(1, channel_orders[..., None, None].expand_as(planes)) / 255, cameras)
    return images.contiguous(memory_format=memory_format(images.device.type))


@cache
def _compiled_film() -> Callable[[Tensor, Tensor, _Cameras], Tensor]:
    return torch.compile(_film, dynamic=False)


def _photographed(images: Tensor, cameras: _Cameras) -> Tensor:
    (height, width), settings = images.shape[2:], iter(cameras.settings.unbind())

    def uniform(low: float, high: float, channels: int = 1) -> Tensor:
        return low + (high - low) * next(settings)[:, :channels]

    uneven = functional.interpolate(1 + uniform(0, 0.15) * cameras.shadows, (height, width), mode="bilinear")
    exposure = (DIMMEST / (images.mean((1, 2, 3), True) + 0.01)).clamp(min=1) ** uniform(0.4, 1)
    images = images * exposure * uneven * uniform(0.88, 1.12, channels=3) * uniform(0.7, 1.3)
    luma = images.mean(1, keepdim=True)
    images = (luma + (images - luma) * uniform(0.5, 1.5)).clamp(1e-3, 1) ** uniform(0.75, 1.45)
    images = torch.lerp(images, images * images * (3 - 2 * images), uniform(-0.3, 1))  # contrast
    luma = images.mean(1, keepdim=True)
    surround = functional.interpolate(functional.avg_pool2d(luma, 8), (height, width), mode="bilinear")
    images = images + (luma - surround) * uniform(-0.7, 0.7).clamp(min=0)  # a phone adds local contrast
    images = images * (0.45 / (surround + 0.05)) ** uniform(-0.5, 0.4).clamp(min=0)  # and lifts the shadows
    images = _blurred(images, (0.25 + 1.3 * uniform(0, 1) ** 2.5) * uniform(0.8, 1.25, channels=2))
    images = images + cameras.noise * 0.035 * uniform(0, 1) ** 2
    detail = images - _blurred(images, uniform(0.8, 1.8).expand(-1, 2, 1, 1))
    images = images + detail * uniform(-0.5, 1.5).clamp(min=0)
    return _compressed(images, 0.002 + 0.05 * uniform(0, 1) ** 2).clamp(0, 1)


def _blurred(images: Tensor, sigmas_px: Tensor) -> Tensor:
    """`sigmas_px` is (count, 2, 1, 1): each image's own, across and down."""
    count, channels, height, width = images.shape
    steps = torch.arange(-BLUR_REACH, BLUR_REACH + 1, device=images.device)
    taps = (-0.5 * (steps / sigmas_px[..., 0]) ** 2).softmax(-1).repeat_interleave(channels, 0)
    planes = functional.pad(images.reshape(1, -1, height, width), [BLUR_REACH] * 4, mode="replicate")
    planes = functional.conv2d(planes, taps[:, 0, None, None, :], groups=count * channels)
    return functional.conv2d(planes, taps[:, 1, None, :, None], groups=count * channels).reshape(images.shape)


def _compressed(images: Tensor, coarseness: Tensor) -> Tensor:
    """As JPEG does: colour at half the resolution, and brightness as rounded cosines in blocks."""
    k = torch.arange(JPEG_BLOCK, device=images.device)
    cosines = torch.cos((2 * k + 1) * k[:, None] * torch.pi / (2 * JPEG_BLOCK)) / 2
    cosines[0] /= 2**0.5
    transform = torch.kron(cosines, cosines)[..., None, None]
    quanta = (1 + 0.5 * (k + k[:, None])).reshape(-1, 1, 1) * coarseness
    luma = images.mean(1, keepdim=True)
    chroma = functional.interpolate(functional.avg_pool2d(images - luma, 2), scale_factor=2, mode="bilinear")
    blocks = functional.conv2d(functional.pixel_unshuffle(luma, JPEG_BLOCK), transform)
    rounded = functional.conv2d((blocks / quanta).round() * quanta, transform.transpose(0, 1))
    return torch.add(functional.pixel_shuffle(rounded, JPEG_BLOCK), chroma)
