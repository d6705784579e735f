"""Files from the Hugging Face hub: fetching them, and checking that they are still as published."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from qarac.errors import QaracError


def download(repository: str, revision: str | None, files: Sequence[str]) -> Path:
    """Return the folder with these files of a hub model. The network is used only if one is absent."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    for name in files:
        path = try_to_load_from_cache(repository, name, revision=revision)
        if not isinstance(path, str):
            path = hf_hub_download(repository, name, revision=revision)
        folder = Path(path).parents[name.count("/")]
        revision = folder.name
    return folder


def cause_of(error: Exception) -> str:
    """Say why a download failed. The hub's client blames the connection for nearly every cause."""
    from huggingface_hub import errors

    cause = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) else error
    if isinstance(cause, errors.OfflineModeIsEnabled):
        return "offline mode is on. Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one run."
    if isinstance(cause, errors.HfHubHTTPError):
        status = cause.response.status_code
        if status == 403:
            return (
                "access was refused (HTTP 403). A proxy or firewall may block the hub, or the "
                "model may need an HF_TOKEN."
            )
        if status == 429 or status >= 500:
            return f"the hub is busy or down (HTTP {status}). Try again later."
    return str(error).strip().partition("\n")[0]


def verify(file: Path, sha256: str | None) -> None:
    """Refuse a download that has changed on disk.

    Args:
        sha256: The published digest. Without it, the name of the blob that `file` links to is used,
            where the hub's cache has links.
    """
    blob = file.resolve()
    if not re.fullmatch(r"[0-9a-f]{64}", expected := sha256 or blob.name):
        return
    with blob.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != expected:
            raise QaracError(
                f"The downloaded weights in {blob} are damaged. Delete that file, and qarac will "
                "download it again."
            )
