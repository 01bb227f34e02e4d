"""A3M and FASTA files, read as an alignment whose first sequence is the query."""

import io
import re
import string

import numpy as np

from foldlens.alignments.alignment import GAP, UNKNOWN, Alignment
from foldlens.arrays import Array
from foldlens.spec.errors import FoldlensError
from foldlens.spec.limits import FEWEST_RESIDUES, MOST_RESIDUES, MOST_ROWS
from foldlens.spec.residues import LETTERS
from foldlens.spec.upload import Upload

_ANNOTATION = re.compile(r"(ss_(pred|conf|dssp)|sa_dssp|aa_(pred|dssp))\b")  # HH-suite's rows
_LENGTHS_AND_COPIES = re.compile(r"#(\d[\d,]*)\s+(\d[\d,]*)")  # ColabFold's first line
_QUERY = re.compile(r">[^\r\n]*([^>]*)")
_STRAY = re.compile(r"[^A-Za-z-]")
_IGNORED = str.maketrans("", "", string.whitespace + ".")
_NUCLEOTIDE_SHARE = 0.9
_ROWS_AT_ONCE = 2048

_CLASSES = np.full(256, UNKNOWN, dtype=np.uint8)
_CLASSES[list(f"{LETTERS}-".encode())] = range(GAP + 1)
_CLASSES[list(b"BZU")] = _CLASSES[list(b"DEC")]


def read_alignment(file: Upload) -> Alignment:
    """Lower-case letters are insertions, as are columns where the query has a gap."""
    names, sequences = _records(file)
    if not any(letter.isupper() for letter in sequences[0]):
        sequences = [sequence.upper() for sequence in sequences]
    _check_letters(file, names, sequences)
    _check_query(file, sequences[0].replace("-", ""))

    columns = _codes(sequences[0]) != ord("-")
    pieces = []
    for start in range(0, len(sequences), _ROWS_AT_ONCE):
        piece = sequences[start : start + _ROWS_AT_ONCE]
        codes = _codes("".join(piece))
        aligned = codes < ord("a")
        ends = np.cumsum([len(sequence) for sequence in piece])
        widths = np.diff(np.cumsum(np.append(0, aligned))[ends], prepend=0)
        if (wrong := np.flatnonzero(widths != len(columns))).size:
            row = start + wrong[0]
            raise FoldlensError(
                f"{file.name} is ragged: sequence {row + 1} ({names[row]}) has {widths[wrong[0]]} "
                f"columns and the query has {len(columns)}; align the sequences to the query, "
                "with insertions in lower case."
            )
        pieces.append(_in_query_columns(codes, aligned, ends, columns))
    rows, deletions = map(np.concatenate, zip(*pieces, strict=True))
    return Alignment(rows, deletions)


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("ascii"), dtype=np.uint8)


def _in_query_columns(
    codes: Array, aligned: Array, ends: Array, columns: Array
) -> tuple[Array, Array]:
    """Classes and insertion counts [rows, N], from the rows' letters laid end to end."""
    positions = np.flatnonzero(aligned).reshape(len(ends), -1)[:, columns]
    inserted = codes != ord("-")
    inserted[positions] = False
    before = np.cumsum(np.append(0, inserted))
    at_row_start = before[np.append(0, ends[:-1])]
    deletions = np.diff(before[positions], axis=1, prepend=at_row_start[:, None])
    return _CLASSES[codes[positions]], deletions.clip(max=2**16 - 1).astype(np.uint16)


def _records(file: Upload) -> tuple[list[str], list[str]]:
    alignments = file.text.split("\0")  # MMseqs2 ends each with a NUL
    queries = {"".join(match[1].split()) for match in map(_QUERY.search, alignments) if match}
    text = "".join(alignments).strip()
    header = _LENGTHS_AND_COPIES.match(text)
    if len(queries) > 1 or (header and header[2] != "1"):
        raise FoldlensError(
            f"{file.name} holds a complex, and foldlens takes one protein chain; "
            "give the alignment of a single chain."
        )
    if text.count("\n>") >= MOST_ROWS:
        raise FoldlensError(f"{file.name} has over {MOST_ROWS:,} sequences; filter it first.")
    records: list[tuple[str, list[str]]] = []
    for line in map(str.strip, io.StringIO(text, newline=None)):
        if line.startswith(">"):
            records.append((line[1:], []))
        elif line and not line.startswith(("#", ";")):
            if not records:
                raise FoldlensError(
                    f"{file.name} is not an A3M or FASTA file in UTF-8, whose sequences each "
                    "follow a line that starts with '>'; convert it to one."
                )
            records[-1][1].append(line)
    records = [record for record in records if not _ANNOTATION.match(record[0])]
    if not records or not records[0][1]:
        raise FoldlensError(f"{file.name} is empty; give an alignment with the query first.")
    names = [name[:30] for name, _ in records]
    return names, ["".join(lines).translate(_IGNORED).rstrip("*") for _, lines in records]


def _check_letters(file: Upload, names: list[str], sequences: list[str]) -> None:
    for number, (name, sequence) in enumerate(zip(names, sequences, strict=True), start=1):
        if stray := _STRAY.search(sequence):
            raise FoldlensError(
                f"{file.name}: sequence {number} ({name}) holds {stray[0]!r}, which is neither "
                "an amino acid nor a gap; remove it, and give one protein chain."
            )


def _check_query(file: Upload, query: str) -> None:
    if query != query.upper():
        raise FoldlensError(
            f"{file.name}: the first sequence has insertions (lower case), so it cannot be the "
            "query; put the query first, in capitals."
        )
    if not FEWEST_RESIDUES <= len(query) <= MOST_RESIDUES:
        raise FoldlensError(
            f"{file.name}: the query has {len(query):,} residues; give one of "
            f"{FEWEST_RESIDUES} to {MOST_RESIDUES:,}."
        )
    if sum(map(query.count, "ACGTUN")) >= _NUCLEOTIDE_SHARE * len(query):
        raise FoldlensError(
            f"{file.name} holds nucleotides, and foldlens takes proteins; translate it first."
        )
