"""Choosing the device and precision, and making the CPU's allocator keep its memory."""

import ctypes
import gc
import platform
import shutil
from datetime import timedelta
from importlib.util import find_spec

import psutil
import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState

from nepali_study.errors import StudyError
from nepali_study.params import Run
from nepali_study.training import kernels


def choose(device: str) -> str:
    usable = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if device == "auto":
        return next(name for name, found in usable.items() if found)
    if not usable[device]:
        raise StudyError(f"run.device is {device}, and torch finds no such device here.")
    return device


def precision(device: str) -> str:
    """Half precision only where the device has it: emulated, it is a hundred times slower."""
    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device == "cpu" and kernels.NATIVE_BFLOAT16 else "no"


def compiles(run: Run) -> bool:
    if run.compile is not None:
        return run.compile
    if choose(run.device) != "cuda":
        return False
    return bool(find_spec("triton") and shutil.which("cc")) and torch.cuda.get_device_capability() >= (8, 0)


def keep_memory() -> None:
    """Stop glibc from returning each step's tensors to the system, only to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL(None)
        libc.mallopt(mmap_threshold, 1 << 29)
        libc.mallopt(trim_threshold, 1 << 30)


class Memory:
    """Gives back what `keep_memory` holds unused, before the leftovers of every shape and model add up."""

    def __init__(self) -> None:
        gc.collect()  # the last job's model
        self._release()

    def _release(self) -> None:
        self.limit: float | None = None
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)

    def check(self) -> None:
        """After each step. The first one after a release shows what a step needs."""
        used = psutil.Process().memory_info().rss
        if self.limit is None:
            self.limit = max(1.4 * used, used + 1e9)
        elif used > self.limit:
            self._release()


def accelerator(run: Run) -> Accelerator:
    keep_memory()
    device = choose(run.device)
    AcceleratorState._reset_state(reset_partial_state=True)  # a kernel may be asked for another device
    patience = InitProcessGroupKwargs(timeout=timedelta(hours=2))  # the others wait while one evaluates
    mixed = "no" if run.precision == "float32" else precision(device)
    return Accelerator(cpu=device == "cpu", mixed_precision=mixed, kwargs_handlers=[patience])


def describe(machine: Accelerator) -> dict[str, str | int]:
    name = torch.cuda.get_device_name() if machine.device.type == "cuda" else machine.device.type
    precisions = {"no": "float32", "bf16": "bfloat16", "fp16": "float16"}
    return {
        "device": name,
        "precision": precisions[machine.mixed_precision],
        "threads": torch.get_num_threads(),
        "processes": machine.num_processes,
    }
