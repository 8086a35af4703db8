# The kernel logs a fault only where the process had no handler for it, so these explain a silent death.
schema_version: 1
signatures:
  - id: kernel-log-segfault
    title: Segmentation fault in native code
    category: native-crash
    outcome: crash
    requires:
      - event: {kind: host, type: '^(segfault|trap)$'}
    mechanism: Native code faulted, in the library that the kernel's line names.
    restart: recurs
    next_steps:
      - Start the server with `crashlens run -- COMMAND`, or set PYTHONFAULTHANDLER=1, to get the next crash's stack.
    examples:
      matches:
        - "[ 4021.118230] python3[4711]: segfault at 0 ip 00007f3a5c1b2e10 sp 00007ffd1c0a9b28 error 4 in libc.so.6[7f3a5c028000+195000]"
        - "[ 4021.118230] traps: python3[4711] general protection fault ip:7f3a5c1b2e10 sp:7ffd1c0a9b28 error:0 in libc.so.6[7f3a5c028000+195000]"

  - id: kernel-log-invalid-opcode
    title: Illegal instruction in native code
    category: native-crash
    outcome: crash
    refines: kernel-log-segfault
    requires:
      - event: {kind: host, type: '^trap$', message: 'invalid opcode'}
    mechanism: The library that the kernel's line names probably uses an instruction that this CPU lacks.
    restart: fails
    workarounds:
      - action: Rebuild that library on this host.
        status: untested
    examples:
      matches:
        - "[ 4021.118230] traps: python3[4711] trap invalid opcode ip:7f3a5c1b2e10 sp:7ffd1c0a9b28 error:0 in kt_kernel_ext.so[7f3a5c028000+195000]"
      misses:
        - "[ 4021.118230] traps: python3[4711] general protection fault ip:7f3a5c1b2e10 sp:7ffd1c0a9b28 error:0 in libc.so.6[7f3a5c028000+195000]"
