schema_version: 1
id: kt-amx-not-permitted
title: AMX instructions ran without the kernel's permission
category: native-crash
outcome: crash
refines: kt-illegal-instruction
requires:
  - event:
      type: 'SIGILL'
  - event:
      message: 'Fail to do XFEATURE_XTILEDATA'
      any_process: true
    says: the kernel refused AMX
restart: fails
examples:
  matches:
    - |
      Fail to do XFEATURE_XTILEDATA
      Illegal instruction (core dumped)
  misses:
    - |
      Illegal instruction (core dumped)
