from pathlib import Path

import pytest
from hypothesis import settings

import foldlens
from tests.random_models import NARROW, write_random_model
from tests.samples import chey

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def data_home(tmp_path_factory):
    """No test sees, or adds to, the user's own models and runs."""
    with pytest.MonkeyPatch.context() as patch:
        home = tmp_path_factory.mktemp("home")
        patch.setenv("FOLDLENS_HOME", str(home))
        patch.delenv("FOLDLENS_PYTHON", raising=False)
        yield home


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs ../shared, whose proteins and files belong to others")
    return SHARED


@pytest.fixture(scope="session")
def alignment(tmp_path_factory):
    """The first 60 columns of CheY's family: three strands and two helices."""
    path = tmp_path_factory.mktemp("input") / "small.a3m"
    path.write_text(chey(rows=200, columns=60))
    return path


@pytest.fixture(scope="session")
def narrow_model(tmp_path_factory):
    return write_random_model(tmp_path_factory.mktemp("model") / "narrow.bin.zst", NARROW)


@pytest.fixture(scope="session")
def engine():
    return foldlens.Engine()


@pytest.fixture(scope="session")
def trace_folder(engine, alignment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "trace"
    engine.trace(alignment, folder)
    return folder


@pytest.fixture(scope="session")
def traced(trace_folder):
    return foldlens.open_run(trace_folder)


@pytest.fixture(scope="session")
def structure(engine, alignment, tmp_path_factory):
    """Another seed's prediction, standing in for an experiment: renumbered, and with a gap."""
    import gemmi

    folder = tmp_path_factory.mktemp("structure")
    engine.trace(alignment, folder / "run", seed=7)
    model = gemmi.read_structure(str(folder / "run/msa/prediction.cif"))
    chain = model[0][0]
    chain.name = "Q"
    for residue in chain:
        residue.seqid.num += 100
    del chain[28:31]
    del chain[0:2]
    model.write_minimal_pdb(str(folder / "crystal.pdb"))
    return folder / "crystal.pdb"
