"""Lays out the documents and questions of each split as `qarac eval` and `qarac corpora` read them.

python questions/gather.py --data FOLDER OUTPUT

It needs `apt-get` and `dpkg` of Debian 12, and CUAD in the data folder.
"""

import argparse
import gzip
import json
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def unpack(collection: dict[str, Any], target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            ["apt-get", "download", "-qq", collection["package"]], cwd=scratch, check=True
        )
        subprocess.run(
            ["dpkg", "--extract", next(Path(scratch).glob("*.deb")), scratch], check=True
        )
        folder = Path(scratch, collection["folder"])
        for path in (path for pattern in collection["files"] for path in folder.glob(pattern)):
            copy = target / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()

    with gzip.open(options.data / "cuad/contracts.jsonl.gz") as lines:
        contracts = {row["file"]: row["text"] for row in map(json.loads, lines)}
    questions: dict[Path, str] = {}
    for name, collection in tomllib.loads((HERE / "collections.toml").read_text("utf-8")).items():
        split = options.output / f"questions-{collection['split']}"
        target = split / "documents" / name
        if not target.exists():
            target.mkdir(parents=True)
            if "package" in collection:
                unpack(collection, target)
            for title, file in collection.get("contracts", {}).items():
                (target / title).write_text(contracts[file], "utf-8")
        questions[split] = questions.get(split, "") + (HERE / f"{name}.jsonl").read_text("utf-8")
    for split, text in questions.items():
        (split / "questions.jsonl").write_text(text, "utf-8")
    for claims in HERE.glob("claims/*.jsonl"):
        shutil.copyfile(claims, options.output / f"questions-{claims.stem}/claims.jsonl")
    invented = options.output / "questions-train/documents/invented"
    shutil.copytree(HERE / "claims/invented", invented, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
