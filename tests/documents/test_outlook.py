import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.documents import parse
from qarac.errors import UnreadableError

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF
SUBJECT, SENT, SENDER, ADDRESS, BODY, RTF, HTML = 0x37, 0x39, 0xC1A, 0xC1F, 0x1000, 0x1009, 0x1013
KIND, NAME, DATA, METHOD, FILE_NAME, CONTENT_ID = 0xC15, 0x3001, 0x3701, 0x3705, 0x3707, 0x3712
CODEPAGE, SMTP = 0x3FFD, 0x39FE
THIRD_OF_APRIL = (1_775_207_700 + 11_644_473_600) * 10**7
HEADING = "Piano delivery, from Ann Lee, 3 April 2026"
WORDS = st.sampled_from(["piano", "Zoë", "-20", "3-5", "50µg", "€1,250.50", "it’s", "7%"])


def compound_file(tree):
    """Write nested dicts of short streams as a compound file, with all of them in its mini stream."""
    entries, mini, mini_fat = [], bytearray(), []

    def chain(table, length):
        first = len(table)
        table += [*range(first + 1, first + length), END][:length]
        return first if length else END

    def add(name, node):
        entry = {"name": name, "kind": 1, "right": FREE, "child": FREE, "start": 0, "size": 0}
        number = len(entries)
        entries.append(entry)
        if isinstance(node, bytes):
            entry.update(kind=2, start=chain(mini_fat, -(-len(node) // 64)), size=len(node))
            mini.extend(node + bytes(-len(node) % 64))
        else:
            for child in [add(*item) for item in node.items()]:
                entries[child]["right"], entry["child"] = entry["child"], child
        return number

    def packed(name, kind, right, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, right, child)
        return struct.pack("<64sHBB3I36xIQ", *fields, start, size)

    add("Root Entry", tree)
    entries[0].update(kind=5, start=1, size=len(mini))
    directory = b"".join(packed(**entry) for entry in entries)
    table = struct.pack(f"<{len(mini_fat)}I", *mini_fat)
    runs = [run + bytes(-len(run) % 512) for run in (bytes(mini), table, directory)]
    fat = [0xFFFFFFFD]
    _, table_start, directory_start = (chain(fat, len(run) // 512) for run in runs)
    counts = (1, directory_start, 0, 4096, table_start, len(runs[1]) // 512, END, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    sectors = [header + struct.pack("<9I", *counts), struct.pack(f"<{len(fat)}I", *fat)]
    return b"".join([sector.ljust(512, b"\xff") for sector in sectors] + runs)


def storage(properties, header=8, encoding="utf-16-le"):
    streams, table = {}, bytes(header)
    for pid, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HH4xQ", 0x40 if pid == SENT else 0x3, pid, value)
            continue
        kind = 0x102 if isinstance(value, bytes) else 0x1F if encoding == "utf-16-le" else 0x1E
        data = value if isinstance(value, bytes) else value.encode(encoding)
        streams[f"__substg1.0_{pid:04X}{kind:04X}"] = data
        table += struct.pack("<HH4xQ", kind, pid, len(data))
    return streams | {"__properties_version1.0": table}


def message(properties, attachments=(), header=32, encoding="utf-16-le"):
    usual = {SUBJECT: "Piano delivery", SENDER: "Ann Lee", ADDRESS: "/O=X", SENT: THIRD_OF_APRIL}
    recipients = [{NAME: "Tom Reed", SMTP: "tom@example.org", KIND: 1}, {NAME: "Eva", KIND: 2}]
    return (
        storage(usual | properties, header, encoding)
        | {f"__recip_version1.0_#{n:08X}": storage(one) for n, one in enumerate(recipients)}
        | {f"__attach_version1.0_#{n:08X}": one for n, one in enumerate(attachments)}
    )


def test_a_message_is_laid_out_as_other_mail_is(load):
    assert load("a.msg", compound_file(message({BODY: "It comes on 17 April.\r\n"}))).quotes == [
        HEADING,
        "This email was sent by Ann Lee to Tom Reed <tom@example.org> on 3 April 2026, 09:15 UTC.",
        "It was copied (Cc) to Eva.",
        "Its subject is “Piano delivery”.",
        "It comes on 17 April.",
    ]


def test_attached_files_and_messages_are_read(load):
    inner = message({SUBJECT: "Stool", BODY: "The stool is red."}, header=24)
    attachments = [
        storage({METHOD: 1, FILE_NAME: "costs.csv", DATA: b"Item,Cost\nPiano,900\n"}),
        storage({METHOD: 5}) | {"__substg1.0_3701000D": inner},
        storage({METHOD: 1, FILE_NAME: "logo.png", CONTENT_ID: "logo", DATA: b"no"}),
        storage({METHOD: 5}),
    ]
    mail = load("a.msg", compound_file(message({RTF: b"LZFu"}, attachments)))
    assert mail.place("900").section == (HEADING, "costs.csv")
    assert mail.place("is red").section[-1] == "Stool, from Ann Lee, 3 April 2026"
    assert mail.omissions == (
        "small inline picture, taken for a logo (attachment logo.png)",
        "a body that is only in compressed RTF (attachment body.rtf)",
        "damaged (attachment 4)",
    )


def test_another_kind_of_file_is_refused():
    with pytest.raises(UnreadableError, match=r"not a \.msg file"):
        parse(compound_file({"WordDocument": b"text"}), ".msg")


@given(
    words=st.lists(WORDS, min_size=1, max_size=40),
    encoding=st.sampled_from(["utf-16-le", "cp1252"]),
    is_html=st.booleans(),
)
def test_every_word_and_number_comes_back(words, encoding, is_html):
    markup = "".join(f"<i>{word}</i> " for word in words).encode("cp1252")
    body = {HTML: markup} if is_html else {BODY: " ".join(words)}
    data = compound_file(message({CODEPAGE: 1252} | body, encoding=encoding))
    assert parse(data, ".msg").text.split()[-len(words) :] == words
