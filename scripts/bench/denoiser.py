"""Open Image Denoise for the peers: the library that hoarfrost uses, with one filter kept from frame to frame."""

import ctypes
import ctypes.util
import functools
from ctypes import c_bool, c_size_t, c_void_p

import numpy as np

from bench.system import ROOT
from modelling.mesh import Array

CPU_DEVICE = 1
THREE_FLOATS = 3


@functools.cache
def library() -> ctypes.CDLL | None:
    ours = ROOT / ".deps/oidn/lib/libOpenImageDenoise.so"
    file = str(ours) if ours.exists() else ctypes.util.find_library("OpenImageDenoise")
    return ctypes.CDLL(file) if file else None


class Denoiser:
    def __init__(self, width: int, height: int) -> None:
        oidn = library()
        assert oidn
        self.oidn = oidn
        oidn.oidnNewDevice.restype = oidn.oidnNewFilter.restype = c_void_p
        self.device = c_void_p(oidn.oidnNewDevice(CPU_DEVICE))
        oidn.oidnSetDeviceBool(self.device, b"setAffinity", c_bool(False))
        oidn.oidnCommitDevice(self.device)
        self.filter = c_void_p(oidn.oidnNewFilter(self.device, b"RT"))
        self.images = np.zeros((4, height, width, 3), np.float32)
        layout = [c_size_t(size) for size in (width, height, 0, 0, 0)]
        for name, image in zip((b"color", b"albedo", b"normal", b"output"), self.images, strict=True):
            oidn.oidnSetSharedFilterImage(self.filter, name, c_void_p(image.ctypes.data), THREE_FLOATS, *layout)
        oidn.oidnSetFilterBool(self.filter, b"hdr", c_bool(True))
        oidn.oidnCommitFilter(self.filter)

    def __call__(self, color: Array, albedo: Array, normal: Array) -> Array:
        self.images[:3] = color, np.clip(albedo, 0, 1), normal
        self.oidn.oidnExecuteFilter(self.filter)
        message = ctypes.c_char_p()
        if self.oidn.oidnGetDeviceError(self.device, ctypes.byref(message)):
            raise RuntimeError(f"Open Image Denoise: {message.value!r}")
        return np.array(self.images[3])
