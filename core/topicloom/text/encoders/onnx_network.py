"""A transformer and its pooling, on ONNX Runtime."""

import os

import numpy as np

from topicloom.arrays import Floats
from topicloom.text.encoders.folder import ModelFolder
from topicloom.text.encoders.network import Piece, even_spans


class OnnxNetwork:
    batch_tokens = 384  # Larger batches fall out of the processor's cache.
    pads = False

    def __init__(self, folder: ModelFolder, weights: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.workers = min(os.cpu_count() or 1, 16)
        slowness = folder.cost() * (1 if "quantized" in weights else 3)
        self.chunk_characters = int(24_000 / slowness)
        self._pooling, self._lower_case = folder.pooling(), folder.lower_case()

        self._tokenizer = Tokenizer.from_file(str(folder.path / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        probe = self._tokenizer.encode("a")
        own = np.flatnonzero(np.equal(probe.special_tokens_mask, 0))
        self._opening, self._closing = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self._room = folder.max_tokens() - len(self._opening) - len(self._closing)

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A whole run on each core is quicker than all cores on each run, and always rounds alike.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            str(folder.path / weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        self.vectors(self.pieces([0], ["a"]))  # A graph of another kind fails here, not midway.

    def pieces(self, owners: list[int], texts: list[str]) -> list[Piece]:
        if self._lower_case:
            texts = [text.lower() for text in texts]
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        pieces = []
        for owner, encoding in zip(owners, encodings, strict=True):
            ids = encoding.ids
            for start, end in even_spans(len(ids), self._room):
                content = self._opening + ids[start:end] + self._closing
                pieces.append(Piece(owner, end - start, content))
        return pieces

    def vectors(self, batch: list[Piece]) -> Floats:
        ids = np.array([piece.content for piece in batch], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states: Floats
        (states,) = self._session.run([self._output], {name: known[name] for name in self._inputs})
        if states.ndim == 2:  # Exported with its pooling.
            return states
        if self._pooling == "cls":
            return states[:, 0]
        pooled: Floats = states.max(axis=1) if self._pooling == "max" else states.mean(axis=1)
        return pooled
