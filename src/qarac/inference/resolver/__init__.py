"""Coreference: what he, she, it and they refer to."""

from qarac.inference.resolver.resolver import Resolver
from qarac.inference.resolver.rewriting import Link, rewrite

__all__ = ["Link", "Resolver", "rewrite"]
