schema_version: 1
id: ascend-toolkit-not-sourced
title: The Ascend toolkit's libraries are not on the path
category: environment
requires:
  - event:
      message: 'lib(?:atb|ascendcl|hccl|ascend_hal|opapi)\.so: cannot open shared object file'
mechanism: >-
  CANN and NNAL put their libraries on the path through set_env.sh scripts, which this shell or service did
  not run. libascend_hal comes from the host's driver, which a container must mount.
restart: fails
workarounds:
  - action: >-
      Source /usr/local/Ascend/ascend-toolkit/set_env.sh and /usr/local/Ascend/nnal/atb/set_env.sh before
      the launch.
    status: confirmed
    source: https://github.com/vllm-project/vllm-ascend/blob/0245d4b7f18e735da35de32f9439830324ce77c0/docs/source/faqs.md
next_steps:
  - Run `npu-smi info` where the server runs.
examples:
  matches:
    - |
      OSError: libatb.so: cannot open shared object file: No such file or directory
  misses:
    - |
      OSError: libnuma.so.1: cannot open shared object file: No such file or directory
