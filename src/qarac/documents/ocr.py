"""Text from pictures of pages, through the extra `ocr`."""

from importlib.util import find_spec


def ocr_available() -> bool:
    """Whether scanned pages can be read. Imports nothing."""
    return find_spec("rapidocr") is not None
