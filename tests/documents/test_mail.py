import base64
import re
import textwrap
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qarac.documents import parse
from qarac.errors import UnreadableError

HEADING = "Piano delivery, from Ann Lee, 3 April 2026"
HEADER = (
    "From: Ann Lee <ann@example.org>\nTo: Tom Reed <tom@example.org>\nCc: eva@example.org\n"
    "Date: Fri, 3 Apr 2026 09:15:00 +0100\nSubject: Piano delivery\n"
)
WROTE = "On Thu, 2 Apr 2026 at 17:40, Tom Reed <tom@example.org> wrote"
WORDS = st.sampled_from(
    ["piano", "Zoë", "crate", "-20", "3-5", "50µg", "€1,250.50", "10⁶", "R&D", "a<b", "From", "7%"]
)


def eml(body, content_type="text/plain; charset=utf-8", header=HEADER):
    body = body.encode() if isinstance(body, str) else body
    return f"{header}Content-Type: {content_type}\n\n".encode() + body


def composed(body="See the attachment.", subject="Piano delivery", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ann Lee <ann@example.org>", subject
    message["Date"] = "Fri, 3 Apr 2026 09:15:00 +0100"
    message.set_content(body, **options)
    return message


def mbox(*messages):
    return b"".join(b"From - Fri Apr  3 09:15:00 2026\n" + raw + b"\n\n" for raw in messages)


def test_a_message_is_cited_by_its_subject_sender_and_date(load):
    mail = load("a.eml", eml("It comes on 17 April."))
    assert mail.quotes[1:] == [
        "This email was sent by Ann Lee <ann@example.org> to Tom Reed <tom@example.org>"
        " on 3 April 2026, 09:15 UTC+01:00.",
        "It was copied (Cc) to eva@example.org.",
        "Its subject is “Piano delivery”.",
        "It comes on 17 April.",
    ]
    assert mail.place("17 April").section == (HEADING,)


def test_a_long_subject_leaves_room_for_the_sender_and_date(load):
    mail = load("a.eml", composed("Noted.", "Invoice 123456 " * 20).as_bytes())
    assert mail.place("Noted").section[0].endswith("123456…, from Ann Lee, 3 April 2026")


@pytest.mark.parametrize(
    "subject",
    [
        b"=?utf-8?q?Caf=C3?=\n =?utf-8?q?=A9_for_?= =?iso-8859-1?q?=8050?=",
        b"=?iso-8859-1?b?" + base64.b64encode("Café for".encode()) + b"?= \xe2\x82\xac50",
        "Café for €50".encode(),
    ],
)
def test_headers_are_decoded(load, subject):
    mail = load("a.eml", b"Date: last week\nSubject: " + subject + b"\n\nYes.")
    assert mail.title == "Café for €50, last week"


@pytest.mark.parametrize("charset", ["", "us-ascii", "utf-8", "iso-8859-1", "no-such"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_wrong_or_missing_charset_changes_nothing(load, charset, encoding):
    text = "The café’s bill came to €50, which is about £43."
    assert (
        text in load("a.eml", eml(text.encode(encoding), f"text/plain; charset={charset}")).quotes
    )


def test_wrapped_and_flowed_lines_are_joined(load):
    wrapped = "The movers will bring the piano to the side door of the\nTown Hall on 17 April.\n"
    assert wrapped.replace("\n", " ").strip() in load("a.eml", eml(wrapped)).quotes
    flowed = eml(
        "It costs 12 \n50 for  \nEva.\n >5 kg is extra.", "text/plain; format=flowed; delsp=yes"
    )
    assert load("a.eml", flowed).quotes[-2:] == ["It costs 1250 for Eva.", ">5 kg is extra."]


def test_greater_than_is_not_a_quotation_mark(load):
    mail = load(
        "a.eml", eml("Rates:\n\n>10 kg: £5\n> 20 kg: £9\n\n> Is it heavy?\n> >30 kg, I mean.")
    )
    assert ">10 kg: £5" in mail.text
    assert mail.place("> 20 kg").section == (HEADING,)
    assert mail.place(">30 kg").section[:2] == (HEADING, "Quoted text")


def test_html_keeps_its_tables_and_its_headings_stay_inside_the_message(load):
    message = composed("Costs Item Cost Piano 900 Stool 40")
    table = "<tr><th>Item<th>Cost<tr><td>Piano<td>900<tr><td>Stool<td>40"
    message.add_alternative(f"<h1>Costs</h1><table>{table}</table>", subtype="html")
    assert load("a.eml", message.as_bytes()).place("Cost: 900").section == (HEADING, "Costs")
    assert parse(message.as_bytes(), ".eml").tables[0].headers == ("Item", "Cost")


def test_a_stub_gives_way_to_the_full_body(load):
    message = composed("See HTML.")
    message.add_alternative("<p>The piano comes on 17 April at noon.</p>", subtype="html")
    assert load("a.eml", message.as_bytes()).quotes[-1] == "The piano comes on 17 April at noon."


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        (f"{WROTE}:\n> The van is\n> booked.\n\nIt comes at noon.", "plain"),
        (
            f"It comes at noon.\n\n{WROTE.replace('<', '<' + chr(10))}:\n\n> The van is booked.",
            "plain",
        ),
        (f"It comes at noon.\n\n> {WROTE}:\n>\n> The van is booked.", "plain"),
        (
            f"<div>{WROTE.replace('<', '&lt;')}:</div>"
            "<blockquote>The van is booked.</blockquote>It comes at noon.",
            "html",
        ),
    ],
)
def test_a_quoted_message_is_read_under_its_attribution(load, body, subtype):
    mail = load("a.eml", eml(body, f"text/{subtype}"))
    assert mail.place("The van is booked.").section == (HEADING, WROTE)
    assert mail.place("It comes at noon.").section == (HEADING,)


@pytest.mark.parametrize(("subtype", "line_end"), [("plain", "\n"), ("html", "<br>")])
def test_an_outlook_header_block_starts_a_quoted_message(load, subtype, line_end):
    body = (
        "Agreed.\n\n-----Original Message-----\nFrom: Tom Reed [mailto:tom@example.org]\n"
        "Sent: 2 April 2026 17:40\nTo: Ann Lee; Eva\nCole; Max\nSubject: Van\n\nThe van is booked."
    )
    mail = load("a.eml", eml(body.replace("\n", line_end), f"text/{subtype}"))
    assert mail.place("booked").section == (HEADING, "Van, from Tom Reed, 2 April 2026 17:40")
    assert "to Ann Lee; Eva Cole; Max on 2 April" in mail.text


def test_an_itinerary_or_a_report_of_a_letter_is_the_senders_own(load):
    body = "From: Leeds\nTo: York\nDate: 4 May\n\nOn 3 March the tuner wrote:\n\nIt is flat."
    assert {place.section for place in load("a.eml", eml(body)).places} == {(HEADING,)}


@pytest.mark.parametrize("order", [1, -1])
def test_a_quoted_reply_is_one_witness(load, order):
    first = eml("The van is booked for the morning of 17 April. It costs £90.")
    quote = "> The van is booked for\n> the morning of 17 April.\n"
    absent = "Eva wrote:\n> The stairs are 80 cm wide at the turn.\n"
    reply = eml(f"Good.\n\n{WROTE}:\n{quote}\n{absent}", header="From: Max\nSubject: Re\n")
    box = load("a.mbox", mbox(*[first, reply, reply][::order]))
    assert box.title == "Mailbox"
    assert box.text.count("van is booked") == box.text.count("80 cm") == 1
    assert box.place("van is booked").section == (HEADING,)
    assert box.place("80 cm").section == ("Re, from Max", "Eva wrote")


def test_a_quotation_with_another_number_is_kept(load):
    box = load("a.mbox", mbox(eml("The van costs 90 a day."), eml("> The van costs 95 a day.")))
    assert "The van costs 95 a day." in box.quotes


def test_a_bad_message_costs_only_itself(load):
    nested = eml("<div>" * 9_000, "text/html")
    box = load("a.mbox", mbox(nested, eml(">From the top.\n\nFrom here on\nNote: it is free.")))
    assert box.place("From the top.").section == box.place("it is free").section == (HEADING,)
    assert box.omissions == ("nested more than 200 levels deep (message 1)",)


def test_attachments_are_cited_inside_their_message(load):
    message = composed()
    message.add_attachment("Item,Cost\nPiano,900\n", subtype="csv", filename="coûts.csv")
    message.add_attachment(b"no", "application", "pdf", filename="broken.pdf")
    message.add_attachment(b"no", "application", "zip", filename="model.blend")
    message.add_attachment(b"no", "image", "png", filename="logo.png", disposition="inline")
    message.add_attachment(composed("The stool is red.", "Stool"))
    mail = load("a.eml", message.as_bytes())
    assert mail.place("900").part == "coûts.csv"
    assert mail.place("900").section == (HEADING, "coûts.csv")
    assert mail.place("is red").section[::2] == (HEADING, "Stool, from Ann Lee, 3 April 2026")
    logo, unsupported, broken = mail.omissions
    assert logo == "small inline picture, taken for a logo (attachment logo.png)"
    assert unsupported == "unsupported format (attachment model.blend)"
    assert broken.endswith("(attachment broken.pdf)")


def test_a_raw_file_name_is_read_and_endless_parameters_are_not(load):
    data = eml("The stool is red.", f'text/plain; name="coûts.txt"; a="{";" * 200_000}')
    assert load("a.eml", data).place("is red").part == "coûts.txt"


def test_a_message_attached_in_base64_is_read(load):
    header = f"{HEADER}Content-Transfer-Encoding: base64\n"
    data = eml(base64.encodebytes(eml("The stool is red.")), "message/rfc822", header)
    assert load("a.eml", data).place("is red").part == "attached message"


def test_a_file_without_a_header_is_refused():
    with pytest.raises(UnreadableError, match="not an email"):
        parse(b"\x89PNG\0\0", ".eml")


@given(
    paragraphs=st.lists(st.lists(WORDS, min_size=1, max_size=30), min_size=1, max_size=4),
    form=st.sampled_from(["wrapped", "quoted", "html"]),
    cte=st.sampled_from(["8bit", "base64", "quoted-printable"]),
    suffix=st.sampled_from([".eml", ".mbox"]),
)
def test_every_word_and_number_comes_back(paragraphs, form, cte, suffix):
    texts = [" ".join(["Note", *words]) for words in paragraphs]
    if form == "html":
        escaped = (text.replace("&", "&amp;").replace("<", "&lt;") for text in texts)
        body = "".join(f"<p><b>{text[:2]}</b>{text[2:]}</p>" for text in escaped)
    else:
        body = "\n\n".join(textwrap.fill(text, 40, break_on_hyphens=False) for text in texts)
        body = textwrap.indent(body, "> " * (form == "quoted"))
    data = composed(body, subtype="html" if form == "html" else "plain", cte=cte).as_bytes()
    if suffix == ".mbox":
        data = mbox(re.sub(rb"(?m)^(>*From )", rb">\1", data))
    expected = " ".join(texts).split()
    assert parse(data, suffix).text.split()[-len(expected) :] == expected
