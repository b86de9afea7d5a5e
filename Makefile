# For OpenBench, which runs `make -j EXE=NAME [CC=COMPILER] [EVALFILE=NETWORK]`, keeps that one file and deletes the rest.
# The file holds Zermelo and its libraries, and unpacks them under ~/.shiv when it first runs.

EXE ?= zermelo-engine
PYTHON ?= python3
EVALFILE ?= engine/eval/nnue/default.nnue
STAGE := build/single-file

.PHONY: all
all:
	rm -rf $(STAGE)
	$(PYTHON) -m venv $(STAGE)/tools
	$(STAGE)/tools/bin/python -m pip install --quiet "shiv>=1,<2"
	$(STAGE)/tools/bin/python -m pip install --quiet --no-compile --target $(STAGE)/packages .
	cp "$(EVALFILE)" $(STAGE)/packages/engine/eval/nnue/default.nnue
	$(STAGE)/tools/bin/shiv --site-packages $(STAGE)/packages --entry-point engine.__main__:main --extend-pythonpath \
		--python "$$($(PYTHON) -c 'import os, sys; print(os.path.realpath(sys.executable))')" --output-file "$(EXE)"
