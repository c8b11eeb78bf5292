"""make install, uninstall, deb and dist, and the compilers and flags that the Makefile takes."""
import os
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

import pytest

from driver import KINGS, ROOT

BUILD = Path(KINGS).parent


def shell(line, folder=ROOT):
    """Without the options of the make that runs these tests."""
    env = {key: value for key, value in os.environ.items()
           if not key.startswith(("MAKE", "MFLAGS"))}
    return subprocess.check_output(line, shell=True, cwd=folder, env=env, text=True)


def make(*words):
    return shell(shlex.join(["make", f"BUILD={BUILD}", *words]))


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def version():
    return shell(f"{shlex.quote(KINGS)} --version").split()[1]


@pytest.mark.parametrize("words, prefix", [
    ([], "usr/local"), (["PREFIX=/opt/the arena"], "opt/the arena")])
def test_install_and_uninstall_keep_to_prefix_and_destdir(tmp_path, words, prefix):
    stage = tmp_path / "our stage"
    neighbour = stage / prefix / "bin/other"
    neighbour.parent.mkdir(parents=True)
    neighbour.touch()
    make("install", f"DESTDIR={stage}", *words)
    assert {name for name in files_under(stage) if "/share/doc/kings-arena/" not in name} == {
        f"{prefix}/{name}" for name in [
            "bin/kings", "bin/other", "share/man/man1/kings.1",
            "share/bash-completion/completions/kings", "share/zsh/site-functions/_kings"]}
    assert (stage / prefix / "share/doc/kings-arena/docs/protocol.md").is_file()
    make("uninstall", f"DESTDIR={stage}", *words)
    assert files_under(stage) == {f"{prefix}/bin/other"}
    assert not (stage / prefix / "share/doc/kings-arena").exists()


def test_the_package_depends_on_every_library_that_the_program_links(tmp_path):
    package = shlex.quote(re.search(r"^Wrote (.*\.deb)$", make("deb"), re.M)[1])
    assert shell(f"dpkg-deb --field {package} Version").strip() == version()
    assert {line.split()[1] for line in shell(f"dpkg-deb --contents {package}").splitlines()} == {
        "root/root"}
    shell(f"dpkg-deb --extract {package} .", tmp_path)
    assert files_under(tmp_path) > {
        "usr/share/man/man1/kings.1.gz", "usr/share/zsh/vendor-completions/_kings"}
    depends = re.findall(r"(?:^|, )([^\s,]+)", shell(f"dpkg-deb --field {package} Depends"))
    needed = re.findall(r"NEEDED +(lib\S+)", shell("objdump -p usr/bin/kings", tmp_path))
    assert len(needed) >= 8
    for library in needed:
        owners = re.findall(r"^([^:]+):", shell(f"dpkg --search '*/{library}'"), re.M)
        assert set(owners) & set(depends), library


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="make dist needs a git clone")
def test_the_tarball_builds_with_clang_and_what_it_installs_needs_no_source(kings, tmp_path):
    make("dist")
    with tarfile.open(BUILD / f"kings-arena-{version()}.tar.gz") as tarball:
        tarball.extractall(tmp_path)
    source = tmp_path / f"kings-arena-{version()}"
    shell(f"make -j2 install CC=clang CFLAGS='-O1 -Werror -frecord-gcc-switches' "
          f"LDFLAGS=-Wl,-rpath,/from/ldflags PREFIX={tmp_path}/installed", source)
    shell(f"rm -r {source.name}", tmp_path)
    program = (tmp_path / "installed/bin/kings").read_bytes()
    assert b"clang version" in program and b"-O1 -Werror" in program and b"/from/ldflags" in program

    # Floating point and all, it plays as the usual build does.
    for bot in "forager", "neural:nodes=300":
        words = f"sim {bot} search:nodes=300 --pairs 8 --seed 1 --csv"
        assert kings.shell(f"installed/bin/kings {words}").stdout == kings(*words.split()).stdout
    kings.shell("PATH=$PWD/installed/bin:$PATH; kings demo --sizes 8 && kings report && "
                "kings init node mine")
    assert len(kings.games()) == 42 and kings.faults() == []
