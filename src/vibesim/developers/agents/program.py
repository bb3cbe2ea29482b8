"""Finding an agent's program, and the files that it needs in order to start."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from vibesim.core.errors import InputError
from vibesim.core.seats import Resources


def search_path() -> str:
    """With our own Python first, so that an agent can run what it writes, pytest included."""
    return os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])


def locate(typed: str, resources: Resources, path: str, advice: str) -> Path:
    wanted = str(resources.path(typed).absolute()) if os.sep in typed else typed
    # `python agent.py` needs the packages of the active environment, which may not be ours.
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    if active and typed in ("python", "python3"):
        path = os.pathsep.join([str(Path(active, "bin")), path])
    if found := shutil.which(wanted, path=path):
        return Path(found).absolute()
    if os.sep in typed and Path(wanted).is_file():
        raise InputError(f'developers: "{typed}" cannot be run. Do: chmod +x {wanted}')
    raise InputError(f'developers: there is no program "{typed}". {advice}')


def installation(program: Path, path: str) -> list[Path]:
    """The program, its packages and its interpreter. Never the plain folder that it lies in."""
    needed: dict[Path, None] = {}
    for _ in range(4):
        for each in _links(program):
            needed.update(dict.fromkeys(_parts(each)))
        if not (interpreter := _interpreter(program, path)):
            break
        program = interpreter
    return list(needed)


def _links(program: Path) -> Iterator[Path]:
    yield program
    while program.is_symlink():
        program = Path(os.path.normpath(program.parent.resolve() / program.readlink()))
        yield program


def _parts(program: Path) -> list[Path]:
    prefix = program.parent.parent
    if "node_modules" in program.parts:
        return [Path(*program.parts[: program.parts.index("node_modules") + 1])]
    if program.parent.name == "shims":
        return [prefix]
    if program.name.startswith(("python", "pypy", "node")) and program.parent.name == "bin":
        return [prefix / part for part in ("bin", "lib", "lib64", "pyvenv.cfg", "ssl")]
    return [program]


def _interpreter(program: Path, path: str) -> Path | None:
    with program.open("rb") as file:
        first, _, rest = file.read(1024).decode(errors="replace").partition("\n")
    if not first.startswith("#!"):
        return None
    words = first[2:].split()
    if rest.startswith("'''exec'"):
        # How pip and uv start a script whose Python has a long path, or one with spaces.
        words = [rest.removeprefix("'''exec' ").partition(' "$0"')[0].strip("'\"")]
    names = [word for word in words if not word.startswith("-") and Path(word).name != "env"]
    found = shutil.which(names[0], path=path) if names else None
    return Path(found) if found else None
