"""Makes a target's download: one folder with the launchers, a private Python, the logo and the licences."""

import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from tools.packaging import licenses, logo
from tools.packaging.compiler import NATIVE, compile_c, python_headers
from tools.packaging.resources import write_resources
from tools.packaging.runtime import PACKAGES, compile_bytecode, python_and_libraries
from tools.packaging.targets import TARGETS, Target
from tools.packaging.wheel import lay_out_zermelo

LAUNCHERS = {"zermelo": [], "zermelo-app": ["-DOPENS_APP"]}


def write_download(target: Target, destination: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        top, own = Path(scratch, "zermelo"), Path(scratch, "own")
        version = lay_out_zermelo(target, own)
        compile_bytecode(own)
        shutil.copytree(python_and_libraries(target), top)
        shutil.copytree(own, top / "runtime" / PACKAGES, dirs_exist_ok=True)
        licenses.copy_from_wheel(next(own.glob("*.dist-info")), top / "licenses")
        _add_launchers(target, top, Path(scratch))
        logo.banner(100, 50).save(top / "zermelo.bmp")  # the size, format and name that Arena and Fritz look for
        logo.emblem(256).save(top / "zermelo.png")
        readme = Path("tools/packaging/README.txt").read_text().format(version=version, exe=target.program_suffix)
        (top / "README.txt").write_text(readme)
        return _pack(target, top, destination / f"zermelo-{version}-{target.name}")


def _add_launchers(target: Target, top: Path, scratch: Path) -> None:
    arguments: list[str | Path] = [NATIVE / "launcher.c"]
    if target.system == "windows":
        write_resources(NATIVE / "launcher.manifest", scratch / "launcher.res")
        arguments = [NATIVE / "launcher_windows.c", scratch / "launcher.res", "-municode", *python_headers(target)]
    for name, flags in LAUNCHERS.items():
        compile_c(target, top / f"{name}{target.program_suffix}", "-Wall", "-Werror", *flags, *arguments)


def _pack(target: Target, top: Path, stem: Path) -> Path:
    """tar keeps the mark that makes a file executable. The archive gets its name only when it is whole."""
    path = Path(f"{stem}.zip" if target.system == "windows" else f"{stem}.tar.gz")
    draft = top.with_name("draft.zip")
    if target.system == "windows":
        shutil.make_archive(os.fspath(draft.with_suffix("")), "zip", top.parent, top.name)
    else:
        with tarfile.open(draft, "w:gz") as archive:
            archive.add(top, top.name, filter=_for_any_user)
    return Path(shutil.move(draft, path))


def _for_any_user(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.mode & 0o100 else 0o644
    return member.replace(uid=0, gid=0, uname="", gname="", mode=mode, deep=False)


if __name__ == "__main__":
    print(write_download(TARGETS[sys.argv[1]], Path(sys.argv[2])))
