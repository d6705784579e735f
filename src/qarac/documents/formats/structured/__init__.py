"""Reads JSON, YAML, TOML and XML. Each is parsed into a tree of nodes, and all share one layout."""

from qarac.documents.formats.structured.json import read_json
from qarac.documents.formats.structured.toml import read_toml
from qarac.documents.formats.structured.xml import read_xml
from qarac.documents.formats.structured.yaml import read_yaml

__all__ = ["read_json", "read_toml", "read_xml", "read_yaml"]
