"""Any other model, on sentence-transformers."""

import gc
import shutil
import threading
from functools import cache
from importlib.util import find_spec
from typing import Any

from topicloom.arrays import Floats
from topicloom.text.encoders.folder import ModelFolder
from topicloom.text.encoders.network import Piece, even_spans


def has_cuda() -> bool:
    # Asking PyTorch takes seconds, which a computer without the driver is spared.
    if not shutil.which("nvidia-smi") or not find_spec("torch"):
        return False
    import torch

    return bool(torch.cuda.is_available())


@cache
def _libraries() -> tuple[Any, Any]:
    import sentence_transformers
    import torch
    import transformers

    logging: Any = transformers.logging
    logging.disable_progress_bar()
    # They leave so many objects that each full collection would stop every thread for 0.2 s.
    gc.freeze()
    return torch, sentence_transformers


class TorchNetwork:
    workers = 1  # PyTorch has its own threads.
    pads = True

    def __init__(self, folder: ModelFolder) -> None:
        torch, sentence_transformers = _libraries()
        self._model = sentence_transformers.SentenceTransformer(
            str(folder.path),
            local_files_only=True,
            trust_remote_code=False,
            # These override the model's own settings, which could ask for pickles or kernels.
            model_kwargs={"use_safetensors": True, "attn_implementation": None},
        )
        on_processor = self._model.device.type == "cpu"
        self.chunk_characters = int((24_000 if on_processor else 800_000) / folder.cost())
        self.batch_tokens = 1024 if on_processor else 8192
        if on_processor and torch.cpu.get_capabilities().get("amx_bf16"):
            self._model.to(torch.bfloat16)  # Three times as quick, at a cosine of 0.9999.
        # A cancelled job leaves its last batch running, and the tokenizer cannot be shared.
        self._lock = threading.Lock()
        self.vectors(self.pieces([0], ["a"]))

    def pieces(self, owners: list[int], texts: list[str]) -> list[Piece]:
        tokenizer = self._model.tokenizer
        if not getattr(tokenizer, "is_fast", False):
            return self._pieces_by_characters(owners, texts)
        with self._lock:
            prompt = self._model.prompts.get(self._model.default_prompt_name or "") or ""
            room = self._model.max_seq_length - len(tokenizer(prompt)["input_ids"])
            found = tokenizer(
                texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False
            )
        pieces = []
        for owner, text, offsets in zip(owners, texts, found["offset_mapping"], strict=True):
            if len(offsets) <= room:
                pieces.append(Piece(owner, len(offsets), text))
                continue
            # A word that is cut in two may take more tokens than it did whole.
            for start, end in even_spans(len(offsets), max(1, room - 4)):
                content = text[offsets[start][0] : offsets[end - 1][1]]
                pieces.append(Piece(owner, end - start, content))
        return pieces

    def _pieces_by_characters(self, owners: list[int], texts: list[str]) -> list[Piece]:
        limit = int(min(self._model.max_seq_length or 512, 100_000))
        return [
            Piece(owner, end - start, text[start:end])
            for owner, text in zip(owners, texts, strict=True)
            for start, end in even_spans(len(text), limit)
        ]

    def vectors(self, batch: list[Piece]) -> Floats:
        texts = [piece.content for piece in batch]
        with self._lock:
            found = self._model.encode(
                texts, batch_size=len(texts), show_progress_bar=False, convert_to_tensor=True
            )
        vectors: Floats = found.float().cpu().numpy()
        return vectors
