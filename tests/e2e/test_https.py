"""Bots that speak HTTPS, and the certificates that the referee trusts."""
import os
import re
import ssl

import pytest

from certificates import self_signed
from driver import unwrapped
from interruptions import PATIENT, SMALL, WAITING
from namespaces import isolated, replace_file

SYSTEM_CA_FILE = ssl.get_default_verify_paths().openssl_cafile


@pytest.fixture
def tls(kings):
    return self_signed(kings.directory / "ca.pem")


@pytest.mark.parametrize("keepalive", [False, True])
def test_a_certificate_in_the_ca_file_is_trusted(kings, mock, tls, keepalive):
    bot = mock(tls=tls, keepalive=keepalive)
    kings("run", bot.url, "reference", "--pairs=1", "--ca-file=ca.pem", *SMALL)
    assert len(kings.games()) == 2 and kings.faults() == [] and bot.overlaps == []


@pytest.mark.parametrize("options", [[], ["--ca-file=other.pem"]])
def test_an_untrusted_certificate_is_named(kings, mock, tls, options):
    bot = mock(tls=tls)
    self_signed(kings.directory / "other.pem")
    run = kings("play", bot.url, "reference", "--grace=0", *options)
    assert re.search("certificate is not trusted.*--ca-file", run.stderr)
    [fault] = kings.faults()
    assert fault["reason"] == "absent" and "certificate is not trusted" in fault["detail"]
    assert "--ca-file" in kings("check", bot.url, *options, code=1).stdout
    assert bot.requests == []


def test_a_trusted_certificate_for_another_name_is_refused(kings, mock):
    bot = mock(tls=self_signed(kings.directory / "ca.pem", "DNS:elsewhere.invalid"))
    game = kings.play(bot.url, "reference", "--grace=0", "--ca-file=ca.pem")
    assert "certificate is not trusted" in game["detail"] and bot.requests == []


@pytest.mark.parametrize("options", [[], ["--ca-file=ca.pem"]], ids=["system", "given"])
@isolated
def test_the_certificates_are_read_once(kings, mock, tls, options):
    """Parsing them for each connection would stall the referee, and so stop every bot's clock."""
    replace_file(os.path.realpath(SYSTEM_CA_FILE), kings.directory / "ca.pem")
    bot = mock(tls=tls)
    held = bot.hold(on="ping")
    run = kings.start("run", bot.url, "reference", "--pairs=1", *options, *SMALL, *PATIENT)
    run.wait_until(held.reached.is_set)
    (kings.directory / "ca.pem").write_text("")
    held.release()
    run.finish()
    assert len(kings.games()) == 2 and kings.faults() == []


def test_the_ca_file_is_kept_for_resume_a_final_and_a_replay(kings, mock, tls):
    bot = mock(tls=tls, asleep="refusing")
    run = kings.start("run", f"a={bot.url}", "reference", "--ca-file=ca.pem", "--pairs=1",
                      "--name=league", *SMALL, *PATIENT)
    run.wait_for(WAITING)
    run.process.kill()
    run.finish(None)
    bot.wake()
    kings.shell("mkdir away && cd away && kings resume --db ../arena.db --grace=0")
    kings("run", "--format=knockout", "--from=league", "--pairs=1", "--grace=0", *SMALL)
    kings.shell(kings("show", 1, "--json").json()["replay"] + " --grace=0")
    assert len(kings.games()) >= 5 and kings.faults() == []


@pytest.mark.parametrize("content, cause", [
    (None, "cannot find"), (b"", "holds no certificate"), (b"\x30\x82\x01\xff", "PEM form")])
def test_a_wrong_ca_file_is_refused(kings, content, cause):
    if content is not None:
        (kings.directory / "ca.pem").write_bytes(content)
    assert cause in kings("run", "reference", "random", "--ca-file=ca.pem", code=2).stderr
    assert kings.games() == []


def test_a_damaged_ca_file_is_no_fault_of_the_bot(kings, mock, tls):
    (kings.directory / "bad.pem").write_text(
        "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
    bot = mock(tls=tls)
    for command in ["run", "reference", "--grace=0"], ["check"]:
        run = kings(*command, bot.url, "--ca-file=bad.pem", code=4)
        assert "cannot read the certificates" in unwrapped(run.stderr)
    assert kings.games() == []
