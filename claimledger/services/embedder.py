"""The sentence-embedding model for dense search, which is optional.

Nothing else in claimledger needs a model or the network.
"""

import json
import os
from collections.abc import Sequence
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, Self

from claimledger.errors import InputError, NotFoundError

_NAME = "all-MiniLM-L6-v2"
_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 256
_EXTRA = "the dense route needs onnxruntime; install claimledger's `dense` extra"


class Embedder:
    """A mean-pooled sentence model, from a folder with `model.onnx` and `tokenizer.json`.

    `identity` is a hash of those files. Vectors are compared only with others of one identity.
    `threads` is for onnxruntime, to which 0 means one a core.
    """

    def __init__(self, folder: str | os.PathLike[str], *, threads: int = 0) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError:
            raise InputError(_EXTRA) from None
        place = Path(folder).expanduser()
        weights = next((place / name for name in _WEIGHTS if (place / name).is_file()), None)
        if weights is None or not (place / _TOKENIZER).is_file():
            raise NotFoundError(f"{place} has no model.onnx and {_TOKENIZER}; check the path")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        try:
            self.identity = sha256(_hash(weights) + _hash(place / _TOKENIZER)).hexdigest()
            self._tokenizer = _tokenizer(Tokenizer, place / _TOKENIZER)
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # neither library has a narrower class for a bad file
            cause = str(error).partition("\n")[0]
            raise InputError(f"{place} is not a usable model ({cause}); get it again") from error
        self.name = place.resolve().name

    @classmethod
    def fetch(cls, name: str = _NAME, *, download: bool = True, threads: int = 0) -> Self:
        """The model from the Hugging Face cache. If it is not there, `download` it (90 MB)."""
        if name != _NAME:
            raise NotFoundError(f"{name} is no folder or known model; use a folder or {_NAME}")
        try:
            from huggingface_hub import hf_hub_download, try_to_load_from_cache
        except ImportError:
            raise InputError(_EXTRA) from None
        for file in (_WEIGHTS[0], _TOKENIZER):
            path = try_to_load_from_cache(_REPOSITORY, file)
            if not isinstance(path, str) and not download:
                raise NotFoundError(f"{name} is not on this machine; `embed --download` fetches it")
            try:
                path = path if isinstance(path, str) else hf_hub_download(_REPOSITORY, file)
            except Exception as error:  # its HTTP client's errors come through as they are
                message = f"{name} could not be fetched ({type(error).__name__}); check the network"
                raise NotFoundError(message) from error
        embedder = cls(Path(str(path)).parent, threads=threads)
        embedder.name = name
        return embedder

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """For each text, a vector of signed bytes whose largest is 127."""
        return list(map(self._embedded, texts))

    def _embedded(self, text: str) -> bytes:
        import numpy as np

        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        inputs = {each.name: known[each.name] for each in self._session.get_inputs()}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        packed: bytes = np.rint(mean * (127 / np.abs(mean).max())).astype(np.int8).tobytes()
        return packed


def _tokenizer(kind: Any, path: Path) -> Any:
    """Load a tokenizer that truncates and does not pad.

    The settings go in through the file's own format, which outlasts the library's API.
    """
    cut = {
        "max_length": _MOST_TOKENS,
        "strategy": "LongestFirst",
        "direction": "Right",
        "stride": 0,
    }
    settings = json.loads(path.read_bytes()) | {"padding": None, "truncation": cut}
    tokenizer = kind.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # from 1.0 on


def _hash(path: Path) -> bytes:
    with path.open("rb") as file:
        return file_digest(file, "sha256").digest()
