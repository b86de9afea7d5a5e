"""Runs one target under atheris: python -m tests.fuzz pgn|epd|fen|uci FOLDER [libFuzzer flags]

The folder keeps the corpus, so a later run goes on from it, and any input that fails.
"""

import importlib
import logging
import sys
from pathlib import Path

import atheris

name, folder, *flags = sys.argv[1:]
with atheris.instrument_imports(include=["engine", "zermelo"]):
    target = importlib.import_module("tests.fuzz.targets").TARGETS[name]
logging.disable()

corpus = Path(folder, name)
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(target.seeds):
    (corpus / f"seed-{number}").write_bytes(seed)
# Coverage cannot see into a regular expression or the compiled core, so the fuzzer is told their words.
words = corpus.with_suffix(".dict")
words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in target.words))
defaults = [f"-dict={words}", f"-artifact_prefix={corpus}-", "-max_len=1000", "-timeout=20", "-print_final_stats=1"]
atheris.Setup([sys.argv[0], str(corpus), *defaults, *flags], target.check)
atheris.Fuzz()
