"""How the mock bot can answer: STYLES that the referee must accept, and FAULTS that it must not.

Each is a function of a mockbot.Call, and a test may pass a function of its own in place of a name.
"""
import gzip
import itertools
import json
import math
import os
import signal
import socket
import struct

LIMIT = 64 * 1024
# Title, colour, bell, an 8-bit CSI raw and in UTF-8, a bidi override, backspace, return, delete.
CONTROL_CODES = b"\x1b]0;owned\x07\x1b[31m\x9b2J\xc2\x9b2J\xe2\x80\xae\x08\r\x7f\xff"
OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


def response(body, status=200, headers=b"", version=b"1.1"):
    return b"HTTP/%s %d Mock\r\n%sContent-Length: %d\r\n\r\n%s" % (
        version, status, headers, len(body), body)


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def plain(call):
    call.send(response(call.body(), headers=b"Content-Type: application/json\r\n"))


def fixed(body, status=200, headers=b""):
    """This reply, whatever was asked."""
    return lambda call: call.send(response(body, status, headers))


def move(square):
    return fixed(json.dumps({"m": square}).encode())


def wrapped(before=b"", after=b"", **options):
    """The right answer, with something around it."""
    return lambda call: call.send(response(before + call.body() + after, **options))


def spelled(template):
    """A move written by the template, in which <x> and <y> are its coordinates."""
    def reply(call):
        if call.kind != "play":
            return plain(call)
        x, y = call.answer()["m"].encode().split(b"|")
        call.send(response(template.replace(b"<x>", x).replace(b"<y>", y)))
    return reply


def greeting(body, status=200):
    """This reply to /ping and /start, and an ordinary one to /play."""
    def reply(call):
        call.answer()
        (plain if call.kind == "play" else fixed(body, status))(call)
    return reply


def raw(data):
    """These bytes, then a close."""
    def reply(call):
        call.keep = False
        call.send(data)
    return reply


def redirect(location, status=301):
    return fixed(b"", status, b"Location: %s\r\n" % location.encode())


def redirects(count, status=301, absolute=False):
    """Adds a slash to the path `count` times, and then answers."""
    def reply(call):
        if call.hops >= count:
            return plain(call)
        origin = "http://" + call.headers["host"] if absolute else ""
        redirect(f"{origin}{call.path}/?{call.query}".rstrip("?"), status)(call)
    return reply


def sized(total):
    """The right answer, padded to exactly this many bytes with its headers."""
    def reply(call):
        head = len(response(b" " * (total - 100))) - (total - 100)
        call.send(response(call.body().ljust(total - head)))
    return reply


def endless(start, piece):
    def reply(call):
        call.send(start)
        while not call.bot.closed.is_set():
            call.send(piece * (1 + 4096 // len(piece)))
    return reply


def drip(start):
    def reply(call):
        for data in itertools.chain([start], itertools.repeat(b" ")):
            call.send(data)
            if call.bot.closed.wait(0.02):
                break
    return reply


def in_pieces(call):
    for byte in response(call.body()):
        call.send(bytes([byte]))


def chunked(call):
    body = call.body()
    call.send(CHUNKED + chunk(body[:3]) + chunk(body[3:]) + b"0\r\nX-Trailer: 1\r\n\r\n")


def hang(call):
    """Says nothing until the referee hangs up."""
    call.keep = False
    call.connection.recv(1)


def reset(call):
    call.keep = False
    call.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def last_words(call):
    """Answers, and refuses whatever comes next."""
    call.bot.sleep("refusing")
    plain(call)


def crash(call):
    assert call.bot.is_script, "this would end the test's own process"
    os.kill(os.getpid(), signal.SIGKILL)


STYLES = {
    "plain": plain,
    "http10": lambda call: raw(response(call.body(), version=b"1.0"))(call),
    "close_delimited": lambda call: raw(OK + b"\r\n" + call.body())(call),
    "http10_close_delimited": lambda call: raw(b"HTTP/1.0 200 OK\r\n\r\n" + call.body())(call),
    "bare_newlines": lambda call: raw(b"HTTP/1.0 200 OK\n\n" + call.body())(call),
    "chunked": chunked,
    "in_pieces": in_pieces,
    "early_hints": lambda call: call.send(b"HTTP/1.1 103 Hints\r\n\r\n" + response(call.body())),
    "folded_header": wrapped(headers=b"X-Note: one\r\n  two\r\n"),
    "html_type": wrapped(headers=b"Content-Type: text/html; charset=latin1\r\n"),
    "status_201": wrapped(status=201),
    "ok_string": greeting(b'{"ok": "true"}'),
    "ok_text": greeting(b"pong"),
    "ok_204": greeting(b"", 204),
    "html_after": wrapped(after=b"\n<html><body>{done}</body></html>"),
    "white_space": wrapped(before=b" \r\n\t"),
    "byte_order_mark": wrapped(before=b"\xef\xbb\xbf"),
    "spaced_numbers": spelled(b'{"m": " <x> | <y> "}'),
    "other_keys": spelled(b'{"M": "0|0", "why": {"m": "0|0", "x": ["}"]}, "m": "<x>|<y>"}'),
    "escaped_bar": spelled(rb'{"m": "<x>\u007c<y>"}'),
    "bare_key": spelled(b'{m:"<x>|<y>"}'),
    "python_dict": spelled(b"{'m': '<x>|<y>'}"),
    "slash_redirect": redirects(1),
    "absolute_redirect": redirects(1, 302, absolute=True),
    "three_redirects": redirects(3, 307),
    "largest": sized(LIMIT),
}

FAULTS = {
    "off_board": move("0|1"),
    "error_500": fixed(b"Traceback: oops", 500),
    "error_404": fixed(b"no such page", 404),
    "error_with_move": wrapped(status=500),
    "error_page_91k": fixed(b"<html>" + b"x" * 91_000, 500),
    "not_ok": fixed(b'{"ok": false}'),
    "empty": fixed(b""),
    "php_warning": wrapped(before=b"<b>Warning</b>: Undefined index\n"),
    "capital_key": spelled(b'{"M": "<x>|<y>"}'),
    "array_move": spelled(b'{"m": [<x>, <y>]}'),
    "comma_move": spelled(b'{"m": "<x>,<y>"}'),
    "unfinished_json": spelled(b'{"m": "<x>|<y>"'),
    "escaped_nul": spelled(rb'{"m": "<x>|<y>\u0000x"}'),
    "raw_nul": spelled(b'{"m": "<x>|<y>\0x"}'),
    "nul_in_key": spelled(rb'{"m\u0000x": "<x>|<y>"}'),
    "deep_json": fixed(b'{"m": ' + b"[" * 30_000 + b"]" * 30_000 + b"}"),
    "control_codes": fixed(CONTROL_CODES + b"\0end", headers=b"X-Note: \x1b[31m\x07\x9b\r\n"),
    "gzip_bomb": lambda call: fixed(gzip.compress(call.body() + b" " * 20_000_000),
                                    headers=b"Content-Encoding: gzip\r\n")(call),
    "not_http": raw(b"SSH-2.0-mock\r\n\r\n"),
    "indented": raw(OK + b'    Content-Type: application/json\r\n\r\n{"m":"2|2"}'),
    "indented_with_tab": raw(OK + b'\tServer: mock\r\n\r\n{"m":"2|2"}'),
    "bad_chunk": raw(CHUNKED + b"zz\r\n"),
    "one_byte_too_long": sized(LIMIT + 1),
    "endless_headers": endless(OK, b"X-More: more\r\n"),
    "endless_header_line": endless(OK + b"X-More: ", b"x"),
    "endless_continues": endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n"),
    "endless_body": endless(OK + b"\r\n", b" "),
    "endless_declared_body": endless(OK + b"Content-Length: 999999999999\r\n\r\n", b" "),
    "endless_chunks": endless(CHUNKED, chunk(b" " * 100)),
    "endless_chunk_extension": endless(CHUNKED + b"1;", b"x"),
    "endless_chunk_padding": endless(CHUNKED, b"1;" + b"x" * 30_000 + b"\r\n \r\n"),
    "endless_trailers": endless(CHUNKED + chunk(b"{}") + b"0\r\n", b"X-More: more\r\n"),
    "endless_trailer_line": endless(CHUNKED + chunk(b"{}") + b"0\r\nX-More: ", b"x"),
    "redirect_loop": redirects(math.inf),
    "four_redirects": redirects(4),
    "redirect_nowhere": fixed(b"", 301),
    "hang": hang,
    "drip_headers": drip(OK + b"X-Slow:"),
    "drip_body": drip(OK + b"Content-Length: 60000\r\n\r\n"),
    "close": raw(b""),
    "close_in_headers": raw(OK + b"Content-Le"),
    "close_in_body": lambda call: raw(response(call.body() + b"   ")[:-3])(call),
    "close_in_chunks": lambda call: raw(CHUNKED + chunk(call.body()))(call),
    "reset": reset,
    # These two answer properly, and do their harm afterwards.
    "last_words": last_words,
    "extra_reply": lambda call: call.send(response(call.body()) + response(b'{"m": "0|0"}')),
    "crash": crash,
}
