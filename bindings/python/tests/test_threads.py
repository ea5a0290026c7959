"""Threads. A time limit here only turns a hang into a failure."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pdlvm
import pytest
from pdlvm import Attribute, Builder, Module, Rules
from samples import ASKS_HOOK, OLD, TIMES_EIGHT, only

PATIENCE = 60


def on_threads(function, count):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(function, range(count), timeout=PATIENCE))


def test_threads_share_rules():
    def work(shift):
        text = TIMES_EIGHT.replace("constant 8", f"constant {2 ** (shift % 29 + 2)}")
        ir = rules.apply(text if shift % 2 else Module(text))
        return int(only(Module(str(ir)), "arith.constant").attributes["value"])

    rules = Rules("arith")
    assert on_threads(work, 100) == [shift % 29 + 2 for shift in range(100)]


def test_natives_of_several_runs_are_under_way_at_once():
    def hook(op):
        barrier.wait(PATIENCE)
        return pdlvm.current_call().root == op

    barrier, rules = threading.Barrier(4), Rules(ASKS_HOOK, natives={"hook": hook})
    assert all(on_threads(lambda _: "t.new" in rules.apply(OLD), 4))


def test_threads_take_turns_with_one_module():
    def work(number):
        Builder(module.body).create("t.old", attributes={"n": Attribute(number, "i32")})
        Module(TIMES_EIGHT, context=module.context)
        assert str(module).startswith("module")
        return rules.apply_in_place(module).rewrites

    module, rules = Module(), Rules(ASKS_HOOK, natives={"hook": lambda op: True})
    assert sum(on_threads(work, 200)) == 200
    assert [op.name for op in module] == ["t.new"] * 200


def test_an_exception_reaches_only_its_own_thread():
    def work(number):
        try:
            return "t.new" in rules.apply(OLD.replace("7", str(number % 2)))
        except ZeroDivisionError:
            return False

    rules = Rules(ASKS_HOOK, natives={"hook": lambda op: 1 / int(op.attributes["n"])})
    assert on_threads(work, 100) == [False, True] * 50


def test_a_deadlock_of_two_natives_is_an_error():
    def hook(op):
        barrier.wait(PATIENCE)
        return str(modules[op.module is modules[0]])

    def work(number):
        try:
            return str(len(rules.match(modules[number])))
        except pdlvm.Error as error:
            return error.message

    barrier, modules = threading.Barrier(2), [Module(OLD), Module(OLD)]
    rules = Rules(ASKS_HOOK, natives={"hook": hook})
    assert sorted(on_threads(work, 2)) == [
        "1",
        "natives on two threads each wait for the other's module",
    ]


def test_a_python_native_keeps_a_run_to_one_thread():
    threads = set()
    rules = Rules(ASKS_HOOK, natives={"hook": lambda op: threads.add(threading.get_ident())})
    _, report = rules.apply_with_report(f"module {{ {OLD} }}\n" * 50, jobs=4)
    assert threads == {threading.get_ident()} and "hook" in report.why_one_thread


def test_a_stack_that_is_too_small_is_an_error():
    usual = threading.stack_size(256 << 10)
    try:
        with pytest.raises(pdlvm.Error, match="threading.stack_size"):
            on_threads(lambda _: Module(OLD), 1)
    finally:
        threading.stack_size(usual)
