"""A run releases the GIL, and stops on Ctrl-C.

Each run here is endless, and only Python code on another thread sends the signal that ends it.
"""

import contextlib
import faulthandler
import os
import signal
import sys
import threading
import time

import pdlvm
import pytest
from pdlvm import Module, Rules
from samples import ASKS_HOOK, ENDLESS, FLIP, OLD

# The search tries every combination of eight users, and none fits.
SEARCH = """Pattern {
  let root = op<t.source>;
  let all_users = users(root.0);
  some (a in all_users) { some (b in all_users) { some (c in all_users) { some (d in all_users) {
    some (e in all_users) { some (f in all_users) { some (g in all_users) { some (h in all_users) {
      is_before(a, b); is_before(c, d); is_before(e, f); is_before(g, h); is_before(h, g);
  } } } } } } } }
  erase root;
}"""


@pytest.fixture(autouse=True)
def python_handles_ctrl_c():
    """A shell makes its background jobs ignore the signal."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.dump_traceback_later(120, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()
    signal.signal(signal.SIGINT, usual)


@contextlib.contextmanager
def ctrl_c_during(function_name):
    """Sends the signal once this thread has let go of the GIL within that function."""

    def watch():
        while sys._current_frames()[main].f_code.co_name != function_name:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    main, watcher = threading.get_ident(), threading.Thread(target=watch, daemon=True)
    # With so long an interval, the watcher runs only if the GIL is given up freely.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        watcher.start()
        yield
    finally:
        sys.setswitchinterval(usual)
    watcher.join()


def test_ctrl_c_stops_a_run_and_leaves_valid_ir():
    module, rules = Module(OLD), Rules(FLIP)
    with pytest.raises(KeyboardInterrupt), ctrl_c_during("apply_in_place"):
        rules.apply_in_place(module, **ENDLESS)
    module.verify()
    assert rules.apply_in_place(module, driver="single_walk").rewrites == 1


@pytest.mark.parametrize("method", ["match", "apply_in_place"])
def test_ctrl_c_stops_one_long_search(method):
    module = Module(OLD + '"t.use"(%0) : (i32) -> ()\n' * 100)
    with pytest.raises(KeyboardInterrupt), ctrl_c_during(method):
        getattr(Rules(SEARCH), method)(module, max_steps=2**62)


def test_ctrl_c_stops_a_run_on_several_threads():
    body = OLD + '"t.use"(%0) : (i32) -> ()\n' * 100
    module = Module(f"module {{ {body} }}\n" * 8)
    with pytest.raises(KeyboardInterrupt), ctrl_c_during("apply_in_place"):
        Rules(SEARCH).apply_in_place(module, jobs=2)
    module.verify()


def test_ctrl_c_ends_the_wait_for_a_module():
    def hook(op):
        is_held.set()
        may_go.wait()

    is_held, may_go, module = threading.Event(), threading.Event(), Module(OLD)
    holder = threading.Thread(target=Rules(ASKS_HOOK, natives={"hook": hook}).match, args=[module])
    holder.start()
    is_held.wait()
    try:
        with pytest.raises(KeyboardInterrupt), ctrl_c_during("verify"):
            module.verify()
    finally:
        may_go.set()
        holder.join()


def test_a_handler_cannot_see_a_rewrite_half_done():
    module, rules = Module(OLD), Rules(FLIP)
    signal.signal(signal.SIGINT, lambda number, frame: str(module))
    with pytest.raises(pdlvm.Error, match="under way"), ctrl_c_during("apply_in_place"):
        rules.apply_in_place(module, **ENDLESS)


def test_reading_releases_the_gil(tmp_path):
    """The reader of a pipe waits for its writer, which is Python code."""
    pipe = tmp_path / "pipe.mlir"
    os.mkfifo(pipe)
    writer = threading.Timer(0.01, pipe.write_text, [OLD])
    writer.start()
    assert str(Module(pipe)) == str(Module(OLD))
    writer.join()
