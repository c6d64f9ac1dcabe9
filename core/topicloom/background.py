"""Calls that cannot be interrupted, run so that the job which waits for them can be."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future, wait
from functools import partial
from importlib import import_module

from topicloom.errors import TopicloomError

_EXTRAS = {"torch": "PyTorch", "gensim": "gensim", "distributed": "Dask"}
# Spawning imports the main module again, which a script may not be written for.
MAY_SPAWN = threading.Event()


def start[Result](call: Callable[[], Result], daemon: bool = False) -> Future[Result]:
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=daemon).start()
    return future


def wait_for[Result](future: Future[Result], meanwhile: Callable[[], None]) -> Result:
    """Call `meanwhile` ten times a second and once at the end. It may raise to stop waiting."""
    while True:
        done = wait([future], 0.1).done
        meanwhile()
        if done:
            return future.result()


def apart[Result](call: Callable[[], Result]) -> Result:
    """A call that holds the interpreter's lock for long, and so would freeze a window."""
    if not MAY_SPAWN.is_set():
        return call()
    with futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(call).result()


def preload(module: str, meanwhile: Callable[[], None]) -> None:
    """Import a heavy module, which can take seconds, or explain which extra it needs."""
    try:
        wait_for(start(partial(import_module, module)), meanwhile)
    except ModuleNotFoundError as error:
        if (extra := str(error.name).partition(".")[0]) not in _EXTRAS:
            raise
        raise TopicloomError(
            f"This needs {_EXTRAS[extra]}, which is not installed. “Set-up options” in "
            "docs/development.md says how to add it."
        ) from error
