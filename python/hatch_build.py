"""Puts the Go server into the wheel.

A release names a built server and its system in WHEEL_SERVER and WHEEL_TARGET (such as
linux/arm64). Otherwise the server is compiled from the repository around this folder.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The server is static, so one Linux wheel serves glibc and musl. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class ServerHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        repository = Path(self.root).parent
        if "WHEEL_SERVER" in os.environ:
            server, target = Path(os.environ["WHEEL_SERVER"]), os.environ["WHEEL_TARGET"]
        else:
            editable = version == "editable"
            folder = Path(self.root, "src/mashgym/bin") if editable else Path(self.scratch.name)
            server, target = self.compile(repository, folder)
            if editable:
                return
        build_data["force_include"][str(server)] = f"mashgym/bin/{server.name}"
        build_data["extra_metadata"][str(repository / "LICENSE")] = "LICENSE"
        build_data["pure_python"] = False
        if target in PLATFORMS:
            build_data["tag"] = f"py3-none-{PLATFORMS[target]}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()

    def compile(self, repository: Path, folder: Path) -> tuple[Path, str]:
        if not shutil.which("go"):
            raise RuntimeError("Building mashgym needs Go (https://go.dev/dl). A built wheel does not.")
        if not (repository / "go.mod").exists():
            raise RuntimeError(f"Building mashgym needs its whole repository, and {repository} has no go.mod")
        settings = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=repository, text=True)
        system, processor = settings.split()
        server = folder / ("envserver.exe" if system == "windows" else "envserver")
        flags = f"-s -w -X github.com/mashgym/mashgym/internal/version.release=v{self.metadata.version}"
        subprocess.run(
            ["go", "build", "-ldflags", flags, "-o", server, "./cmd/envserver"],
            cwd=repository,
            env=os.environ | {"CGO_ENABLED": "0"},
            check=True,
        )
        return server, f"{system}/{processor}"
