"""Independent tasks, on this computer's cores or on a Dask cluster."""

import os
import pickle
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

from topicloom.background import preload, start, wait_for
from topicloom.errors import TopicloomError
from topicloom.jobs import Job
from topicloom.version import __version__

type Submit = Callable[[Any], Future[Any]]

_CONNECT_SECONDS = 10


def each[Shared, Task, Result](
    call: Callable[[Shared, Task, Job], Result],
    shared: Shared,
    tasks: Sequence[Task],
    stage: str,
    job: Job,
) -> Iterator[tuple[int, Result]]:
    """Each task's place and result, as they finish. A result may depend only on the arguments."""
    if not tasks:
        return
    with (_remote if job.scheduler else _local)(call, shared, job) as submit:
        places = {submit(task): at for at, task in enumerate(tasks)}
        while places:
            job.progress(stage, 1 - len(places) / len(tasks))
            for future in sorted(wait(places, 0.1, FIRST_COMPLETED).done, key=places.__getitem__):
                yield places.pop(future), future.result()


@contextmanager
def _local(call: Callable[..., Any], shared: Any, _: Job) -> Iterator[Submit]:
    own = Job()
    pool: Executor = ThreadPoolExecutor(os.process_cpu_count())
    try:
        yield lambda task: pool.submit(call, shared, task, own)
    finally:
        own.cancel()
        pool.shutdown(cancel_futures=True)


def _on_worker(call: Callable[..., Any], version: str, shared: tuple[Any], task: Any) -> Any:
    if version != __version__:
        raise TopicloomError(f"A worker has Topicloom {__version__}. Install {version} on it.")
    return call(shared[0], task, Job())


def _unpacked(packed: bytes) -> tuple[Any]:
    return (pickle.loads(packed),)


@contextmanager
def _remote(call: Callable[..., Any], shared: Any, job: Job) -> Iterator[Submit]:
    job.progress("Connecting to the cluster")
    preload("distributed", job.check)
    from distributed import Client

    connect = partial(Client, job.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    try:
        client = wait_for(start(connect, daemon=True), job.check)
    except (OSError, ValueError) as error:
        raise TopicloomError(
            f"No Dask scheduler answers at {job.scheduler}. Check the address, or leave it out."
        ) from error
    with client, warnings.catch_warnings(action="ignore", category=UserWarning):
        while not client.nthreads():
            job.progress("Waiting for a worker to join the cluster")
            time.sleep(0.2)
        # As a task, and not scattered, so that the scheduler can make it again if a worker dies.
        held = client.submit(_unpacked, pickle.dumps(shared), pure=False)
        pool = client.get_executor(pure=False)
        try:
            yield lambda task: pool.submit(_on_worker, call, __version__, held, task)
        finally:
            pool.shutdown(wait=False)
