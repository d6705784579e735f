"""Saves the files that are dropped on the page, and only ever inside the served folder."""

import errno
import os
import re
import secrets
import shutil
from collections.abc import AsyncIterable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from qarac.errors import InputError, writing_to
from qarac.server.messages import Failure, Saved
from qarac.server.replies import Reply

MAX_PATH_CHARACTERS = 1000
MAX_NAME_BYTES = 255
UNFINISHED = ".qarac-upload-"  # Hidden, so that half a file is never indexed.

_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f\\]" + r'|[:*?"<>|]|[. ]$' * (os.name == "nt"))
_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}

RelativePath = Annotated[
    str,
    Query(min_length=1, max_length=MAX_PATH_CHARACTERS, description="With forward slashes."),
]


def files(folder: Path | None) -> APIRouter:
    """Build the route for uploads into `folder`. Without a folder, it refuses them all."""
    router = APIRouter(tags=["contents"])

    @router.put(
        "/files",
        status_code=201,
        response_model=Saved,
        responses={409: {"model": Failure, "description": "The file exists"}},
        openapi_extra={"requestBody": _BODY},
    )
    async def upload(request: Request, path: RelativePath, overwrite: bool = False) -> Reply:
        """Save the body as a file in the served folder, where it is then indexed."""
        if folder is None:
            raise HTTPException(
                403, "This server takes no files. `qarac open` starts one that does."
            )
        try:
            await _save(request.stream(), folder, path, overwrite)
        except FileExistsError as error:
            raise HTTPException(409, f"{path} is already in the folder") from error
        except ClientDisconnect as error:
            raise InputError("The upload was cut off") from error
        except OSError as error:
            if error.errno not in (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ):
                raise
            raise InputError(f"That name can't be used: {error.strerror}") from error
        return Reply(Saved(path), 201)

    return router


async def _save(chunks: AsyncIterable[bytes], folder: Path, name: str, overwrite: bool) -> None:
    """Receive a file under a temporary name, so that it appears whole or not at all."""
    if _target(folder, name).exists() and not overwrite:
        raise FileExistsError
    unfinished = folder / f"{UNFINISHED}{secrets.token_hex(8)}"
    try:
        with writing_to(folder), unfinished.open("xb") as stream:
            async for chunk in chunks:
                await run_in_threadpool(stream.write, chunk)
        target = _target(folder, name)  # The folder may have changed during a slow upload.
        target.parent.mkdir(parents=True, exist_ok=True)
        if overwrite and target.exists():
            shutil.copymode(target, unfinished)
        else:
            target.touch(exist_ok=False)  # Of two uploads with one name, only one gets it.
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _target(folder: Path, name: str) -> Path:
    """Return where a file of this name belongs. Refuse a name that could lead anywhere else."""
    path, parts = folder, name.split("/")
    for number, part in enumerate(parts, 1):
        if part in ("", ".", "..") or _FORBIDDEN.search(part):
            raise InputError("A file's name must be a plain path inside the folder")
        if len(part.encode()) > MAX_NAME_BYTES:
            raise InputError(f"The name of a file or folder has at most {MAX_NAME_BYTES} bytes")
        if part.startswith((".", "~$")):
            raise InputError(f"{part} is hidden, and qarac doesn't read hidden files")
        path /= part
        if path.is_symlink() or path.resolve() != path:
            raise InputError(f"{part} is a link, and files are not saved through links")
        if path.exists() and not (path.is_file() if number == len(parts) else path.is_dir()):
            raise InputError(f"{name} can't be saved, because {part} is in its way")
    return path
