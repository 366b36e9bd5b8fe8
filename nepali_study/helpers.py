"""Helper processes that do not outlive the study."""

import os
import threading
import time
from contextlib import suppress

import psutil


def end_with(parent: int) -> None:
    """End this helper process with its parent. Left behind, it would hang or write into the next run."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
