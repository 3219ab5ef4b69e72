"""Builds the Python package for pip (PEP 517), with CMake and the standard library alone.

`--config-settings build=FOLDER` uses a build that is already configured.
"""
import base64
import hashlib
import io
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"project\(flipforge VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"flipforge-{VERSION}"
LIBRARY = "libflipforge_python.so"
# It is loaded through ctypes, so one wheel serves every version of Python.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
METADATA = f"""Metadata-Version: 2.1
Name: flipforge
Version: {VERSION}
Summary: Othello evaluators, search, rules and datasets over NumPy arrays
License: MIT
Requires-Python: >=3.10
Requires-Dist: numpy>=1.22
"""
WHEEL = f"Wheel-Version: 1.0\nGenerator: flipforge\nRoot-Is-Purelib: false\nTag: {TAG}\n"
Settings = dict[str, str] | None


def cmake(*arguments: object) -> None:
    if not shutil.which("cmake") or subprocess.run(["cmake", *map(str, arguments)]).returncode:
        raise SystemExit("flipforge did not build. It needs CMake, a C compiler and the libraries "
                         "that docs/install.md lists; `scripts/run --help` installs them.")


def build_library(folder: Path) -> bytes:
    if not (folder / "CMakeCache.txt").exists():
        cmake("-S", ROOT, "-B", folder, "-DFLIPFORGE_TESTS=OFF",
              *(["-GNinja"] if shutil.which("ninja") else []))
    cmake("--build", folder, "--target", "ff_python")
    return (folder / LIBRARY).read_bytes()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: Settings = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        library = build_library(Path((config_settings or {}).get("build", scratch)))
    package, info = Path(__file__).parent / "flipforge", f"{NAME}.dist-info"
    files = {f"flipforge/lib/{LIBRARY}": library}
    for folder, paths in ("flipforge", [*package.glob("*.py"), package / "py.typed"]), \
                         ("flipforge/weights", [*(ROOT / "weights").glob("*.h5")]), \
                         (info, [ROOT / "LICENSE"]):
        files |= {f"{folder}/{path.name}": path.read_bytes() for path in sorted(paths)}
    files |= {f"{info}/METADATA": METADATA.encode(), f"{info}/WHEEL": WHEEL.encode()}
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    with zipfile.ZipFile(Path(wheel_directory) / f"{NAME}-{TAG}.whl", "w") as wheel:
        for name, content in [*files.items(), (f"{info}/RECORD", record.encode())]:
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16  # an ordinary file that all may read
            wheel.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return f"{NAME}-{TAG}.whl"


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: Settings = None) -> str:
    info = Path(metadata_directory) / f"{NAME}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(METADATA)
    return info.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    with tarfile.open(Path(sdist_directory) / f"{NAME}.tar.gz", "w:gz") as archive:
        for path in tracked.split("\0")[:-1]:
            archive.add(ROOT / path, f"{NAME}/{path}")
        info = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        info.size = len(METADATA)
        archive.addfile(info, io.BytesIO(METADATA.encode()))
    return f"{NAME}.tar.gz"
