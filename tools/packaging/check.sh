#!/usr/bin/env bash
# Checks what tools/package.py wrote, as other machines would. It needs Debian for x86-64, the packages wine, wine64,
# qemu-user, libc6-arm64-cross and debootstrap, and for `games` cutechess-cli. `bare` needs root.
# Usage: tools/packaging/check.sh FOLDER CHECK [ARGUMENT]...
# FOLDER holds one build of each file. The checks are the functions below, and work in FOLDER/checks.
set -euo pipefail

ROOT=$(realpath "$(dirname "$0")/../..")
FILES=$(realpath "${1:?name the folder of the downloads and wheels}")
WORK=$FILES/checks
PLACE="Мои шахматы 2"
PYTHON=$(cd "$ROOT" && python3 -c 'from tools.packaging.sources import build_python; print(build_python())')
PYTHONS=${PYTHON%/build/bin/python}
export WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=" LANG=C.UTF-8

in_root() { (cd "$ROOT" && "$PYTHON" "$@"); }
check_run() { "$PYTHON" -P "$ROOT/tools/packaging/check_run.py" "$@"; }

# Arguments: a target, the requirements, and the folder to install them in.
install_for() {
    in_root -c 'import sys; from tools.packaging import sources, targets
sources.install_libraries(targets.TARGETS[sys.argv[1]], sys.argv[2:-1], sys.argv[-1])' "$@"
}

# Wine 8 claims to be Windows 7, and lacks parts of the C library that numpy needs.
start_wine() {
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    trap 'wineserver --kill' EXIT
    local system=$WINEPREFIX/drive_c/windows/system32
    wine winecfg /v win10 </dev/null >/dev/null 2>&1
    cp --remove-destination "$PYTHONS/windows-x64/ucrtbase.dll" "$system"
    in_root -c 'import sys; from tools.packaging.compiler import *; from tools.packaging.targets import TARGETS
compile_c(TARGETS["windows-x64"], Path(sys.argv[1]), "-shared", NATIVE / "bcryptprimitives.c")' \
        "$system/bcryptprimitives.dll"
    WINDOWS=$WINEPREFIX/drive_c/$PLACE/zermelo
    rm -rf "$WINDOWS"
    "$PYTHON" -m zipfile --extract "$FILES"/*-windows-x64.zip "${WINDOWS%/*}"
    cd "${WINDOWS%/*}"
}

# Every download and wheel, by reading it.
check_files() {
    in_root -m tools.packaging.check_files "$FILES"/zermelo*
}

# The Windows download. The arguments go to check_run.py.
check_wine() {
    start_wine
    # Wine gives a program no usable stderr if that is a file.
    check_run --download "$@" wine "$WINDOWS/zermelo.exe" 2>&1 | cat
}

# The Windows download against itself. The arguments go to cutechess-cli, as in `-rounds 50 -each tc=1+0.01`.
check_games() {
    start_wine
    local engine=(cmd=wine arg=zermelo.exe "dir=$WINDOWS" proto=uci)
    rm -f games.pgn
    cutechess-cli -engine name=A "${engine[@]}" -engine name=B "${engine[@]}" -games 2 -repeat -pgnout games.pgn "$@"
    ! grep -E '^\[Termination "(time forfeit|illegal move|abandoned|stalled connection)' games.pgn
}

# The tests, with the Windows download's Python and compiled modules. The arguments go to pytest.
check_tests() {
    start_wine
    local packages=$WINDOWS/runtime/packages extras
    rm -r "$packages"/{pygments,psutil}* # pytest needs the whole of the one, and the other is changed below
    mapfile -t extras < <(in_root -c 'from tools.packaging.sources import SETTINGS
extras = SETTINGS["project"]["optional-dependencies"]
print(*(each for each in extras["test"] + extras["cluster"] if not each.startswith("zermelo")), sep="\n")')
    install_for windows-x64 "${extras[@]}" "$packages"
    # Wine 8 lacks the system call with which psutil finds a process's program.
    echo 'cext.proc_exe = lambda pid: Process(pid).cmdline()[0]' >>"$packages/psutil/_pswindows.py"
    # On Windows, Dask waits to read the same time thrice. Wine's clock is too fine for that.
    sed -i 's/^if WINDOWS/if False/' "$packages/distributed/metrics.py"
    cp -r "$ROOT"/{tests,tools,docs,.ci,.github,pyproject.toml,setup.py,uci_main.py,*.md} "$packages"
    # The tests set variables that a download's Python is made to ignore, so it becomes an ordinary one.
    rm "$WINDOWS"/runtime/*._pth
    mv "$WINDOWS"/runtime/{standard-library,python311}.zip
    mkdir "$WINDOWS/runtime/Lib" "$WINDOWS/runtime/Lib/site-packages"
    echo ../../packages >"$WINDOWS/runtime/Lib/site-packages/packages.pth"
    cd "$packages"
    wine ../python.exe -m pytest -q -rfEs "$@" </dev/null 2>&1 | cat
}

# The Linux download, as a user who cannot write to it, in a Debian with no Python. The arguments go to check_run.py.
check_bare() {
    local root=$WORK/debian
    [[ -x $root/usr/bin/apt ]] || debootstrap --variant=minbase bookworm "$root" >/dev/null
    [[ -z $(find "$root/usr/bin" -name 'python*') ]]
    rm -rf "${root:?}/opt/$PLACE"
    mkdir "$root/opt/$PLACE"
    tar -xf "$FILES"/*-linux-x64.tar.gz -C "$root/opt/$PLACE"
    rm -rf "$root/tmp/work"
    install -d -m 777 "$root/tmp/work"
    cd "$root/tmp/work"
    umask 0
    # shellcheck disable=SC2016 # The inner shell expands these.
    check_run --download "$@" unshare --mount \
        sh -c 'mount --bind /proc "$0/proc" && exec chroot --userspec=1000:1000 "$0" "$@"' \
        "$root" env -u LANG -C /tmp/work HOME=/tmp/work "/opt/$PLACE/zermelo/zermelo"
}

# The wheel for Linux on Arm, under QEMU. The arguments go to check_run.py.
check_arm() {
    rm -rf "$WORK/arm"
    install_for linux-arm64 "$FILES"/*aarch64.whl "$WORK/arm"
    cd "$WORK/arm"
    check_run "$@" qemu-aarch64 -L /usr/aarch64-linux-gnu "$PYTHONS/linux-arm64/bin/python" -m engine
}

# The Linux download on processors without AVX-512, and without AVX2.
check_old_processors() {
    tar -xf "$FILES"/*-linux-x64.tar.gz -C "$WORK"
    local engine=("$WORK/zermelo/runtime/bin/python" -m engine)
    check_run --only bench qemu-x86_64 -cpu Haswell "${engine[@]}"
    check_run --only bench --old-processor qemu-x86_64 -cpu Nehalem "${engine[@]}"
}

mkdir -p "$WORK"
"check_${2:?name a check}" "${@:3}"
