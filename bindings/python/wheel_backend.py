"""Builds the Python package for pip (PEP 517 and 660), with CMake and the standard library alone.

`--config-settings build=FOLDER` uses a build that is already configured.
"""
import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROJECT = (ROOT / "CMakeLists.txt").read_text(encoding="utf-8")
VERSION = re.findall(r"project\(flipforge VERSION (\S+)", PROJECT)[0]
NAME = f"flipforge-{VERSION}"
INFO = f"{NAME}.dist-info"
NATIVE = "_flipforge_native"
PROGRAM = f"{NATIVE}/bin/flipforge"
# The library is loaded through ctypes, so one wheel serves every version of Python.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
# Debian's PyTorch 1.13 calls itself 1.13.0a0.
METADATA = f"""Metadata-Version: 2.1
Name: flipforge
Version: {VERSION}
Summary: Self-play training for Othello evaluation functions
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.22
Provides-Extra: torch
Requires-Dist: torch>=1.13.0a0; extra == "torch"
"""
WHEEL = f"Wheel-Version: 1.0\nGenerator: flipforge\nRoot-Is-Purelib: false\nTag: {TAG}\n"
ENTRY_POINTS = f"[console_scripts]\nflipforge = {NATIVE}:main\n"
# An sdist has these and the modules' folders, and so none of a user's runs, data or builds.
SOURCES = ["CHANGELOG.md", "CMakeLists.txt", "CMakePresets.json", "LICENSE", "README.md",
           "bindings", "cmake", "docs", "examples", "include", "models", "packaging",
           "pyproject.toml", "scripts", "tests", "weights"]
CACHES = {"__pycache__", ".mypy_cache"}
ORDINARY_FILE, EXECUTABLE_FILE = 0o100644, 0o100755
Settings = dict[str, str] | None


def cmake(*arguments: object) -> None:
    if not shutil.which("cmake") or subprocess.run(["cmake", *map(str, arguments)]).returncode:
        raise SystemExit("flipforge did not build. It needs CMake, a C compiler and the libraries "
                         "that docs/install.md lists; `scripts/run --help` installs them.")


def native_files(build: Path) -> dict[str, Path]:
    """The package of what is built, by the names of its files in a wheel."""
    return {f"{NATIVE}/__init__.py": HERE / NATIVE / "__init__.py",
            PROGRAM: build / "flipforge",
            f"{NATIVE}/lib/libflipforge_python.so": build / "libflipforge_python.so",
            **{f"{NATIVE}/weights/{path.name}": path
               for path in sorted((ROOT / "weights").glob("*.h5"))}}


def build_native(config_settings: Settings, usual_folder: Path) -> dict[str, bytes]:
    folder = Path((config_settings or {}).get("build", usual_folder))
    if not (folder / "CMakeCache.txt").exists():
        cmake("-S", ROOT, "-B", folder, "-DFLIPFORGE_TESTS=OFF",
              *(["-GNinja"] if shutil.which("ninja") else []))
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1
    cmake("--build", folder, "--parallel", jobs, "--target", "ff_python", "flipforge")
    return {name: path.read_bytes() for name, path in native_files(folder).items()}


def info_files() -> dict[str, bytes]:
    return {f"{INFO}/METADATA": METADATA.encode(), f"{INFO}/WHEEL": WHEEL.encode(),
            f"{INFO}/entry_points.txt": ENTRY_POINTS.encode(),
            f"{INFO}/LICENSE": (ROOT / "LICENSE").read_bytes()}


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(folder: str, contents: dict[str, bytes]) -> str:
    files = contents | info_files()
    record = "".join(record_line(*file) for file in files.items()) + f"{INFO}/RECORD,,\n"
    with zipfile.ZipFile(Path(folder) / f"{NAME}-{TAG}.whl", "w") as wheel:
        for name, content in [*files.items(), (f"{INFO}/RECORD", record.encode())]:
            member = zipfile.ZipInfo(name)
            member.external_attr = (EXECUTABLE_FILE if name == PROGRAM else ORDINARY_FILE) << 16
            # Weights are compressed already.
            method = zipfile.ZIP_STORED if name.endswith(".h5") else zipfile.ZIP_DEFLATED
            wheel.writestr(member, content, method, compresslevel=1)
    return f"{NAME}-{TAG}.whl"


def build_wheel(wheel_directory: str, config_settings: Settings = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        files = build_native(config_settings, Path(scratch))
    package = HERE / "flipforge"
    for path in sorted([*package.glob("*.py"), package / "py.typed"]):
        files[f"flipforge/{path.name}"] = path.read_bytes()
    return write_wheel(wheel_directory, files)


def build_editable(wheel_directory: str, config_settings: Settings = None,
                   metadata_directory: str | None = None) -> str:
    """The build is kept, so that installing again after a change to the C is quick."""
    files = build_native(config_settings, ROOT / "build-python")
    return write_wheel(wheel_directory, files | {"flipforge.pth": os.fsencode(HERE) + b"\n"})


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: Settings = None) -> str:
    (Path(metadata_directory) / INFO).mkdir()
    for name, content in info_files().items():
        (Path(metadata_directory) / name).write_bytes(content)
    return INFO


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def as_shipped(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return None if Path(member.name).name in CACHES else member


def source_names() -> list[str]:
    # A module with a FOLDER lies within another.
    modules = re.findall(r"^ff_module\((\w+)\b(?! FOLDER)", PROJECT, re.MULTILINE)
    return sorted([*SOURCES, *modules])


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with tarfile.open(Path(sdist_directory) / f"{NAME}.tar.gz", "w:gz", compresslevel=1) as archive:
        for name in source_names():
            archive.add(ROOT / name, f"{NAME}/{name}", filter=as_shipped)
        info = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        info.size = len(METADATA)
        archive.addfile(info, io.BytesIO(METADATA.encode()))
    return f"{NAME}.tar.gz"
