"""A team's month, step by step from a seed, held after each step against a fresh run."""

import contextlib
import hashlib
import io
import re
import shutil
from collections import Counter
from random import Random

from harness.project import as_an_artifact, write
from harness.scripts import Refuse, finish, record, shell
from pytest_mka import Results, read_run
from pytest_mka.analysis.wsr import mean_wsr
from pytest_mka.cli import main

CHECKS = """
from pathlib import Path
def even(submission):
    assert (len(submission.answer) + int(Path(__file__).with_name("offset").read_text())) % 2
"""
EDITS = "add rename move delete reword reweigh brief input check option option copy nothing"
RUNS = "whole whole folder select shards repeat regrade outage budget"


def chance_of(*facts):
    return hashlib.sha256(repr(facts).encode()).digest()[0]


class Month:
    def __init__(self, project, seed):
        self.project, self.random = project, Random(seed)
        self.tasks, self.made, self.log = {}, 0, []
        self.options = {"effort": "low", "max_turns": 5, "grader_effort": "low"}
        self.breaks_after = None
        self.paid, self.repeated = Counter(), set()
        self._fresh = {}
        project.agent.script, project.grader.script = self._agent, self._grader
        self.add()
        self.add()

    def live(self, steps):
        for _ in range(steps):
            for name in (self.random.choice(EDITS.split()), self.random.choice(RUNS.split())):
                self.log.append(name)
                try:
                    getattr(self, name)()
                except AssertionError as error:
                    error.add_note(f"after: {' '.join(self.log)}")
                    raise

    # The models. What they say depends on all that should shape their work, and on nothing else.

    def _agent(self, seen):
        if self._is_down(seen):
            return Refuse(503)
        if not seen.turn:
            return shell("cat input/n.txt")
        facts = seen.prompts[0], seen.results[0].text, seen.body["reasoning_effort"]
        return finish(f"{facts}" + "x" * (chance_of(facts) % 2))

    def _grader(self, seen):
        if self._is_down(seen):
            return Refuse(503)
        case = seen.prompts[0].partition("## The criteria")[0], seen.body["reasoning"]
        return record({c["id"]: chance_of(case, c["text"]) < 150 for c in seen.criteria})

    def _is_down(self, seen):
        seen.answered = self.breaks_after is None or len(self.project.requests) <= self.breaks_after
        return not seen.answered

    # Edits.

    def add(self):
        if len(self.tasks) < 4:
            rubric = [
                {"id": name, "text": self._new(), "weight": 2, "split": split}
                for name, split in (("a", "climb"), ("b", "regression"), ("c", "regression"))
            ]
            rubric[2]["check"] = "even"
            name = f"{self.random.choice('de')}/{self._new()}"
            own_id = {"id": self._new()} if self.random.random() < 0.5 else {}
            files = {"input/n.txt": "0", "checks.py": CHECKS, "offset": "0"}
            self.tasks[name] = {"prompt": self._new(), "rubric": rubric, "files": files, **own_id}
            self._save(name)

    def rename(self):
        name = self._any()
        self._move(name, f"{name[0]}/{self._new()}")

    def move(self):
        name = self._any()
        self._move(name, f"{'e' if name[0] == 'd' else 'd'}{name[1:]}")

    def delete(self):
        if len(self.tasks) > 2:
            del self.tasks[name := self._any()]
            shutil.rmtree(self.project.path / "suite" / name)

    def reword(self):
        self._edit(lambda task: self.random.choice(task["rubric"]).update(text=self._new()))

    def reweigh(self):
        weight = self.random.randint(1, 5)
        self._edit(lambda task: self.random.choice(task["rubric"]).update(weight=weight))

    def brief(self):
        self._edit(lambda task: task.update(prompt=self._new()))

    def input(self):
        self._flip("input/n.txt")

    def check(self):
        self._flip("offset")

    def option(self):
        name = self.random.choice(list(self.options))
        flipped = {"low": "high", "high": "low"}
        self.options[name] = flipped.get(self.options[name]) or self.options[name] + 1

    def copy(self):
        if self.project.store.exists():
            as_an_artifact(self.project.store)

    def nothing(self):
        pass

    def _new(self):
        self.made += 1
        return f"n{self.made}"

    def _any(self):
        return self.random.choice(sorted(self.tasks))

    def _flip(self, file):
        self._edit(lambda task: task["files"].update({file: "10"[int(task["files"][file])]}))

    def _edit(self, change):
        change(self.tasks[name := self._any()])
        self._save(name)

    def _move(self, old, new):
        self.tasks[new] = self.tasks.pop(old)
        shutil.rmtree(self.project.path / "suite" / old)
        self._save(new)

    def _save(self, name):
        self.project.task(name, **self.tasks[name])

    # Runs.

    def whole(self):
        assert self._run().complete

    def folder(self):
        if self.project.store.exists():
            self._run(folder=f"suite/{self._any()}")

    def select(self):
        self._run(select=self.random.choice(["regression", "climb"]))

    def repeat(self):
        self._run(repeat=2)

    def regrade(self):
        self._run(regrade=True)

    def outage(self):
        self.breaks_after = self.random.randint(0, 3)
        self._run(retry_for="0.01s", repeat=self.random.choice([1, 2]))

    def budget(self):
        self._run(budget=0.03, concurrency=2)

    def shards(self):
        selections = [None, self.random.choice([None, None, "climb"])]
        for number, select in enumerate(selections, 1):
            results = self._run(shard=f"{number}/2", select=select)
            write(self.project.path, {f"{number}.json": results.model_dump_json()})
        above = self._just_above(self.fresh().verdicts)
        with contextlib.redirect_stdout(io.StringIO()):
            status = main(["merge", "1.json", "2.json", "--out=all.json", f"--fail-under={above}"])
        assert status == (2 if any(selections) else int(above != "overall=100%"))
        if status != 2:
            self._hold_against_fresh(read_run("all.json"), is_whole=True)

    def _run(self, folder="suite", select=None, **options):
        fresh = self.fresh()
        options |= self.options | {"run": "ours", "fail_under": self._just_above(fresh.verdicts)}
        if self.random.random() < 0.3:
            typed = [
                f"--mka-{k.replace('_', '-')}" + f"={v}" * (v is not True)
                for k, v in options.items()
            ]
            said = self.project.run(folder, *typed, *["-k", select] * bool(select)).stdout.str()
            results = Results.model_validate(self.project.results)
        else:
            with contextlib.redirect_stderr(io.StringIO()) as stderr:
                results = self.project.evaluate(folder, select=select, **options)
            said = stderr.getvalue()
        self._check_payments(said, options)
        self.breaks_after = None
        self._hold_against_fresh(results, is_whole=False)
        self._hold_against_fresh(read_run("ours"), is_whole=True)
        self._check_gate(results, options["fail_under"])
        return results

    # What must hold.

    def fresh(self):
        state = repr((self.tasks, self.options))
        if state not in self._fresh:
            down, self.breaks_after = self.breaks_after, None
            self._fresh[state] = self.project.evaluate(store="fresh", quiet=True, **self.options)
            shutil.rmtree(self.project.path / "fresh")
            self.breaks_after = down
        return self._fresh[state]

    def _hold_against_fresh(self, results, is_whole):
        fresh = self.fresh()
        right = {(v.task, v.criterion): v for v in fresh.verdicts}
        for row in results.verdicts:
            assert (row.task, row.criterion) in right, "a verdict on what the suite no longer has"
            expected = right[row.task, row.criterion]
            assert (row.weight, row.text) == (expected.weight, expected.text)
            assert row.met in (expected.met, None), "a stale verdict"
            assert row.met is not None or (row.reason and not results.complete)
        if is_whole:
            assert results.tasks == fresh.tasks, "the results are of another suite"
            if results.complete and results.criteria.judged == results.criteria.total:
                assert abs(results.wsr.overall - fresh.wsr.overall) < 1e-9

    def _just_above(self, verdicts):
        return f"overall={min(100, round(100 * mean_wsr(verdicts, 'overall') + 0.1, 3)):g}%"

    def _check_gate(self, results, gate):
        """By a fresh run of the same selection."""
        [outcome] = results.gates
        selected = {(row.task, row.criterion) for row in results.verdicts}
        rows = [row for row in self.fresh().verdicts if (row.task, row.criterion) in selected]
        if outcome.holds:
            assert results.complete
            assert 100 * mean_wsr(rows, "overall") >= float(gate[8:-1]) - 1e-6

    def _check_payments(self, said, options):
        def announced(words):
            return sum(
                map(
                    int, re.findall(rf"(\d+) {words}", said.partition("mka: run")[2].split("\n")[0])
                )
            )

        agent, grader = self.project.agent.requests, self.project.grader.requests
        assert sum(not seen.turn for seen in agent) <= announced("(?:new attempt|to resume)")
        assert sum(seen.turn for seen in agent) <= announced("(?:new attempt|to resume)")
        assert sum(len(seen.ids) for seen in grader) <= announced("criteri"), said
        if options.get("regrade"):
            assert agent == []
            return
        answered = (seen for seen in agent if seen.turn and seen.answered)
        work = [(s.prompts[0], s.results[0].text, s.body["reasoning_effort"]) for s in answered]
        for seen in (seen for seen in grader if seen.answered):
            case = seen.prompts[0].partition("## The criteria")[0], str(seen.body["reasoning"])
            work += [(*case, criterion["text"]) for criterion in seen.criteria]
        self.paid.update(work)
        self.repeated.update(work if options.get("repeat") == 2 else ())
        for each in work:
            assert self.paid[each] <= 1 + (each in self.repeated), "it paid for what the store had"
