"""Finding a model in Hugging Face's cache on this computer, or else downloading it there."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from topicloom.background import start, wait_for
from topicloom.jobs import Cancelled, Job
from topicloom.text.encoders.catalogue import ENCODERS, EncoderUnavailable
from topicloom.text.encoders.folder import ModelFolder, onnx_among

_STAGE = "Downloading the encoder"
_REPOSITORY = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
# Settings and vocabularies of the model and of its numbered modules. Never code, never pickles.
_SETTINGS = re.compile(r"(\d+_\w+/)?[\w.-]+\.(json|txt|model)")
_SAFETENSORS = re.compile(r"(\d+_\w+/)?model[\w-]*\.safetensors")
# Written last, it marks a download as whole, and keeps that version when other programs update.
_OUR_REF = "topicloom"
_MOST_TRIES = 3


def fetch(name: str, prefer_torch: bool, job: Job) -> Path:
    repository = name if "/" in name else f"sentence-transformers/{name}"
    if not _REPOSITORY.fullmatch(repository):
        raise EncoderUnavailable(name, "it is neither a folder nor a model's name", "Correct it")
    return _on_disk(repository) or _Download(repository, prefer_torch, job).run()


def _cache_of(repository: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, "models--" + repository.replace("/", "--"))


def _on_disk(repository: str) -> Path | None:
    cache = _cache_of(repository)
    for ref in (_OUR_REF, "main"):
        with suppress(OSError, ValueError):
            folder = ModelFolder(cache / "snapshots" / (cache / "refs" / ref).read_text().strip())
            needed = {"config.json", "tokenizer.json", "tokenizer_config.json"}
            if repository != ENCODERS["english"].repository:
                needed |= {"modules.json", "sentence_bert_config.json", "1_Pooling/config.json"}
            # Another program may have taken only part of the model.
            whole = ref == _OUR_REF or needed <= folder.files()
            if whole and (folder.onnx_file() or folder.safetensors()):
                return folder.path
    return None


class _Download:
    def __init__(self, repository: str, prefer_torch: bool, job: Job) -> None:
        self._repository, self._prefer_torch, self._job = repository, prefer_torch, job
        self._commit = ""
        self._sizes: dict[str, int] = {}
        self._received = self._fetched = self._expected = 0
        self._abandoned = False

    def run(self) -> Path:
        try:
            # A daemon, so that a stalled connection cannot keep the program from ending.
            return wait_for(start(self._model, daemon=True), self._report)
        finally:
            self._abandoned = True

    def _report(self) -> None:
        fraction = min(1.0, self._received / self._expected) if self._expected else None
        self._job.progress(_STAGE, fraction)

    def _model(self) -> Path:
        from huggingface_hub import HfApi, constants

        constants.HF_HUB_DISABLE_XET = True  # The meter can stop only a plain HTTP transfer.
        constants.DOWNLOAD_CHUNK_SIZE = 256 * 1024  # It moves once a chunk, by default every 10 MB.
        try:
            info = HfApi().model_info(self._repository, files_metadata=True, timeout=8)
            self._commit = str(info.sha)
            self._sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
            self._files([name for name in self._sizes if _SETTINGS.fullmatch(name)])
            cache = _cache_of(self._repository)
            folder = ModelFolder(cache / "snapshots" / self._commit)
            self._weights(folder)
            (cache / "refs").mkdir(exist_ok=True)
            (cache / "refs" / _OUR_REF).write_text(self._commit)
        except Cancelled, EncoderUnavailable:
            raise
        except Exception as error:
            raise EncoderUnavailable(self._repository, *_cause_and_cure(error)) from error
        return folder.path

    def _weights(self, folder: ModelFolder) -> None:
        from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

        safetensors = [name for name in self._sizes if _SAFETENSORS.fullmatch(name)]
        onnx_file = onnx_among(self._sizes) if folder.pooling() else None
        if onnx_file and not (self._prefer_torch and safetensors):
            try:
                return self._files([onnx_file], measured=True)
            except HfHubHTTPError, LocalEntryNotFoundError:
                # Some mirrors list every format and serve only one.
                if not safetensors:
                    raise
        if not safetensors:
            cause = "it has no ONNX or safetensors weights that Topicloom can use"
            raise EncoderUnavailable(self._repository, cause, "Name another model")
        return self._files(safetensors, measured=True)

    def _files(self, names: list[str], measured: bool = False) -> None:
        from huggingface_hub import hf_hub_download

        self._received = self._fetched = 0
        self._expected = sum(self._sizes[name] for name in names) if measured else 0
        meter: Any = partial(_Meter, self)
        for name in names:
            self.count(0)
            hf_hub_download(self._repository, name, revision=self._commit, tqdm_class=meter)

    def count(self, received: int) -> None:
        if self._abandoned:
            raise Cancelled
        self._received += received
        self._fetched += max(received, 0)
        # Where a server cannot resume, the library would start again for ever.
        if self._fetched > _MOST_TRIES * self._expected > 0:
            raise ConnectionError("the connection keeps breaking")


class _Meter:
    """Stands in for the progress bar, which is the only way into a running download."""

    def __init__(self, download: _Download, **_: object) -> None:
        self.update = download.count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def _cause_and_cure(error: Exception) -> tuple[str, str]:
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    if isinstance(error, OfflineModeIsEnabled):
        return "it is not on this computer, and HF_HUB_OFFLINE is set", "Unset that and connect"
    if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return "Hugging Face has no such model, or refuses access to it", "Check the name"
    if isinstance(error, OSError) and error.errno:
        return f"it cannot be saved ({error})", "Free some space or set HF_HOME to another folder"
    return f"the download failed ({error})", "Connect to the internet and try again"
