"""The Python API agrees with the command, and behaves as Python users expect."""

import _thread
import json
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import evorover
import numpy as np
import pandas as pd
import pytest
from conftest import SMALL, command, results

ROOT = Path(__file__).parents[2]


def test_a_run_equals_the_commands_even_when_stopped_and_resumed(expected):
    run = evorover.run("explore", seed=3, set=SMALL, out="a")
    assert results("a") == expected
    pd.testing.assert_frame_equal(pd.DataFrame(run.history), pd.read_csv("a/generations.csv"))
    assert evorover.run("explore", seed=3, set=SMALL).best == run.best

    def stop_early(generation):
        return generation.number == 1

    short = evorover.run("explore", seed=3, set=SMALL, out="b", callback=stop_early)
    assert short.summary["generations"] == 2
    evorover.resume("b", generations=5)
    assert results("b") == expected


def test_evaluate_equals_the_commands_and_reads_deaps_form():
    options = ["--on", "ito", "--episodes", "2", "--json"]
    printed = json.loads(command("eval", "ito-best", "(IFLTE S2 9 TL MF)", *options))
    measures = evorover.evaluate(["ito-best", "IFLTE(S2, 9, TL, MF())"], on="ito", episodes=2)
    for scores, result in zip(measures.scores.tolist(), printed["results"], strict=True):
        assert scores == [episode["score"] for episode in result["episodes"]]

    assert evorover.evaluate("koza-best", on="koza").last_gain.tolist() == [[391]]
    assert evorover.evaluate([], on="koza").scores.size == 0
    assert evorover.evaluate(["MF", "baselines"], on="koza").scores.shape == (6, 1)


def test_a_loaded_experiment_gives_each_seed_its_own_worlds_again_and_again():
    def scores(on, seed, **options):
        return evorover.evaluate("bounce", on=on, episodes=2, seed=seed, **options).scores.tolist()

    kept = evorover.Experiment("ito", set={"task.steps": 300})
    first = scores("ito", 1, set={"task.steps": 300})
    second = scores("ito", 2, set={"task.steps": 300})
    assert first != second
    assert [scores(kept, seed) for seed in (1, 2, 1, 2)] == [first, second, first, second]


def test_a_grid_is_a_world_with_row_0_at_the_top():
    grid = np.ones((8, 8), bool)
    grid[1:3, 1:7] = False
    options = {"grid": grid, "resolution": 1.0, "robot": "turtlebot3"}

    top = evorover.Experiment("sweep", set={"team.starts": [[3.0, 6.0, 0.0]], "task.steps": 4500}, **options)
    unpickled = pickle.loads(pickle.dumps(top))
    assert evorover.evaluate("bounce", on=unpickled, episodes=1).scores[0, 0] > 0.5
    assert evorover.Experiment("sweep", start=(3.0, 6.0), **options).worlds == ["grid"]

    with pytest.raises(evorover.InputError, match="outside the arena"):
        evorover.evaluate("bounce", on="sweep", set={"team.starts": [[3.0, 2.0, 0.0]]}, **options)


def test_programs_simplify_export_pickle_and_draw():
    program = evorover.Program("ito-best", on="ito", set={"task.steps": 200})
    assert program.simplify().size <= 29 < program.size
    assert pickle.loads(pickle.dumps(program)).show("lisp") == program.show("lisp")
    assert "pose estimate" in program.export("python", "out")[0]
    assert "<svg" in program._repr_html_()
    assert "&lt;=" in program._repr_html_()
    assert "&lt;canvas" in program.replay()._repr_html_()


def test_errors_have_the_commands_messages_and_the_users_own_pass_through():
    with pytest.raises(evorover.InputError, match="did you mean `population`"):
        evorover.run("koza", set={"search.populaton": 5})
    with pytest.raises(evorover.InputError, match=r"programs\[1\].*no `S99`"):
        evorover.evaluate(["MF", "(IFLTE S99 1 MF TL)"], on="koza")
    with pytest.raises(evorover.InputError, match="one finite number"):
        evorover.run("koza", fitness=lambda measures: [1.0])
    with pytest.raises(TypeError, match="search.generations"):
        evorover.run("koza", generations=3)
    with pytest.raises(ZeroDivisionError):
        evorover.run("koza", callback=lambda generation: 1 / 0)


def test_a_run_with_its_own_fitness_is_not_resumed_repeated_or_pooled_without_it():
    def lazy(measures):
        return -measures.scores.mean(axis=1)

    assert evorover.run("koza", set={"search.generations": 2}, fitness=lazy, out="a").score == 0
    with pytest.raises(evorover.InputError, match="own fitness"):
        evorover.resume("a", generations=3)
    assert evorover.resume("a", generations=3, fitness=lazy).summary["generations"] == 3
    with pytest.raises(evorover.InputError, match="own fitness"):
        evorover.run("a")

    evorover.run("koza", seeds=[2], set={"search.generations": 2}, out="study")
    Path("a").rename("study/seed-1")
    with pytest.raises(evorover.InputError, match="differ in `own_fitness`"):
        evorover.resume("study")


def test_other_threads_run_meanwhile_and_ctrl_c_stops_cleanly():
    # A job that a shell put in the background ignores SIGINT, and this run would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    started = threading.Event()

    def interrupt_once_started():
        if started.wait(60):
            _thread.interrupt_main()

    threading.Thread(target=interrupt_once_started).start()
    endless = {**SMALL, "search.generations": 10**6}
    with pytest.raises(KeyboardInterrupt):
        evorover.run("explore", set=endless, out="a", callback=lambda _: started.set())

    done = len(pd.read_csv("a/generations.csv"))
    assert evorover.resume("a", generations=done + 1).summary["generations"] == done + 1


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        ("custom_fitness", "1.00 with 0 collisions"),
        ("deap_search", "generation 9: best"),
        ("dask_study", "6 runs"),
    ],
)
def test_examples(example, printed):
    script = ROOT / "examples" / f"{example}.py"
    assert printed in subprocess.check_output([sys.executable, script], text=True)


def test_the_readmes_example(capsys):
    readme = (ROOT / "README.md").read_text()
    example = re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1]
    exec(example)
    assert "over and over" in capsys.readouterr().out


def test_numpys_numbers_are_settings():
    plain = {"task.sweep_radius": 1.5, "task.steps": 50, "world.office_size": [6, 7]}
    numpy = {
        "task.sweep_radius": np.float64(1.5),
        "task.steps": np.float64(50),
        "world.office_size": [np.longdouble(6), np.float32(7)],
    }

    def scores(settings):
        return evorover.evaluate("MF", on="sweep", episodes=1, set=settings).scores

    assert np.array_equal(scores(plain), scores(numpy))


def test_notes_are_warnings_and_a_study_repeats_its_seeds():
    with pytest.warns(UserWarning, match="no effect"):
        evorover.Experiment("sweep", set={"task.tile": 3})

    evorover.run("koza", seeds=[4, 7], set={"search.generations": 1}, out="a")
    assert [run.summary["seed"] for run in evorover.run("a", out="b").runs] == [4, 7]

    with pytest.warns(UserWarning, match="was bred for"):
        evorover.Program("a/seed-4", on="koza", set={"robot.contact": "halt"})
