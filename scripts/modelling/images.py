"""Image files as arrays of (row, column, channel), top row first."""

from pathlib import Path

import numpy as np
import OpenImageIO

from modelling.mesh import Array


def read_channels(path: Path) -> dict[str, Array]:
    image = OpenImageIO.ImageBuf(str(path))
    pixels = image.get_pixels(OpenImageIO.FLOAT)
    if image.has_error:
        raise OSError(image.geterror())
    return {name: pixels[..., index] for index, name in enumerate(image.spec().channelnames)}


def read_rgb(path: Path) -> Array:
    channels = read_channels(path)
    return np.stack([channels[name] for name in "RGB"], axis=-1)


def write_image(path: Path, pixels: Array) -> None:
    """Values are stored as they are, with straight alpha."""
    spec = OpenImageIO.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], "uint8")
    spec.attribute("oiio:UnassociatedAlpha", 1)
    if path.suffix == ".jpg":
        spec.attribute("compression", "jpeg:85")
    output = OpenImageIO.ImageOutput.create(str(path))
    if not (output.open(str(path), spec) and output.write_image(pixels.astype(np.float32)) and output.close()):
        raise OSError(output.geterror())
