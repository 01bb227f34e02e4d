import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldlens import FoldlensError
from foldlens.alignments.alignment import GAP
from foldlens.inputs.a3m import read_alignment
from foldlens.inputs.chemistry import Topology
from foldlens.inputs.structures import read_structure
from foldlens.runs.reference import match_reference
from foldlens.spec.requests import Structure
from foldlens.spec.residues import (
    LETTERS,
    Residue,
    format_residue_list,
    numbered,
    parse_residue_list,
    sequence_of,
)
from foldlens.spec.sites import parse_places, places
from foldlens.spec.upload import Upload
from tests.samples import chey, parsed, random_walk

CLEAN = ">query\nMKWVTF\n>one\nMRaaW-TF\n>two\nk-KWIDF\n"


def test_rows_and_insertions():
    alignment = parsed(CLEAN)
    assert ["".join((LETTERS + "-")[kind] for kind in row) for row in alignment.rows] == [
        "MKWVTF",
        "MRW-TF",
        "-KWIDF",
    ]
    assert alignment.deletions.tolist() == [[0] * 6, [0, 0, 2, 0, 0, 0], [1, 0, 0, 0, 0, 0]]
    assert alignment.coverage().tolist() == pytest.approx([2 / 3, 1, 1, 2 / 3, 1, 1])
    assert alignment.entropy()[[0, 2, 3]].tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN.replace("\n", " \n\n"),
        CLEAN.rstrip(),
        "#6\t1\n" + CLEAN + "\0",
        CLEAN.replace("MKWVTF", "MKW\nVTF*"),
        CLEAN.replace(">one", ">caf\xe9").encode("latin-1"),
        CLEAN.replace(">one", ">a\x0cname\u2028with\x85breaks"),
        ">ss_pred\nCCHHHC\n>ss_conf\n998877\n" + CLEAN,
        ">query\n.MK..WVTF\n>one\n.MRaaW-TF\n>two\nk-K..WIDF\n",
        ">query\n-MK--WVTF\n>one\n-MRAAW-TF\n>two\nK-K--WIDF\n",
    ],
)
def test_a_file_as_it_is_really_saved_reads_as_the_clean_one(saved):
    found, clean = parsed(saved), parsed(CLEAN)
    assert np.array_equal(found.rows, clean.rows)
    assert np.array_equal(found.deletions, clean.deletions)


def test_gzip(tmp_path):
    (tmp_path / "a.a3m.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert Upload.read(tmp_path / "a.a3m.gz") == Upload("a.a3m", CLEAN.encode())
    (tmp_path / "a.a3m.gz").write_bytes(gzip.compress(CLEAN.encode())[:-9])
    with pytest.raises(FoldlensError, match="Cannot read"):
        Upload.read(tmp_path / "a.a3m.gz")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (">query\n", "is empty"),
        (CLEAN + ">short\nMKW\n", r"ragged: sequence 4 \(short\) has 3 columns"),
        (CLEAN + ">cut\n", "ragged: sequence 4"),
        (">dna\nACGTACGTTTGACNA\n", "nucleotides"),
        (">rna\nacguacguuugaca\n", "nucleotides"),
        ("# STOCKHOLM 1.0\nquery MKWVTF\n//\n", "not an A3M or FASTA"),
        ("#6,6\t1,1\n>101\t102\nMKWVTFMKWVTF\n", "complex"),
        (">101\nMKWVTF\n\0>102\nFTVWKM\n\0", "complex"),
        (">two chains\nMKWVTF:MKWVTF\n", "holds ':'"),
        (">query\nMKW\n", "has 3 residues"),
        (">query\n" + "MKW" * 2000, "has 6,000 residues"),
        (">one\nMRaaW-TF\n>query\nMKWVTF\n", "cannot be the query"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_alignments_get_one_line(text, message):
    with pytest.raises(FoldlensError, match=message) as raised:
        parsed(text)
    assert "\n" not in str(raised.value)


@given(st.text(">\n\r #-.*:\0MKWVAak5é", max_size=60))
def test_any_text_is_read_or_refused(text):
    try:
        alignment = parsed(">q\nMKWVA" + text)
    except FoldlensError:
        return
    assert alignment.rows.shape == alignment.deletions.shape
    assert alignment.query.startswith("MKWVA") and alignment.rows.max() <= GAP


def test_repeats_of_the_query_are_not_homologs():
    assert not parsed(">101\nMKWVTF\n>101\nMKWVTF\n>part\n-KWV--\n").has_homologs
    assert parsed(CLEAN).has_homologs


def test_other_programs_alignments(shared):
    expected = json.loads((shared / "wild/expected.json").read_text())
    names = [path.name for path in (shared / "wild").glob("*.a3m")]
    names += ["aligned_mafft_7ATJ.fasta", "aligned_muscle.fa"]
    for name in names:
        file = Upload.read(shared / "wild" / name)
        if result := expected[name].get("result"):
            cause = "nucleotides" if "nucleotides" in result else "holds a complex"
            with pytest.raises(FoldlensError, match=cause):
                read_alignment(file)
        else:
            alignment, wanted = read_alignment(file), expected[name]
            assert (alignment.query, alignment.depth) == (wanted["sequence"], wanted["msa_depth"])


def test_bonds_close_the_rings_and_the_chain():
    topology = Topology.of(LETTERS)
    rings = sum(map(LETTERS.count, "PHFYWW"))
    assert len(topology.bonds) == len(topology.token) - 1 + rings
    assert (topology.names == "OXT").nonzero()[0].tolist() == [len(topology.token) - 1]


QUERY = parsed(chey(1)).query


def fragment(sequence, kept):
    points = tuple(map(tuple, random_walk(len(sequence))))
    whole = Structure("crystal", numbered(sequence), points, points)
    return whole.subset(list(kept))


def test_a_reference_is_matched_by_sequence_not_by_number(structure):
    reference = match_reference(read_structure(structure), QUERY[:60])
    labels = [reference.structure.residues[i].label if i >= 0 else None for i in reference.matched]
    assert labels == [None if n in (1, 2, 29, 30, 31) else str(100 + n) for n in range(1, 61)]
    assert np.isnan(reference.alpha).any(axis=1).sum() == 5


def test_a_missing_loop_goes_where_the_chain_breaks():
    query = "MKWVTFISLLAAAAAAAAHGYCRPNEDQ"
    line = tuple((3.8 * index, 0.0, 0.0) for index in range(len(query)))
    for gap in (range(11, 14), range(14, 17)):
        kept = [index for index in range(len(query)) if index not in gap]
        structure = Structure("crystal", numbered(query), line, line).subset(kept)
        assert (
            np.flatnonzero(np.array(match_reference(structure, query).matched) >= 0).tolist()
            == kept
        )


def test_tags_mutations_and_insertions_in_the_reference():
    other = "HHHHHHGS" + QUERY[:40] + "W" + QUERY[41:73] + "DG" + QUERY[73:]
    matched = match_reference(fragment(other, range(len(other))), QUERY).matched
    assert matched == (*range(8, 81), *range(83, len(other)))


@pytest.mark.parametrize("other", [QUERY[::-1], chey(2).split()[3].replace("-", ""), QUERY[:8]])
def test_another_protein_is_refused_as_a_reference(other):
    with pytest.raises(FoldlensError, match="another protein"):
        match_reference(fragment(other, range(len(other))), QUERY)


def test_real_structures(shared):
    from_pdb, from_cif = (read_structure(shared / f"wild/1A8O.{kind}") for kind in ("pdb", "cif"))
    assert from_pdb.residues == from_cif.residues and from_pdb.alpha == from_cif.alpha
    assert sequence_of(from_pdb.residues).startswith("MDIRQGPKEPF")  # the M is an MSE
    trypsin = read_structure(shared / "wild/1GBT.cif")  # it holds a calcium ion, named CA
    assert len(trypsin.residues) == 223 and "184A" in [r.label for r in trypsin.residues]


@pytest.mark.parametrize("text", ["", "not a structure\n", "data_x\nloop_\n_a.b _a.c 1\n"])
def test_a_bad_structure_file_is_refused(tmp_path, text):
    (tmp_path / "bad.pdb").write_text(text)
    with pytest.raises(FoldlensError, match="PDB or mmCIF"):
        read_structure(tmp_path / "bad.pdb")


ODD = [Residue("H", number, code, "A") for number in (-2, -1, 0, 52, 53) for code in ("", "A")]


@given(st.sets(st.integers(0, len(ODD) - 1)))
def test_residue_lists_survive_negative_numbers_and_insertion_codes(tokens):
    assert parse_residue_list(format_residue_list(tokens, ODD), ODD) == tuple(sorted(tokens))


def test_lists_of_residues_and_sites():
    residues = numbered("A" * 30)
    assert parse_residue_list("3+5, 10-12", residues) == (2, 4, 9, 10, 11)
    assert parse_places("b+block 3+8-10", places(16)) == ("B", "3", "8", "9", "10")
    for text, message in (("31", "no residue 31"), ("9-3", "backwards"), ("x", "not a residue")):
        with pytest.raises(FoldlensError, match=message):
            parse_residue_list(text, residues)
    with pytest.raises(FoldlensError, match="0 to 15"):
        parse_places("16", places(16))
