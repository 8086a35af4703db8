import pickletools
import random

import pytest

from crashlens.parsers.dumps.plain_pickle import load_plain
from crashlens.parsers.dumps.torch_pickle import is_narrow, load_if_narrow

TEXT = b"X\x01\x00\x00\x00aq\x00"


def test_a_real_dump_is_in_the_dialect_and_reads_the_same(data):
    dump = (data / "recorder" / "nccl_trace_rank_0").read_bytes()
    assert load_if_narrow(dump) == load_plain(dump)


@pytest.mark.parametrize(
    "body",
    [
        b"cos\nsystem\n",
        b"]r\xff\xff\xff\x7f",
        b"X\xff\xff\xff\x7fa",
        TEXT + b"h\x00\x86h\x00\x86",
        TEXT + b"h\x00\x86q\x01",
        TEXT + b"h\x00\x86(eq\x01",
        TEXT + b"h\x00\x86(uq\x01",
        b"K\x01K\x02\x86",
        b"G" + bytes(8),
        b"\x8a\x09" + bytes(9),
    ],
)
def test_what_could_harm_the_unpickler_is_outside_the_dialect(body):
    assert not is_narrow(b"\x80\x02" + body + b".")


def test_no_damage_smuggles_an_opcode_in(data):
    dump, chance = (data / "recorder" / "nccl_trace_rank_0").read_bytes(), random.Random(0)
    passed = 0
    for _ in range(300):
        at = chance.randrange(2, len(dump))
        damaged = dump[:at] + bytes([chance.choice(b"cRXhqr(eu.\x85\x86\x8a\x93")]) + dump[at + 1 :]
        if is_narrow(damaged) and load_if_narrow(damaged) is not None:
            passed += 1
            assert {op.code for op, _, _ in pickletools.genops(damaged)} <= set(
                "\x80.XhjqrKMJN\x88\x89\x8a(]}eu\x86"
            )
    assert passed
