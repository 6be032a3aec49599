"""What the server keeps and runs at once, with scripted pages in place of a browser."""

import json
import sys
import threading
from itertools import count
from queue import Queue
from types import SimpleNamespace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.app import guest, memory, replies, scheduler, visitor
from explorer.app.guest import Guest
from explorer.app.memory import Budget, sizes_of
from explorer.app.scheduler import MOST_LONG, Job, Scheduler
from explorer.engine.errors import InputError
from explorer.recipe import Recipe
from explorer.recipe.limits import APP_WORK, check_work

FOREST = {"view": "grow", "data": "hill", "rows": "500", "conditioner": "bagging", "members": "20"}
TABLE = "x,y\n" + "".join(f"{i}.5,{'ab'[i > 9000]}\n" for i in range(20_000))  # 189 kB


class Page:
    def __init__(self, budget, jobs):
        self.replies, self.count, self.shown, self.own = Queue(), 0, 0, {}
        self.visitor = Guest(self.replies.put, jobs, budget)

    def ask(self, file=None, **request):
        self.count += 1
        if file:
            self.visitor.receive(file.encode())
            request["file"] = "table.csv"
        head = {"id": self.count, "screen": self.shown, "known": [], "own": self.own}
        self.visitor.receive("." + json.dumps(head | request))
        while (reply := json.loads(self.replies.get(timeout=60))).keys() & {"progress", "alive"}:
            pass
        while self.visitor.claims:  # it is weighed after its reply has gone
            threading.Event().wait(0.01)
        self.own = reply.get("own", self.own)
        return reply

    def open(self, link, **more):
        reply = self.ask(link=link, **more)
        if "recording" in reply:
            self.shown, self.link = reply["id"], reply["link"]
        return reply

    def act(self, action, file=None, **values):
        return self.ask(file, action=action, values=values, link=self.link, step=0)


@pytest.fixture(scope="module")
def jobs():
    return Scheduler(lambda: True)


@pytest.fixture
def pages(jobs):
    budget = Budget()
    return [Page(budget, jobs) for _ in range(3)]


def test_past_the_budget_the_idlest_page_is_dropped_and_built_again_when_needed(pages, monkeypatch):
    first, second, third = pages
    first.open(FOREST)
    probed = first.act("probe", x=0.1, y=0.2)["recording"]
    monkeypatch.setattr(memory, "KEPT", 1.5 * first.visitor.droppable)
    second.open(FOREST)
    third.open(FOREST | {"members": "40"})  # the largest is spared
    assert [bool(page.visitor.screens) for page in pages] == [False, True, True]
    assert first.act("probe", x=0.1, y=0.2)["recording"] == probed
    assert [bool(page.visitor.screens) for page in pages] == [True, False, True]


def test_a_dropped_upload_is_asked_of_the_page(pages, monkeypatch):
    page = pages[0]
    page.open({})
    page.act("own-upload", TABLE)
    copy = page.act("own-choose")["keep"]
    shown = page.open({"data": "own"})["recording"]
    page.act("own-close")
    monkeypatch.setattr(memory, "KEPT", 0)
    page.visitor.budget.trim(spare_largest=False)
    assert page.visitor.budget.kept < 10_000
    assert page.open({"data": "own"})["wanted"] == list(copy)
    assert page.open({"data": "own"}, restore=copy)["recording"] == shown


def test_an_upload_that_does_not_fit_is_refused_until_there_is_room(pages, monkeypatch):
    monkeypatch.setattr(memory, "PINNED", guest.SWELLING * len(TABLE) + 100_000)
    first, second, _ = pages
    first.open({}), second.open({})
    assert "dialog" in first.act("own-upload", TABLE)
    assert (
        "The server is full: this table needs about 1 MB"
        in (second.act("own-upload", TABLE)["error"])
    )
    assert "recording" in second.open({"data": "iris"})
    first.visitor.leave()
    assert "dialog" in second.act("own-upload", TABLE)


@pytest.mark.parametrize("failure", [MemoryError, BaseException])
def test_a_request_is_answered_however_it_dies(pages, monkeypatch, failure):
    def die(*_):
        raise failure

    with monkeypatch.context() as patched:
        patched.setattr(replies, "draw", die)
        for _ in range(scheduler.THREADS + 1):
            assert failure.__name__ in pages[0].open({})["error"]
    assert "recording" in pages[0].open({})


def test_an_export_counts_as_work_and_stops_when_its_visitor_leaves(pages, monkeypatch):
    page = pages[0]
    page.open(FOREST)
    export = {"action": "export", "values": {"format": "py"}, "link": page.link, "step": 0}
    with monkeypatch.context() as patched:
        patched.setattr(visitor, "LONGEST_WORK", 0)
        assert "seconds that the app allows" in page.ask(lasting=True, **export)["error"]
    monkeypatch.setattr(visitor, "PROGRESS_INTERVAL", -1)
    page.visitor.send = lambda text: (page.visitor.leave(), page.replies.put(text))
    assert page.ask(lasting=True, **export)["dropped"]


def test_a_request_that_waits_too_long_is_told_that_the_server_is_full(pages, monkeypatch):
    monkeypatch.setattr(guest, "LONGEST_WAIT", -1)
    assert "The server is full" in pages[0].open({})["error"]


@pytest.mark.parametrize(("roomy", "most"), [(True, MOST_LONG), (False, 1)])
def test_long_jobs_with_no_room_are_unwound_and_finish_later(monkeypatch, roomy, most):
    monkeypatch.setattr(scheduler, "MOMENT", 0.01)
    monkeypatch.setattr(scheduler, "thread_time", count().__next__)
    jobs, events, release = Scheduler(lambda: roomy), Queue(), threading.Event()

    def run(give_way):
        try:
            give_way()
        except scheduler.Postponed:
            events.put("postponed")
            raise
        events.put("running")
        release.wait(60)
        events.put("done")

    for _ in range(10):
        jobs.submit(Job(run, lambda: False))
    assert [events.get(timeout=60) for _ in range(10)].count("running") == most
    jobs.submit(Job(lambda give_way: events.put("light"), lambda: False))
    assert events.get(timeout=60) == "light"
    release.set()
    done = 0
    while done < 10:
        done += events.get(timeout=60) == "done"


@given(st.lists(st.integers(1, 100_000), min_size=1, max_size=5))
def test_arrays_are_weighed_once_however_they_are_held(lengths):
    arrays = [np.zeros(length) for length in lengths]
    views = [array[:1] for array in arrays]
    first, second = sizes_of(lambda: views, {"again": arrays})
    assert 8 * sum(lengths) < first < 8 * sum(lengths) + 3000
    assert second < 1000


def test_a_long_list_is_weighed_from_a_sample_that_counts_what_is_shared_once():
    shared = np.zeros(100_000)
    items = [(shared, np.zeros(10)) for _ in range(50_000)]
    each = sys.getsizeof(items[0]) + sys.getsizeof(items[0][1])
    expected = sys.getsizeof(items) + len(items) * each + shared.nbytes
    assert sizes_of(items) == [pytest.approx(expected, rel=0.01)]


def test_a_long_action_that_makes_room_keeps_its_own_model(pages, monkeypatch):
    first, second, _ = pages
    first.open(FOREST), second.open(FOREST)
    monkeypatch.setattr(memory, "CROWDED", 0)
    monkeypatch.setattr(memory, "KEPT", 0)
    monkeypatch.setattr(scheduler, "MOMENT", 0.001)
    second.visitor.scheduler = Scheduler(second.visitor.budget.make_room)
    assert "download" in second.act("save-page")
    assert (bool(first.visitor.screens), bool(second.visitor.screens)) == (False, True)
    monkeypatch.setattr(second.visitor.budget, "process_size", count(0, memory.FULL).__next__)
    assert "more memory than is left" in second.open(FOREST)["error"]


@pytest.mark.parametrize(
    ("link", "fits"),
    [
        ("rows=5000&members=1000", True),
        ("rows=8000&members=1000", False),  # quick enough, but 1.3 GB
        ("rows=8000&members=1000&depth=6", True),
        ("rows=60&sharpener=boosting&rounds=500&members=1000", False),
    ],
)
def test_a_link_is_judged_by_its_size_as_well_as_its_time(link, fits):
    recipe, _ = Recipe.from_link(dict(parse_qsl(f"data=hill&conditioner=bagging&{link}")))
    assert (recipe.work(recipe.split(recipe.table())[0]) <= APP_WORK) == fits


@pytest.mark.parametrize(("share", "spelt"), [(1.004, "1.004"), (1.04, "1.04"), (2.34, "2.3")])
def test_a_refusal_just_past_the_limit_shows_the_excess(share, spelt):
    with pytest.raises(InputError, match=f"about {spelt} times"):
        check_work(share * APP_WORK)


def test_progress_that_a_screen_kept_counts_for_the_action_that_calls_it(pages, monkeypatch):
    def draw(request, own, progress):
        return {"recording": {}, "link": {}}, {"late": lambda act: progress(1, 2)}

    monkeypatch.setattr(replies, "draw", draw)
    pages[0].open({})
    monkeypatch.setattr(visitor, "PROGRESS_INTERVAL", -1)
    heard = []
    pages[0].visitor.send = lambda text: (heard.append(text), pages[0].replies.put(text))
    pages[0].act("late")
    assert json.loads(heard[0]) == {"id": 2, "progress": 0.5}


def test_jobs_that_expect_to_be_large_all_run_on_one_thread(monkeypatch):
    monkeypatch.setattr(scheduler, "MOMENT", 0.01)
    jobs, threads, tried = Scheduler(lambda: True), Queue(), threading.Semaphore(0)

    def run(give_way):
        tried.release()
        scheduler.expect_large()
        for _ in range(4 * threads.empty()):  # the first waits until all have been tried
            tried.acquire(timeout=60)
        threads.put(threading.get_ident())

    for _ in range(4):
        jobs.submit(Job(run, lambda: False))
    while threads.qsize() < 4:
        threading.Event().wait(0.01)
    assert len(set(threads.queue)) == 1


def test_one_large_thing_among_thousands_of_small_ones_is_weighed():
    for place in (0, 777, 4999):
        things = [(k, [k]) for k in range(5000)]
        things[place] = SimpleNamespace(trees=[np.zeros(10_000_000, dtype=np.uint8)])
        assert 10e6 < sizes_of(things)[0] < 13e6


def test_a_large_trees_steps_are_refused_before_they_are_made_if_they_would_not_fit(monkeypatch):
    budget = Budget()
    page = Page(budget, Scheduler(lambda: True, budget.check_growth))
    monkeypatch.setattr(budget, "process_size", lambda: memory.FULL - 1_000_000)
    link = {"data": "hill", "rows": "52000", "test": "0", "noise": "1"}
    monkeypatch.setattr("explorer.engine.sharpeners.Tree.steps", None)
    assert page.open(link)["error"] == memory.NO_ROOM
    monkeypatch.undo()
    monkeypatch.setattr(budget, "process_size", lambda: memory.FULL - 1_000_000)
    assert "recording" in page.open(link | {"depth": "2"})
