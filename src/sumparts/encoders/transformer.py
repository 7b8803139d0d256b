"""A Hugging Face encoder, and the hidden states of a phrase's parts. Only this file uses torch."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from sumparts.arrays import Floats
from sumparts.encoders.uses import Use
from sumparts.errors import DataError, import_extra

_MOST_TOKENS = 192
_BATCH_ON_CPU, _BATCH_ON_GPU = 32, 512
_FINGERPRINT_ROWS = 1000


class Transformer:
    def __init__(self, name: str, device: str | None = None) -> None:
        """`name` is a model on the Hugging Face hub, or a folder. Its own code is never run."""
        self._torch = torch = import_extra("torch", "neural", "--encoder")
        transformers = import_extra("transformers", "neural", "--encoder")
        if name.startswith((".", "/", "~")) and not Path(name).is_dir():
            raise DataError(f"--encoder {name}: no such folder; check the path")
        try:
            with _quiet():
                self._tokeniser = transformers.AutoTokenizer.from_pretrained(
                    name, trust_remote_code=False
                )
                model = transformers.AutoModel.from_pretrained(
                    name, trust_remote_code=False, dtype=torch.float32
                )
        except Exception as error:  # Each file format and the hub have errors of their own.
            cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
            raise DataError(
                f"--encoder {name}: cannot load it ({cause}); give the name of a text encoder on "
                "the Hugging Face hub, or its folder"
            ) from error
        if not self._tokeniser.is_fast:
            raise DataError(f"--encoder {name}: its tokeniser gives no offsets; choose another")
        if self._tokeniser.pad_token is None:
            self._tokeniser.pad_token = self._tokeniser.eos_token
        self._tokeniser.padding_side = "right"
        self.mask: str | None = self._tokeniser.mask_token
        self.layers: int = model.config.num_hidden_layers
        words = model.get_input_embeddings().weight.detach()[:_FINGERPRINT_ROWS]
        self.fingerprint = hashlib.sha256(words.numpy().tobytes()).hexdigest()[:16]
        """The same for these weights under any name, and different once they are fine-tuned."""
        found = torch.accelerator.current_accelerator(check_available=True)
        self.device = torch.device(device or found or "cpu")
        encoder = model.get_encoder() if model.config.is_encoder_decoder else model
        self._model = encoder.eval().to(self.device)

    def drop_layers_after(self, layer: int) -> None:
        """Skip the layers that are not read. It speeds up the BERT family, and harms no other."""
        stack = getattr(self._model, "encoder", None)
        if stack is not None and hasattr(stack, "layer"):
            stack.layer = stack.layer[:layer]

    def states(self, uses: Sequence[Use], layer: int) -> Floats:
        """For each use, the mean state of its modifier, of its head and of the words around
        them: an array of shape (uses, 3, dimensions), with NaN where there are no such words."""
        size = _BATCH_ON_CPU if self.device.type == "cpu" else _BATCH_ON_GPU
        # Texts of like length share a batch, and need little padding.
        order = np.argsort([len(use.text) for use in uses], kind="stable")
        states = np.empty((len(uses), 3, self._model.config.hidden_size), np.float32)
        for start in range(0, len(uses), size):
            rows = order[start : start + size]
            states[rows] = self._encode([uses[row] for row in rows], layer)
        return states

    def _encode(self, uses: list[Use], layer: int) -> Floats:
        torch = self._torch
        inputs = self._tokeniser(
            [use.text for use in uses], padding=True, truncation=True, max_length=_MOST_TOKENS,
            return_offsets_mapping=True, return_token_type_ids=False, return_tensors="np",
        )  # fmt: skip
        shares = torch.from_numpy(_token_shares(uses, inputs.pop("offset_mapping")))
        with torch.inference_mode():
            tensors = {name: torch.from_numpy(ids).to(self.device) for name, ids in inputs.items()}
            hidden = self._model(**tensors, output_hidden_states=True).hidden_states[layer]
            pooled: Floats = (shares.to(self.device) @ hidden).cpu().numpy()
        return pooled


def _token_shares(uses: list[Use], offsets: np.ndarray) -> Floats:
    """The weight of each token in each of the three means."""
    members = np.zeros((len(uses), 3, offsets.shape[1]), np.float32)
    for use, (starts, ends), member in zip(uses, offsets.transpose(0, 2, 1), members, strict=True):
        for part, spans in enumerate([use.modifiers, [use.head]]):
            for start, end in spans:
                member[part, (ends > start) & (starts < end)] = 1
        first, last = min(use.head, *use.modifiers)[0], max(use.head, *use.modifiers)[1]
        member[2, (ends > starts) & ((ends <= first) | (starts >= last))] = 1
    counts = members.sum(axis=2, keepdims=True)
    shares: Floats = members / np.where(counts, counts, np.nan)
    return shares


@contextmanager
def _quiet() -> Iterator[None]:
    """Loading reports a language model's unused output layer, which is no fault here."""
    logging = import_extra("transformers.utils.logging", "neural", "--encoder")
    level, bars = logging.get_verbosity(), logging.set_tqdm_hook(_hidden_bar)
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        logging.set_tqdm_hook(bars)


def _hidden_bar(factory: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    return factory(*args, **kwargs | {"disable": True})
