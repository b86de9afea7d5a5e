#!/usr/bin/env bash
# Runs Zermelo as other machines would, on an x86-64 Debian with the packages
#   qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64-win32 wine wine64 clang
# Usage: tools/packaging/check_platforms.sh [headers] [bench] [windows], in a checkout that is built for $PYTHON.
# `windows` runs only when named, and needs $WINDOWS_PYTHON: see docs/platforms.md.
set -euo pipefail
cd "$(dirname "$0")/../.."

PYTHON=${PYTHON:-$PWD/.venv/bin/python}
BENCH_DEPTH=7
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export WINEPREFIX=${WINEPREFIX:-$scratch/wine} WINEDEBUG=-all

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# QEMU warns of each feature of a model that it does not emulate.
as_processor() {
    qemu-x86_64 -cpu "$@" 2> >(grep -v "TCG doesn't support" >&2)
}

compile() {
    "${@:2}" -O3 -Wall -Wextra -Werror -I engine/native tests/native/check_headers.c -o "$scratch/$1"
}

# Arguments: a label, the kernels that the machine must offer, and the command that runs the program.
expect_kernels() {
    local output wanted
    output=$("${@:3}" | tr -d '\r') || fail "$1: $output"
    wanted=$(for kernel in $2; do echo "$kernel $checksum"; done)
    [[ $output == "$wanted" ]] || fail "$1 gave [$output], not [$wanted]"
    echo "headers, $1: $2 give $checksum"
}

check_headers() {
    compile gcc gcc -msse4.2 -mpopcnt
    compile clang clang -msse4.2 -mpopcnt
    compile arm-gcc aarch64-linux-gnu-gcc -static
    compile arm-clang clang --target=aarch64-linux-gnu -static
    compile windows.exe x86_64-w64-mingw32-gcc -msse4.2 -mpopcnt

    local own
    own=$("$scratch/gcc" | cut -d ' ' -f 1 | xargs)
    checksum=$("$scratch/gcc" | sed -n 's/^baseline //p')
    expect_kernels "GCC" "$own" "$scratch/gcc"
    expect_kernels "Clang" "$own" "$scratch/clang"
    expect_kernels "Nehalem" "baseline" as_processor Nehalem "$scratch/gcc"
    expect_kernels "Haswell" "baseline avx2" as_processor Haswell "$scratch/gcc"
    expect_kernels "aarch64, GCC" "baseline neon" qemu-aarch64 "$scratch/arm-gcc"
    expect_kernels "aarch64, Clang" "baseline neon" qemu-aarch64 "$scratch/arm-clang"
    expect_kernels "Windows, MinGW" "$own" wine "$scratch/windows.exe"
    wineserver --wait
}

bench_nodes() {
    "$@" -P -m engine bench --depth "$BENCH_DEPTH" | tail -n 1 | cut -d ' ' -f 1
}

check_bench() {
    local wanted nodes
    wanted=$(bench_nodes "$PYTHON")
    echo "bench, this processor: $wanted nodes"
    for processor in Nehalem Haswell; do
        nodes=$(bench_nodes as_processor "$processor" "$PYTHON")
        [[ $nodes == "$wanted" ]] || fail "$processor searched $nodes nodes"
        echo "bench, $processor: $nodes nodes"
    done
}

# Through UCI, since the command line's libraries need parts of Windows that Debian's Wine lacks.
uci_bench_nodes() {
    echo bench | "$@" -P -m engine 2> >(cat >&2) | tail -n 1 | cut -d ' ' -f 1
}

# Compiles the C that the last build left in build/c, and puts the engine among a Windows Python's packages.
check_windows() {
    local home=${WINDOWS_PYTHON:?name the folder of a Windows Python} wanted nodes module
    local packages=$home/Lib/site-packages library=("$home"/python3??.dll)
    wanted=$(uci_bench_nodes "$PYTHON")
    rm -rf "$packages"/{engine,zermelo,perft_data}
    git ls-files -z engine zermelo perft_data | xargs -0 cp --parents -t "$packages"
    for source in $(git ls-files '*.pyx'); do
        module=${source%.pyx}
        x86_64-w64-mingw32-gcc -shared -O1 -Wall -Wno-unused -msse4.2 -mpopcnt -DMS_WIN64 -DCYTHON_WITHOUT_ASSERTIONS \
            -I "$home/include" -I engine/native "build/c/$module.c" "${library[0]}" -o "$packages/$module.pyd"
    done
    nodes=$(uci_bench_nodes wine "$home/python.exe")
    [[ $nodes == "$wanted" ]] || fail "Windows searched $nodes nodes, not $wanted"
    echo "bench, Windows: $nodes nodes"
    wineserver --wait
}

(($#)) || set -- headers bench
for check; do "check_$check"; done
