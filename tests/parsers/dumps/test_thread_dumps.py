def test_vllms_watchdog_file(read):
    events, left = read(
        """
        >>> Call stack dump #1 at Mon Mar  2 10:00:00 2026 due to feed timeout

        --- thread 33 ---
          File "/usr/lib/python3.12/threading.py", line 355, in wait
            waiter.acquire()
        --- (Main)thread 22 ---
          File "/vllm/worker.py", line 9, in worker_busy_loop
            output = func()
          File "/vllm/runner.py", line 4, in execute_model
            event.synchronize()
        >>> Call stack dump #2 at Mon Mar  2 10:05:00 2026 due to feed timeout

        Thread 0x00007f00 (most recent call first):
          File "/vllm/runner.py", line 4 in execute_model
          File "<string>", line 1 in <module>
        """,
        "VLLM_STACK_DUMP_for_worker_3_4711.log",
    )
    assert [(event.process.rank, event.process.pid) for event in events] == [(3, 4711)] * 2
    assert [event.frames[0].function for event in events] == ["execute_model"] * 2
    assert events[0].frames[0].code == "event.synchronize()"
    assert (events[1].time - events[0].time, left) == (300, [])


def test_tensorrt_llms_hang_detector(read):
    head = "[03/02/2026-10:00:00] [TRT-LLM] [RANK {}] [E] "
    stack = 'Thread {} stack trace:\n  File "/t/py_executor.py", line 8, in _executor_loop\n    step()\n  File "/t/a.py", line 2, in {}\n    x()\n'
    text = head.format(0) + "Hang detected after 300 seconds.\n"
    for rank, thread, function in [(0, 11, "allreduce"), (1, 21, "load"), (0, 12, "other")]:
        text += head.format(rank) + stack.format(thread, function)
    events, left = read(text)
    innermost = [(e.process.rank, [thread.frames[0].function for thread in e.threads]) for e in events]
    assert innermost == [(0, ["allreduce", "other"]), (1, ["load"])]
    assert left == ["Hang detected after 300 seconds."]
