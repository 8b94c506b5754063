"""Install Python, SWI-Prolog and this checkout into one folder, with nothing but python3.

Called by `./run` as `install.py PREFIX STAMP`. STAMP is recorded once all has gone well.
"""

import asyncio
import fcntl
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# janus-swi is published as source only, and does not compile with a later gcc's default dialect.
CONDA_PACKAGES = ["python 3.12.*", "pip", "swi-prolog 9.2.*", "gcc 14.*"]


def pip_install(python, *arguments, env=None):
    command = [python, "-m", "pip", "install", "--quiet", "--root-user-action=ignore", *arguments]
    subprocess.run(command, check=True, env=env)


async def install_conda_packages(prefix):
    import rattler

    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], CONDA_PACKAGES, virtual_packages=machine)
    await rattler.install(records, target_prefix=prefix, show_progress=False)


def install_project(prefix):
    python = prefix / "bin" / "python"
    libswipl = next(prefix.glob("lib/**/libswipl.so")).parent
    env = dict(os.environ, LDFLAGS=f"-Wl,-rpath,{libswipl}")
    env["PATH"] = f"{prefix / 'bin'}{os.pathsep}{env['PATH']}"
    # A cached janus wheel would point at the SWI-Prolog of the folder it was first built for.
    pip_install(python, "--no-cache-dir", "janus-swi>=1.5,<1.6", env=env)
    pip_install(python, "--editable", f"{ROOT}[dev]", env=env)
    # Where Python may not write bytecode itself, every command would compile its modules anew.
    sources = [next(prefix.glob("lib/python3.??")), ROOT / "pybridge"]
    subprocess.run([python, "-m", "compileall", "-qq", "-j0", "-x", "site-packages", *sources])


def install(prefix):
    origin = prefix / "origin"
    # An environment holds its own path, so one that was moved or left half done is made anew.
    if not origin.exists() or origin.read_text() != f"{prefix} {CONDA_PACKAGES}":
        print("Installing Python and SWI-Prolog into .runtime (once) ...", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        with tempfile.TemporaryDirectory() as scratch:
            pip_install(sys.executable, "--target", scratch, "py-rattler>=0.9,<1")
            sys.path.insert(0, scratch)
            asyncio.run(install_conda_packages(prefix))
        origin.write_text(f"{prefix} {CONDA_PACKAGES}")
    print("Installing Intension and its libraries (a minute or two) ...", flush=True)
    install_project(prefix)


def main(prefix, stamp):
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("./run installs on x86-64 Linux only. docs/install.md has the steps for others.")
    installed = prefix / "installed"
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not installed.exists() or installed.read_text() != stamp:
            install(prefix)
            installed.write_text(stamp)
    os._exit(0)  # rattler's threads can crash the interpreter as it shuts down.


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
