import shutil

import pytest
import torch
import zstandard

from foldlens import FoldlensError
from foldlens.models.catalogue import find_model
from foldlens.models.layout import TRUNK, slots
from foldlens.models.records import write_records
from foldlens.models.weights import load_network, schema
from tests.random_models import FULL, NARROW, random_records
from tests.samples import MINI


def test_the_full_schema_has_the_size_of_deepminds_file():
    shapes = schema(FULL).values()
    assert (len(shapes), sum(torch.Size(shape).numel() for shape in shapes)) == (404, 368_384_538)


def test_sizes_come_from_the_file_and_every_parameter_is_filled_once(narrow_model):
    network = load_network(narrow_model)
    assert network.sizes == NARROW
    for parameter in network.parameters():
        parameter.zero_()
    for slot in slots(network):
        slot.view.add_(1)
    assert all((parameter == 1).all() for parameter in network.parameters())


@pytest.mark.parametrize("kept", [0, 10, 5000, 0.5, 0.999])
def test_a_cut_off_file_is_refused(tmp_path, kept):
    data, path = MINI.read_bytes(), tmp_path / "cut.bin.zst"
    path.write_bytes(data[: int(kept * len(data)) if kept < 1 else kept])
    with pytest.raises(FoldlensError, match="cut off"):
        load_network(path)


@pytest.mark.parametrize("data", [b"<html>Not found</html>", zstandard.compress(b"\xff" * 99)])
def test_another_kind_of_file_is_refused(tmp_path, data):
    (tmp_path / "other").write_bytes(data)
    with pytest.raises(FoldlensError, match="not a weight file"):
        load_network(tmp_path / "other")


BONDS = f"{TRUNK}bond_embedding:weights"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda records: records.pop(BONDS), "lacks .*bond_embedding"),
        (lambda records: records.update({BONDS: torch.ones(2, 16)}), r"has shape \(2, 16\)"),
        (lambda records: records.update({"other:weights": torch.ones(1)}), "does not belong"),
        (lambda records: records[BONDS].fill_(torch.nan), "not finite"),
    ],
)
def test_a_mismatched_file_is_refused_by_its_fault(tmp_path, change, message):
    records = random_records(NARROW)
    change(records)
    write_records(tmp_path / "bad.bin.zst", records)
    with pytest.raises(FoldlensError, match=message):
        load_network(tmp_path / "bad.bin.zst")


def test_the_default_is_the_best_model_installed(tmp_path, monkeypatch, narrow_model):
    monkeypatch.setenv("FOLDLENS_HOME", str(tmp_path))
    assert find_model(None, 250).name == find_model("mini", 251).name == "mini"
    with pytest.raises(FoldlensError, match="mini by name"):
        find_model(None, 251)
    with pytest.raises(FoldlensError, match="not installed"):
        find_model("alphafold3")
    (tmp_path / "models").mkdir()
    shutil.copy(narrow_model, tmp_path / "models/af3.bin.zst")
    assert (find_model(None, 251).name, find_model(None).steps) == ("alphafold3", 200)


def test_the_mini_model_cannot_pass_for_another(tmp_path, monkeypatch, narrow_model):
    monkeypatch.setenv("FOLDLENS_HOME", str(tmp_path))
    (tmp_path / "models").mkdir()
    renamed = shutil.copy(MINI, tmp_path / "models/af3.bin.zst")
    for choice in (str(renamed), "alphafold3", None):
        assert find_model(choice).name == "mini"
    assert find_model(str(shutil.copy(narrow_model, tmp_path / "mini.bin.zst"))).name == "file_mini"
