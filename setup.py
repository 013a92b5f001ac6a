"""Installs the top-level folders as `commune.*`, and compiles the modules that import cython."""

import os
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

FOLDERS = ["cli", "configs", "core", "seeds", "strategies"]
DECLARATIONS = Path("build/declarations")


def packages() -> list[str]:
    below = [f"{folder}.{name}" for folder in FOLDERS for name in find_packages(folder)]
    return [f"commune.{name}" for name in FOLDERS + below]


def stage_declarations() -> None:
    """Cython finds a `.pxd` file by its import name, so lay them out under `commune/`."""
    shutil.rmtree(DECLARATIONS, ignore_errors=True)
    for source in Path("core").rglob("*.pxd"):
        target = DECLARATIONS / "commune" / source
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)


def extensions() -> list[Extension]:
    stage_declarations()
    modules = [
        Extension(
            ".".join(("commune", *source.with_suffix("").parts)),
            [source.as_posix()],
            # Fused multiply-add would round differently from the interpreter.
            extra_compile_args=["-O2", "-g0", "-ffp-contract=off"],
        )
        for source in sorted(Path("core").rglob("*.py"))
        if "\nimport cython\n" in source.read_text(encoding="utf-8")
    ]
    compiled: list[Extension] = cythonize(
        modules,
        build_dir="build/c",
        include_path=[str(DECLARATIONS)],
        compiler_directives={"language_level": 3, "auto_pickle": False},
        quiet=True,
    )
    for module in compiled:
        module.optional = True  # Without a C compiler the same files run interpreted.
    return compiled


setup(
    packages=packages(),
    package_dir={f"commune.{folder}": folder for folder in FOLDERS},
    package_data={
        "": ["py.typed", "*.pxd", "*.toml", "variants/*.toml", "snapshots/*", "templates/*"]
    },
    ext_modules=extensions(),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
