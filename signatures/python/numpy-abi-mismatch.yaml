schema_version: 1
id: numpy-abi-mismatch
title: An extension was built for another major version of NumPy
category: environment
refines: missing-module
requires:
  - event:
      message:
        - 'A module that was compiled using NumPy 1\.x cannot be run in'
        - 'numpy\.dtype size changed, may indicate binary incompatibility'
        - 'numpy\.core\.multiarray failed to import'
        - 'No module named ''numpy\.lib\.function_base'''
mechanism: >-
  NumPy 2 changed its binary interface and some modules, and a package in this environment predates that.
restart: fails
workarounds:
  - action: Install `numpy<2`, or upgrade the package that the traceback names.
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/5594
examples:
  matches:
    - |
      ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject
  misses:
    - |
      ModuleNotFoundError: No module named 'numpy'
