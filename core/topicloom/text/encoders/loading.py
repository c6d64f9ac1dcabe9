"""From the name of an encoder to one that is ready to use."""

import os
from functools import partial
from pathlib import Path

from topicloom.background import preload, start, wait_for
from topicloom.jobs import Job
from topicloom.text.encoders.catalogue import ENCODERS, EncoderUnavailable
from topicloom.text.encoders.encoder import Encoder
from topicloom.text.encoders.folder import ModelFolder
from topicloom.text.encoders.hub import fetch
from topicloom.text.encoders.onnx_network import OnnxNetwork
from topicloom.text.encoders.torch_network import TorchNetwork, has_cuda

# Each library reads these when it is first imported.
_ENVIRONMENT = {
    "ORT_DISABLE_TELEMETRY": "1",  # ONNX Runtime reports to its makers from native code.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "TOKENIZERS_PARALLELISM": "false",  # Every core has a worker already.
    "OMP_WAIT_POLICY": "passive",  # Spinning makes PyTorch 7x slower beside one busy program.
}


def set_environment() -> None:
    for variable, value in _ENVIRONMENT.items():
        os.environ.setdefault(variable, value)


def preload_with_torch(module: str, job: Job) -> None:
    job.progress("Loading PyTorch")
    set_environment()
    preload(module, job.check)


def load(name: str, job: Job) -> Encoder:
    """Open a catalogue key, a folder, or a model on Hugging Face, which is downloaded once."""
    set_environment()
    job.progress("Loading the encoder")
    # The English model is about as quick on a processor as PyTorch is to start.
    prefer_torch = name != "english" and wait_for(start(has_cuda), job.check)
    if name in ENCODERS:
        path = fetch(ENCODERS[name].repository, prefer_torch, job)
    elif name and os.path.isdir(os.path.expanduser(name)):  # noqa: PTH111, PTH112 (never raises)
        path = Path(name).expanduser()
    else:
        path = fetch(name, prefer_torch, job)
    job.progress("Loading the encoder")
    return wait_for(start(partial(_open, name, path, prefer_torch)), job.check)


def _open(name: str, path: Path, prefer_torch: bool) -> Encoder:
    try:
        folder = ModelFolder(path)
        onnx_file = folder.onnx_file()
        if onnx_file and not (prefer_torch and folder.safetensors()):
            return Encoder(folder.fingerprint([onnx_file]), OnnxNetwork(folder, onnx_file))
        folder.require_safe_for_torch()
        return Encoder(folder.fingerprint(folder.safetensors()), TorchNetwork(folder))
    except ImportError as error:
        cure = "Install Topicloom's “torch” extra (see docs/development.md)"
        raise EncoderUnavailable(name, f"it needs {error.name}, which is missing", cure) from error
    except Exception as error:  # The tokenizers and ONNX libraries raise plain Exception.
        raise EncoderUnavailable(
            name, f"the files in {path} cannot be used ({error})", "Delete or replace them"
        ) from error
