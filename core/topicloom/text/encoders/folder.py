"""What the files of a sentence-transformers model say about it."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

_ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_POOLINGS = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",  # The same direction, which is all that is kept.
    "cls": "cls",
    "cls_token": "cls",
    "max": "max",
    "max_tokens": "max",
}
# modules.json names classes to import, and it may come from a stranger.
_SAFE_MODULES = {
    "Transformer", "Pooling", "Normalize", "Dense", "Dropout", "LayerNorm", "StaticEmbedding",
    "WeightedLayerPooling",
}  # fmt: skip
_SETTINGS_FILES = (
    "tokenizer.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"
)  # fmt: skip


def onnx_among(files: Collection[str]) -> str | None:
    """The quickest ONNX file that holds all its weights, if there is a tokenizer to go with it."""
    whole = (name for name in _ONNX_FILES if name in files and f"{name}_data" not in files)
    return next(whole, None) if "tokenizer.json" in files else None


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def files(self) -> set[str]:
        found = (*self.path.glob("*"), *self.path.glob("*/*"))
        return {file.relative_to(self.path).as_posix() for file in found if file.is_file()}

    def safetensors(self) -> list[str]:
        return sorted(name for name in self.files() if name.endswith(".safetensors"))

    def onnx_file(self) -> str | None:
        return onnx_among(self.files()) if self.pooling() else None

    def pooling(self) -> str | None:
        """The model's pooling, or None if it does more than one simple pooling."""
        modules = self._read("modules.json")
        if not modules:
            return "mean"
        steps = [kind for kind in map(_kind, modules) if kind != "Normalize"]
        prompt = self._read("config_sentence_transformers.json").get("default_prompt_name")
        if steps != ["Transformer", "Pooling"] or modules[0]["path"] or prompt:
            return None
        settings = json.loads((self.path / modules[1]["path"] / "config.json").read_bytes())
        modes = settings.get("pooling_mode") or [
            key.removeprefix("pooling_mode_")
            for key, on in settings.items()
            if key.startswith("pooling_mode_") and on
        ]
        return _POOLINGS.get(modes if isinstance(modes, str) else "+".join(modes))

    def max_tokens(self) -> int:
        if declared := self._read("sentence_bert_config.json").get("max_seq_length"):
            return int(declared)
        # A bare export has lost the length that it was trained for, and few were trained for more.
        return int(
            min(
                self._read("tokenizer_config.json").get("model_max_length", 512),
                self._read("config.json").get("max_position_embeddings", 512),
                8192 if self._read("modules.json") else 256,
            )
        )

    def lower_case(self) -> bool:
        return bool(self._read("sentence_bert_config.json").get("do_lower_case"))

    def cost(self) -> float:
        """The work per token, where six layers of width 384 (MiniLM-L6) are 1."""
        config = self._read("config.json")
        layers, width = config.get("num_hidden_layers", 12), config.get("hidden_size", 768)
        return max(1.0, float(layers / 6 * (width / 384) ** 2))

    def require_safe_for_torch(self) -> None:
        for module in self._read("modules.json"):
            if _kind(module) not in _SAFE_MODULES:
                raise ValueError(f"they ask for “{module['type']}”, which Topicloom does not run")
        files = self.files()
        pickled = (Path(name) for name in files if name.endswith("pytorch_model.bin"))
        if not self.safetensors() or any(
            name.with_name("model.safetensors").as_posix() not in files for name in pickled
        ):
            raise ValueError("the weights must be ONNX or safetensors files")

    def fingerprint(self, weights: list[str]) -> str:
        """Depends on content alone, so that a copy on another computer has the same one."""
        digest = hashlib.sha256()
        for name in [*weights, *sorted(self.files().intersection(_SETTINGS_FILES))]:
            with (self.path / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return f"{Path(weights[-1]).name}:{digest.hexdigest()[:20]}"

    def _read(self, name: str) -> Any:
        file = self.path / name
        return json.loads(file.read_bytes()) if file.is_file() else {}


def _kind(module: dict[str, str]) -> str | None:
    path = module["type"].split(".")
    return path[-1] if path[0] == "sentence_transformers" else None
