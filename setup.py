"""Installs the top-level folders as `commune.*`, and compiles the modules that import cython."""

import multiprocessing
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

FOLDERS = ["cli", "configs", "core", "seeds", "strategies"]
DECLARATIONS = Path("build/declarations")
GENERATED = Path("build/c")
SHARED = "commune.core._cython"  # Cython's support code, which each module would otherwise repeat.

# Optimising is most of an installation's time. A module asks for more with `# cc: -O2`.
OWN_FLAGS = re.compile(r"^# cc: (.+)$", re.MULTILINE)
FLAGS = [
    *("-O1", "-g0", "-fno-plt"),
    "-fno-builtin-memset",  # GCC's own way to clear a new view is slower than the C library's.
    "-ffp-contract=off",  # Fused multiply-add would round differently from the interpreter.
    # What runs once, at import. Without the second option GCC loses a register in the whole file.
    '-DCYTHON_SMALL_CODE=__attribute__((cold, optimize("O0", "omit-frame-pointer")))',
]
LAST_FLAGS = os.environ.get("COMMUNE_CFLAGS", "")  # Unlike CFLAGS, these overrule ours.
# A module with public functions sets `binding=True`, which lets `inspect` read their signatures.
DIRECTIVES = {"language_level": 3, "auto_pickle": False, "binding": False}
MAX_CYTHON_PROCESSES = 4  # Each takes a second to warm up.


def packages() -> list[str]:
    below = [f"{folder}.{name}" for folder in FOLDERS for name in find_packages(folder, ["top"])]
    return ["commune", *[f"commune.{name}" for name in FOLDERS + below]]


def stage_declarations() -> None:
    """Cython finds a `.pxd` file by its import name, so lay them out under `commune/`.

    Its own go beside them, since their paths are in the C and in the keys of its cache.
    """
    import Cython

    shutil.rmtree(DECLARATIONS, ignore_errors=True)
    for name in ("cpython", "libc"):
        shutil.copytree(Path(Cython.__path__[0], "Includes", name), DECLARATIONS / name)
    for source in Path("core").rglob("*.pxd"):
        target = DECLARATIONS / "commune" / source
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)


def extensions() -> list[Extension]:
    modules = [Extension(SHARED, [], extra_compile_args=FLAGS)]
    for source in sorted(Path("core").rglob("*.py")):
        text = source.read_text(encoding="utf-8")
        if "\nimport cython\n" in text:
            name = ".".join(("commune", *source.with_suffix("").parts))
            flags = FLAGS + " ".join([*OWN_FLAGS.findall(text), LAST_FLAGS]).split()
            modules.append(Extension(name, [source.as_posix()], extra_compile_args=flags))
    return modules


def generate_c(modules: list[Extension]) -> None:
    """Replaces each module's source by its C, which is written again only if it is out of date."""
    from Cython.Build import cythonize

    stage_declarations()
    if can_fork := sys.platform == "linux":  # Python 3.14 would otherwise run this file again.
        multiprocessing.set_start_method("fork", force=True)
    generated = cythonize(
        modules,
        build_dir=str(GENERATED),
        include_path=[str(DECLARATIONS)],
        shared_utility_qualified_name=SHARED,
        compiler_directives=DIRECTIVES,
        nthreads=min(os.cpu_count() or 1, MAX_CYTHON_PROCESSES) if can_fork else 0,
        cache=os.environ.get("CYTHON_CACHE_DIR"),  # For several builds to share, as in CI.
        quiet=True,
    )
    for module, in_c in zip(modules, generated, strict=True):
        module.sources = in_c.sources


class BuildAllOrNone(build_ext):
    """Compiled modules call each other in C, so they cannot mix with interpreted ones.

    With no working compiler, Cython is not run and the same files run interpreted. With one, a
    module that fails to build fails the installation.
    """

    def run(self) -> None:
        self._built_in_place = {
            module.name: Path(self.get_ext_fullpath(module.name))
            for module in (self.extensions if self.inplace else [])
        }
        super().run()

    def build_extension(self, ext: Extension) -> None:
        """Each editable install starts from an empty folder, so reuse what the last one built."""
        built = self._built_in_place.get(ext.name)
        if (
            built
            and built.exists()
            and built.stat().st_mtime > Path(ext.sources[0]).stat().st_mtime
        ):
            target = Path(self.get_ext_fullpath(ext.name))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(built, target)
        else:
            super().build_extension(ext)

    def build_extensions(self) -> None:
        if self._can_compile():
            generate_c(self.extensions)
            for module in self.extensions if self.compiler.compiler_type == "msvc" else ():
                module.extra_compile_args = ["/fp:precise"]  # It optimises everything anyway.
            # Not among the options of `setup`, which an editable install would forget.
            self.parallel = self.parallel or os.cpu_count()
            super().build_extensions()
        else:
            self.warn("no C compiler or no Python headers: commune will run interpreted")
            self.extensions = []

    def _can_compile(self) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            trial = Path(folder, "trial.c")
            trial.write_text("#include <Python.h>\n")
            try:
                self.compiler.compile([str(trial)], output_dir=folder)
            except (CCompilerError, ExecError, PlatformError):
                return False
        return True


setup(
    packages=packages(),
    package_dir={"commune": "cli/top"} | {f"commune.{folder}": folder for folder in FOLDERS},
    package_data={
        "": [
            "py.typed",
            "hosts",
            "*.pxd",
            "*.toml",
            "*.npz",
            "variants/**/*.toml",
            "snapshots/*",
            "templates/*",
        ]
    },
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildAllOrNone},
)
