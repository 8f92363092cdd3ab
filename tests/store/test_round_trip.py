import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_mka.models.messages import Prompt, Reply, ToolCall, ToolResult
from pytest_mka.records.spend import Spend, Tokens
from pytest_mka.store.attempt import Work
from pytest_mka.store.run import RunFolder
from pytest_mka.store.transcript import Restart, Start, Transcript
from pytest_mka.store.verdicts import VerdictFile, Vote

few = settings(max_examples=40)
counts = st.integers(0, 10**7)
amounts = st.floats(0, 1e4)
tokens = st.none() | st.builds(Tokens, input=counts, cache_read=counts, output=counts)
names = st.text(st.characters(codec="utf-8", exclude_characters="/\0"), min_size=1, max_size=30)
entries = st.one_of(
    st.builds(Prompt, text=st.text()),
    st.builds(Restart, summary=st.text(), tokens=tokens),
    st.builds(ToolResult, text=st.text(), seconds=amounts),
    st.builds(
        Reply,
        text=st.text(),
        calls=st.tuples(st.builds(ToolCall)),
        native=st.tuples(st.dictionaries(st.text(), st.none() | st.text())),
        cost_usd=st.none() | amounts,
    ),
)


@few
@given(
    task=st.text(min_size=1),
    answer=st.text(),
    files=st.dictionaries(names.filter(lambda name: name.strip(".")), st.binary(), max_size=3),
    spend=st.builds(Spend, tokens=tokens, cost_usd=st.none() | amounts),
    reason=st.text(),
)
def test_an_attempt_comes_back_as_it_went_in(task, answer, files, spend, reason):
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        sources = {name: root / str(number) for number, name in enumerate(files)}
        for name, path in sources.items():
            path.write_bytes(files[name])
        folder = RunFolder(root / "store", "run").attempt(task, 1, "key")
        folder.finish(Work(answer, sources, "finished", spend))
        vote = Vote(criterion=task, met=True, reason=reason)
        VerdictFile(folder).add({"key": vote})

        attempt = folder.load()

        assert folder.path.resolve().parents[2] == root.resolve() / "store/run/attempts"
        assert (attempt.answer, attempt.spend) == (answer, spend)
        assert {name: path.read_bytes() for name, path in attempt.files.items()} == files
        assert VerdictFile(folder).votes == {"key": vote}


@few
@given(written=st.lists(entries, max_size=4), share=st.floats(0, 1))
def test_a_transcript_cut_anywhere_keeps_its_whole_lines(written, share):
    written = [Start(conversation="c", system="s", text="t"), *written]
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "transcript.jsonl")
        transcript = Transcript(path, path.parent)
        for entry in written:
            transcript.append(entry)
        kept = path.read_bytes()[: int(path.stat().st_size * share)]
        path.write_bytes(kept)

        resumed = Transcript(path, path.parent)
        assert resumed.entries == written[: kept.count(b"\n")]
        for entry in written[len(resumed.entries) :]:
            resumed.append(entry)
        assert Transcript(path, path.parent).entries == written
