import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldlens import FoldlensError
from foldlens.client.connection import Connection
from foldlens.client.frames import BrokenFrameError, read_frame, write_frame
from foldlens.client.launch import worker_command
from foldlens.runs.metrics import metrics_csv
from foldlens.runs.run import Assembly
from foldlens.spec.errors import CancelledError
from foldlens.spec.options import TraceOptions
from foldlens.spec.requests import Preview, PreviewRequest, Progress, Protein, TraceRequest
from foldlens.spec.upload import Upload


@pytest.fixture
def connection():
    opened = Connection(*worker_command())
    yield opened
    opened.close()


def request(alignment, **options):
    return TraceRequest(Protein(Upload.read(alignment)), TraceOptions(**options))


def wait_for_diffusion(job):
    events = job.events()
    next(event for event in events if isinstance(event, Progress) and "diffusion" in event.text)
    return events


def test_a_worker_outlives_errors_and_cancellations(connection, alignment, traced):
    with pytest.raises(FoldlensError, match="no site"):
        list(connection.submit(request(alignment, diffusion="99")).events())
    endless = connection.submit(request(alignment, steps=10_000, diffusion="all"))
    events = wait_for_diffusion(endless)
    endless.cancel()
    with pytest.raises(CancelledError):
        list(events)

    asked = request(alignment)
    *_, preview = connection.submit(PreviewRequest(asked.protein, asked.options)).events()
    assert isinstance(preview, Preview) and (preview.depth, preview.model) == (200, "mini")
    assembly = Assembly(asked.protein.source)
    for event in connection.submit(asked).events():
        assembly.add(event)
    assert metrics_csv(assembly.run) == metrics_csv(traced)


def test_a_killed_worker_fails_its_jobs(connection, alignment):
    events = wait_for_diffusion(connection.submit(request(alignment, steps=10_000)))
    queued = connection.submit(request(alignment))
    connection.process.kill()
    for stream in (events, queued.events(), connection.submit(request(alignment)).events()):
        with pytest.raises(FoldlensError, match="engine stopped"):
            list(stream)
    assert not connection.alive


def test_a_busy_worker_ends_when_its_client_goes(connection, alignment):
    job = connection.submit(request(alignment, steps=10_000))
    wait_for_diffusion(job)
    connection.process.stdin.close()
    assert connection.process.wait(timeout=30) == 0


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("import no_such_library", "did not start .*no_such_library"),
        ("print('Welcome!'); print('foldlens worker 0.0.1')", r"version 0\.0\.1"),
    ],
)
def test_a_broken_installation_names_its_fix(alignment, program, message):
    job = Connection([sys.executable, "-c", program], {}).submit(request(alignment))
    with pytest.raises(FoldlensError, match=f"{message}.*install.py"):
        list(job.events())


def frame():
    stream = io.BytesIO()
    write_frame(stream, 7, Upload("name", b"some\nbytes"))
    return stream.getvalue()


def test_frames_round_trip_and_a_cut_one_is_noticed():
    stream = io.BytesIO(frame() * 2)
    assert [read_frame(stream) for _ in range(3)] == [(7, Upload("name", b"some\nbytes"))] * 2 + [
        None
    ]
    for length in range(1, len(frame())):
        with pytest.raises(BrokenFrameError):
            read_frame(io.BytesIO(frame()[:length]))


@given(st.integers(0, len(frame()) - 1), st.binary(min_size=1, max_size=3))
def test_a_corrupt_frame_raises_only_our_error(position, noise):
    try:
        _, message = read_frame(io.BytesIO(frame()[:position] + noise + frame()[position + 1 :]))
    except BrokenFrameError:
        return
    assert isinstance(message, Upload)
