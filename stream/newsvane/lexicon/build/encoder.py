"""A multilingual sentence encoder, used only while building. Needs the `teacher` extra."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The last three layers were tuned to ignore wording, and wording is what subjectivity lies in.
_LAYERS = 9
_MAX_TOKENS = 96
_TOKENS_PER_BATCH = 1500

Vectors = NDArray[np.float32]


class Encoder:
    """With a cache file, no text is encoded twice."""

    def __init__(self, cache: Path | None = None) -> None:
        self._cache = cache
        self._known: dict[str, NDArray[np.float16]] = {}
        if cache and cache.exists():
            with np.load(cache) as stored:
                texts = stored["texts"].tobytes().decode().split("\n")
                self._known = dict(zip(texts, stored["vectors"], strict=True))

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """(text, dimension), for texts of one line."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._encode(new)
            if self._cache:
                joined = np.frombuffer("\n".join(self._known).encode(), np.uint8)
                with self._cache.open("wb") as file:
                    np.savez(file, texts=joined, vectors=np.array(list(self._known.values())))
        return np.array([self._known[text] for text in texts], np.float32)

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModel, AutoTokenizer

        model = AutoModel.from_pretrained(MODEL).eval()
        model.encoder.layer = model.encoder.layer[:_LAYERS]
        with warnings.catch_warnings(action="ignore"):
            model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}, dtype=torch.qint8)
        return AutoTokenizer.from_pretrained(MODEL), model

    def _encode(self, texts: list[str]) -> None:
        """In batches of one length, which need no padding."""
        import torch

        tokenizer, model = self._model
        tokens = tokenizer(texts, truncation=True, max_length=_MAX_TOKENS)["input_ids"]
        sizes = np.array([len(row) for row in tokens])
        for size in np.unique(sizes):
            alike = np.flatnonzero(sizes == size)
            for batch in np.array_split(alike, 1 + len(alike) * size // _TOKENS_PER_BATCH):
                with torch.inference_mode():
                    states = model(torch.tensor([tokens[n] for n in batch])).last_hidden_state
                vectors = states.mean(1).numpy().astype(np.float16)
                self._known.update(zip((texts[n] for n in batch), vectors, strict=True))
