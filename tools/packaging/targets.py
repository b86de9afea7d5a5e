"""The systems that Zermelo is built for, and what each tool calls them."""

from typing import Literal, NamedTuple

PYTHON_VERSION = "3.11"  # of the downloads, and the oldest that the wheels serve
MACOS_VERSION = "13.0"


class Target(NamedTuple):
    name: str
    system: Literal["windows", "linux", "macos"]
    zig: str
    processor: str
    conda: str
    uv: str
    wheel: str
    has_download: bool = True

    @property
    def program_suffix(self) -> str:
        return ".exe" if self.system == "windows" else ""

    @property
    def module_suffix(self) -> str:
        return ".pyd" if self.system == "windows" else ".abi3.so"

    @property
    def library_suffix(self) -> str:
        return {"windows": ".dll", "linux": ".so", "macos": ".dylib"}[self.system]


# x86-64-v2 is the level with a popcount instruction. Wider vectors are chosen at run time.
TARGETS = {
    target.name: target
    for target in (
        Target(
            name="windows-x64",
            system="windows",
            zig="x86_64-windows-gnu",
            processor="x86_64_v2",
            conda="win-64",
            uv="x86_64-pc-windows-msvc",
            wheel="win_amd64",
        ),
        Target(
            name="linux-x64",
            system="linux",
            zig="x86_64-linux-gnu.2.17",
            processor="x86_64_v2",
            conda="linux-64",
            uv="x86_64-manylinux_2_28",
            wheel="manylinux_2_17_x86_64",
        ),
        Target(
            name="linux-arm64",
            system="linux",
            zig="aarch64-linux-gnu.2.17",
            processor="baseline",
            conda="linux-aarch64",
            uv="aarch64-manylinux_2_28",
            wheel="manylinux_2_17_aarch64",
            has_download=False,
        ),
        Target(
            name="macos-arm64",
            system="macos",
            zig=f"aarch64-macos.{MACOS_VERSION}",
            processor="apple_m1",
            conda="osx-arm64",
            uv="aarch64-apple-darwin",
            wheel=f"macosx_{MACOS_VERSION.replace('.', '_')}_arm64",
        ),
    )
}
