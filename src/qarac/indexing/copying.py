"""Copies an index from one store to another, with its vectors."""

import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from qarac.aliases import Progress
from qarac.errors import InputError
from qarac.indexing.encoders import loadable_name
from qarac.store import is_url
from qarac.store.protocol import Store
from qarac.store.records import Content, EncoderRecord, by_digest


def copy(source: Store, target: Store, notes: Iterable[str], progress: Progress) -> None:
    """Copy an index, with the named kinds of `notes`. Running it again finishes an interrupted copy."""
    if source.location == target.location:
        raise InputError("An index can't be copied onto itself")
    with source.reading(), target.writing():
        roots, files = source.roots(), source.files()
        unfinished = [replace(root, complete=False) for root in roots]
        encoder = _encoder(source, target)
        if target.roots() and (target.roots(), target.encoder()) != (unfinished, encoder):
            raise InputError(f"There is an index at {target.location} already")
        if encoder and not target.roots():
            _copy_adapted_models(source, target, encoder)
            target.set_encoder(encoder, lambda passages: np.empty((0, 0), np.int8))
        target.update(
            roots=unfinished,
            files=[file for file in files if not file.digest],
            drop_files=list(set(target.files()) - set(files)),
        )
        documents, copied = by_digest(files), target.readings()
        for done, (digest, held) in enumerate(documents.items()):
            progress(done, len(documents))
            target.update(files=held, content=None if digest in copied else whole(source, digest))
        for kind in notes:
            target.save_notes(kind, source.notes(kind))
        target.update(roots=roots)
    progress(1, 1)


def whole(store: Store, digest: str) -> Content:
    """Return a stored document together with its tables."""
    return replace(store.content(digest), tables=list(map(store.table, store.outlines(digest))))


def _encoder(source: Store, target: Store) -> EncoderRecord | None:
    """Return the encoder to record in the target. A server can't hold an adapted model, so that stays put."""
    encoder = source.encoder()
    if encoder and is_url(target.location):
        return replace(encoder, name=loadable_name(source, encoder.name))
    return encoder


def _copy_adapted_models(source: Store, target: Store, encoder: EncoderRecord) -> None:
    if encoder.name.startswith("./"):
        for folder in Path(source.location).glob("adapted-*"):
            shutil.copytree(folder, Path(target.location, folder.name), dirs_exist_ok=True)
