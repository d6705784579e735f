"""Draws small PDFs for tests. Positions are in points from the top left of a 600 by 800 page."""

import io

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

BOLD = "Helvetica-Bold"


def drawn(*pages, **options):
    """A file whose pages are each drawn by a function of the canvas."""
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(600, 800), **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def write(canvas, lines):
    for x, y, line, size, font in lines:
        canvas.setFont(font, size)
        canvas.drawString(x, 800 - y, line)


def pdf(*pages, **options):
    """A file whose pages are lists of lines, or else pictures."""

    def drawing(page):
        if isinstance(page, list):
            return lambda canvas: write(canvas, page)
        return lambda canvas: canvas.drawImage(page, 0, 0, 600, 800)

    return drawn(*map(drawing, pages), **options)


def text(x, y, *lines, size=10, font="Helvetica", align=0):
    """Lines from `y` down. `align` is 0 if they start at `x`, 0.5 if centred, and 1 if they end there."""
    return [
        (x - align * stringWidth(line, font, size), y + 1.2 * size * i, line, size, font)
        for i, line in enumerate(lines)
    ]


def grid(y, *rows):
    return [
        text(50 + 120 * column, y + 14 * number, cell)[0]
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell
    ]
