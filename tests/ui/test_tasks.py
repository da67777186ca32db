from types import SimpleNamespace

import pytest

from mftui.ui import tasks


def test_the_time_left_follows_the_pace_since_a_checkpoint_was_resumed(monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(tasks, "time", SimpleNamespace(monotonic=lambda: clock.now))
    task = tasks.Task("Training", lambda: 0)

    def after(seconds, done):
        clock.now += seconds
        task.progress.report(done)
        return task.seconds_left

    assert after(5, 0) is None
    assert after(10, 0.1) == pytest.approx(90)
    assert after(1, 0.6) is None
    assert after(10, 0.7) == pytest.approx(30)


async def test_gentle_work_gives_way_although_it_reports_no_progress():
    pauses = []
    task = tasks.Task("Training", lambda: pauses.append(True))
    assert await task.run(lambda: len(pauses)) == 0
    assert await task.run_gently(lambda: len(pauses)) > 0
