schema_version: 1
id: gloo-loopback-refused
title: Gloo dials a peer at the loopback address
category: communication
refines: gloo-loopback
requires:
  - event:
      kind: [exception, error, abort]
      message: 'gloo/transport/.{0,400}remote=\[127\.0\.[01]\.1\]'
  - event:
      message: 'Unable to resolve hostname to a \(local\) address'
      any_process: true
    says: a host name does not resolve
unless:
  - event: {message: 'Gloo connectFullMesh failed'}
restart: fails
examples:
  matches:
    - |
      [W302 10:10:02.120034551 ProcessGroupGloo.cpp:727] Warning: Unable to resolve hostname to a (local) address. Using the loopback address as fallback.
      RuntimeError: [/pytorch/third_party/gloo/gloo/transport/tcp/pair.h:311] connect: failed to connect, willRetry=0, retry=4, rank=8, size=16, local=[127.0.0.1]:5001, remote=[127.0.0.1]:4410, error=SO_ERROR: Connection refused
  misses:
    - |
      RuntimeError: [/pytorch/third_party/gloo/gloo/transport/tcp/pair.h:311] connect: failed to connect, willRetry=0, retry=4, rank=8, size=16, local=[127.0.0.1]:5001, remote=[127.0.0.1]:4410, error=SO_ERROR: Connection refused
