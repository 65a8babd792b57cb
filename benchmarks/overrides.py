"""Shows that a test fails for each change to Faust's behaviour that is taken out of the driver.

python -m benchmarks.overrides
"""

import os
import subprocess
import sys

DRIVER = "tests/pipeline/test_driver.py::"
FAILED_DELIVERY = DRIVER + "test_a_failed_delivery_ends_the_worker_and_loses_nothing"
GROUP_ERROR = DRIVER + "test_a_fatal_group_error_ends_the_worker"
RECOVERY = DRIVER + "test_input_waits_for_the_recovery_and_readiness_says_so"
REBALANCE = DRIVER + "test_a_rebalance_waits_for_the_chunks_in_hand"
PRODUCERS = "tests/pipeline/test_stream.py::test_any_producer_will_do"
INFLATION = DRIVER + "test_a_batch_that_would_open_to_a_huge_size_is_rejected"

# What is taken out, as Python that runs in each worker, and the test that must then fail.
REMOVALS = {
    "del App._on_agent_error": FAILED_DELIVERY,
    "del App._crash": GROUP_ERROR,
    "del App.on_first_start": RECOVERY,
    "del App._new_transport, App._new_producer_transport": GROUP_ERROR,
    "del Chunks.loads_value": RECOVERY,
    "del Consumer.commit": REBALANCE,
    "del Tables.on_start": RECOVERY,
    "del Tables.recovery": RECOVERY,
    "del Recovery.on_rebalance": RECOVERY,
    "Consumer.hold = lambda self: None": RECOVERY,
    "Consumer.settle = lambda self: asyncio.sleep(0)": REBALANCE,
    "import newsvane.pipeline.driver.transport as t; t.bound_inflation = lambda: None": INFLATION,
    "import aiokafka.consumer.fetcher as f; f.READ_COMMITTED = f.READ_UNCOMMITTED": PRODUCERS,
}


def status(removal, *tests):
    imports = (f"from newsvane.pipeline.driver.{name} import *" for name in ("app", "changelogs"))
    patch = "\n".join([*imports, removal])
    subprocess.run([sys.executable, "-c", patch], check=True)  # a broken patch would fail any test
    command = [sys.executable, "-m", "pytest", "-q", *tests]
    return subprocess.run(command, env=os.environ | {"WORKER_PATCH": patch}, capture_output=True).returncode


def main():
    if status("", *set(REMOVALS.values())):
        return "the tests fail even with nothing taken out"
    unnoticed = 0
    for removal, test in REMOVALS.items():
        failed = status(removal, test) == 1
        print("fails, as it must:" if failed else "UNNOTICED:", removal, flush=True)
        unnoticed += not failed
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main())
