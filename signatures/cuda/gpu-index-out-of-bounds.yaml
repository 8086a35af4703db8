schema_version: 1
id: gpu-index-out-of-bounds
title: A GPU kernel was given an index out of range
category: gpu-fault
requires:
  - event:
      message:
        - 'Assertion [`''].{0,200}index out of bounds'
        - 'Assertion [`'']srcIndex < srcSelectDimSize'
        - 'Assertion [`'']-sizes\[i\] <= index'
        - 'Assertion [`'']idx_dim >= 0 && idx_dim < index_size'
mechanism: >-
  An embedding, gather or index kernel met an index beyond its table. The index was made earlier: a token id
  outside the vocabulary, a position past the model's limit, or a stale cache slot.
restart: recurs
next_steps:
  - >-
    Check that the context length is no more than the model's own, and that the tokenizer (added tokens
    included) matches the checkpoint.
  - Rerun without CUDA graphs and with CUDA_LAUNCH_BLOCKING=1 to see which call passes the index.
examples:
  matches:
    - |
      ../aten/src/ATen/native/cuda/Indexing.cu:1284: indexSelectLargeIndex: block: [41,0,0], thread: [96,0,0] Assertion `srcIndex < srcSelectDimSize` failed.
      RuntimeError: CUDA error: device-side assert triggered
  misses:
    - |
      IndexError: index 9 is out of bounds for dimension 0 with size 8
