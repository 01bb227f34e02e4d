"""`foldlens inspect`, which loads no model."""

import json
from pathlib import Path

from foldlens.inputs.a3m import read_alignment
from foldlens.spec.upload import Upload


def inspect(source: str, as_json: bool) -> None:
    alignment = read_alignment(Upload.read(Path(source)))
    query, depth = alignment.query, alignment.depth
    if as_json:
        print(json.dumps({"chains": [{"id": "A", "sequence": query, "msa_depth": depth}]}))
    else:
        print(f"Chain A: {len(query)} residues, alignment depth {depth}\n{query}")
