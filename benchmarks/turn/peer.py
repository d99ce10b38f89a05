"""Mem0, in a process of its own, so that PyTorch shares no heap or environment with claimledger.

Run as a program, this file is that process: it answers each line of JSON with another.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

MODEL, DIMENSIONS = "sentence-transformers/all-MiniLM-L6-v2", 384
# Mem0's remote notices obey the same switch as its telemetry.
_SETTINGS = {"MEM0_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}
_SETTINGS |= {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_SETTINGS |= {"TOKENIZERS_PARALLELISM": "false", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}


class Peer:
    """The side that is Mem0, from this end of the pipe. The other end does the timing."""

    def __init__(self, process, folder):
        self._process = process
        self.run("open", [str(folder)])

    def run(self, call, items):
        print(json.dumps([call, items]), file=self._process.stdin, flush=True)
        if not (reply := self._process.stdout.readline()):
            raise SystemExit("Mem0's process ended; install mem0ai and sentence-transformers")
        return json.loads(reply)

    def close(self):
        self.run("close", [None])


@contextmanager
def started(python, folder):
    """The process, run by this interpreter, with Mem0's own files in `folder`."""
    environment = os.environ | _SETTINGS | {"MEM0_DIR": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, __file__], env=environment, **pipes) as process:
        yield process


class _Mem0:
    def open(self, folder):
        from mem0 import Memory

        vectors = {"path": f"{folder}/qdrant", "embedding_model_dims": DIMENSIONS, "on_disk": True}
        self._memory = Memory.from_config(
            {
                "embedder": {"provider": "huggingface", "config": {"model": MODEL}},
                "vector_store": {"provider": "qdrant", "config": vectors},
                # It must have one, but with `infer=False` it calls none.
                "llm": {"provider": "openai", "config": {"api_key": "unused"}},
                "history_db_path": f"{folder}/history.db",
            }
        )

    def remember(self, turn):
        message = {"role": "user", "content": f"{turn['speaker']}: {turn['text']}"}
        self._memory.add([message], user_id="pair", metadata={"turn": turn["id"]}, infer=False)

    def ask(self, question):
        found = self._memory.search(question, filters={"user_id": "pair"}, top_k=10)
        return [it["metadata"]["turn"] for it in found["results"]]

    def close(self, _):
        self._memory.vector_store.client.close()
        self._memory.close()


def _serve():
    os.environ.update(_SETTINGS)
    # These are extras, for which Mem0 would download more models if it could import them.
    sys.modules.update(spacy=None, fastembed=None)
    replies, sys.stdout, memory = sys.stdout, sys.stderr, _Mem0()
    for call, items in map(json.loads, sys.stdin):
        wall, cpu = time.perf_counter(), time.process_time()
        results = list(map(getattr(memory, call), items))
        spent = time.perf_counter() - wall, time.process_time() - cpu
        print(json.dumps([results, spent]), file=replies, flush=True)


if __name__ == "__main__":
    _serve()
