"""Coreference: what he, she, it and they refer to."""

from qarac.pronouns.resolver import Resolver
from qarac.pronouns.rewriting import Link, rewrite

__all__ = ["Link", "Resolver", "rewrite"]
