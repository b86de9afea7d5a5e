#!/usr/bin/env bash
# Installs the last commit as a wheel, as an sdist and from a git URL, each in a new environment outside the checkout,
# and runs each. For Linux.
# Usage: tools/packaging/check_packages.sh FOLDER [wheel] [sdist] [git]. FOLDER is new, and keeps the packages and environments.
set -euo pipefail

PYTHON=${PYTHON:-python3}
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
mkdir "${1:?name a new folder to work in}"
cd "$1"
shift
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Arguments: a log, and a command whose output is wanted only if it fails.
quietly() {
    "${@:2}" >"$1" 2>&1 || fail "${*:2}"$'\n'"$(tail -n 40 "$1")"
}

# Arguments: a label, and two lists of files.
expect_files() {
    local missing
    missing=$(comm -23 <(sort <<<"$2") <(sort <<<"$3"))
    [[ -z $missing ]] || fail "the $1 lacks $missing"
    echo "$1: holds all $(wc -l <<<"$2") files"
}

field() {
    "$PYTHON" -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"
}

# With nothing but the environment on PATH, so with no compiler.
alone() {
    PATH=$PWD/$1/bin "$PWD/$1/bin/$2" "${@:3}"
}

exercise() {
    local search nodes solved
    search=$(printf 'position startpos moves f2f3 e7e5 g2g4\ngo depth 5\n' | alone "$1" zermelo | tail -n 1)
    [[ $search == "bestmove d8h4" ]] || fail "$1 missed the fool's mate: $search"
    nodes=$(alone "$1" python -m zermelo perft --depth 5 --json | field nodes)
    [[ $nodes == 4865609 ]] || fail "$1 counts $nodes at depth 5"
    quietly "$1-verify.log" alone "$1" zermelo perft --verify
    solved=$(alone "$1" zermelo suite --nodes 20000 --at-least 1 --json | field solved)
    quietly "$1-tree.log" alone "$1" zermelo tree --values '[[4,7],[2,9]]' --algorithm alphabeta --html "$1-tree.html"
    echo '1. f3 e5 2. g4 Qh4# 0-1' >game.pgn
    quietly "$1-review.log" alone "$1" zermelo review game.pgn --depth 4 --html "$1-review.html"
    echo "$1: $search; perft $nodes, verified; suite $solved solved; bench $(alone "$1" zermelo bench | tail -n 1)"
}

check_wheel() {
    quietly wheel-build.log tools/bin/pip wheel -v --no-deps --no-cache-dir -w dist dist/*.tar.gz
    grep 'building without a profile' wheel-build.log || true
    quietly auditwheel.log alone tools auditwheel repair -w wheelhouse dist/*.whl
    echo "auditwheel: $(basename wheelhouse/*.whl)"
    local listing
    listing=$("$PYTHON" -m zipfile -l wheelhouse/*.whl | cut -d ' ' -f 1)
    ! grep -F .libs/lib <<<"$listing" || fail "the wheel needs libraries that not every Linux has"
    expect_files wheel "$(git -C source ls-files engine zermelo perft_data)" "$listing"
    "$PYTHON" -m venv wheel
    quietly wheel.log alone wheel pip install --only-binary :all: wheelhouse/*.whl
    exercise wheel
}

check_sdist() {
    "$PYTHON" -m venv sdist
    quietly sdist.log sdist/bin/pip install dist/*.tar.gz
    exercise sdist
}

check_git() {
    "$PYTHON" -m venv git
    quietly git.log git/bin/pip install "git+file://$PWD/source"
    exercise git
}

git clone -q "$repository" source
"$PYTHON" -m venv tools
quietly tools.log tools/bin/pip install auditwheel build patchelf
quietly sdist-build.log tools/bin/python -m build --sdist --outdir dist source
expect_files sdist "$(git -C source ls-files | grep -v '^\.')" "$(tar -tzf dist/*.tar.gz | cut -d / -f 2-)"

(($#)) || set -- wheel sdist git
for check; do "check_$check"; done
