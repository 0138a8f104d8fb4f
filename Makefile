PYTHON ?= python3
VENV   ?= .venv
PY     := $(abspath $(VENV))/bin/python

# Property tests draw the same cases on every run. Set another seed to look further.
export RAPID_SEED ?= 1

GO_TEST := go test $(TESTFLAGS)

.PHONY: test test-go test-python test-g3n test-race test-cpus lint cross generate bench examples soak fuzz dist python

test: test-go test-python

test-go:
	$(GO_TEST) ./...

test-python: python
	cd python && $(PY) -m pytest -q -rs

# Needs the packages listed in docs/g3n.md.
test-g3n:
	$(GO_TEST) -tags g3n ./world3d/g3nrender ./internal/g3ntest

test-race:
	$(GO_TEST) -race -short ./protocol/... ./server/... ./viewer/... ./envs ./world3d/raycast ./internal/experiment

# The golden hashes again, without vector kernels and on another architecture. Needs qemu-user.
test-cpus:
	$(GO_TEST) -tags purego -run Golden ./envs ./world3d ./server
	GOARCH=arm64 $(GO_TEST) -exec qemu-aarch64 -run Golden ./envs ./world3d ./server

lint: python
	golangci-lint run
	$(PY) -m ruff check
	$(PY) -m ruff format --check
	cd python && $(PY) -m mypy src

# Linux without cgo is built by the Python package.
cross:
	for os in darwin windows; do CGO_ENABLED=0 GOOS=$$os go build ./cmd/... || exit; done

generate:
	go generate ./...

# ARGS goes to the benchmark program, as in: make bench ARGS="--only targets"
bench: python
	$(PY) -m pip install -q -r bench/requirements.txt
	go build -o bin/ ./cmd/... ./bench
	go build -tags purego -o bin/bench-purego ./bench
	-go build -tags g3n -o bin/bench-g3n ./bench
	bin/bench --python $(PY) $(ARGS)

# Needs Node.
examples: python
	$(PY) -m pip install -q "./python[sb3]" -r examples/requirements.txt
	$(PY) -m pytest -q examples/tests

soak:
	go test -tags soak -run Soak -v -timeout 30m ./server

# Without -fuzzminimizetime, a short run spends most of its time shrinking harmless inputs.
FUZZ := go test -run '^$$' -fuzztime 30s -fuzzminimizetime 1x
fuzz:
	$(FUZZ) -fuzz FuzzRequest ./server
	$(FUZZ) -fuzz FuzzSnapshot ./server
	$(FUZZ) -fuzz FuzzRecording ./server/recording
	$(FUZZ) -fuzz FuzzSetState ./world3d
	$(FUZZ) -fuzz FuzzParse ./world3d/level
	$(FUZZ) -fuzz FuzzParse ./internal/policyfile

# Needs GoReleaser.
dist: python
	PYTHON=$(PY) release/build.sh

# The package carries a server, so it is installed afresh each time.
python: $(PY)
	$(PY) -m pip install -q --disable-pip-version-check "./python[test]"

$(PY):
	$(PYTHON) -m venv $(VENV)
