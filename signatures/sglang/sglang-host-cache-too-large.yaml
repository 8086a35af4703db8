schema_version: 1
id: sglang-host-cache-too-large
title: The hierarchical cache does not fit in host memory
category: host-resource
requires:
  - event:
      message: 'Not enough host memory available\. Requesting'
mechanism: >-
  Every rank allocates its own host cache of the full size, and 10 GB are held in reserve, so the total is
  the size times the ranks on this node.
restart: fails
workarounds:
  - action: Lower --hicache-size or --hicache-ratio.
    engines: [sglang]
    status: reported
    cost: Fewer cache hits.
    source: https://github.com/sgl-project/sglang/pull/8102
examples:
  matches:
    - |
      ValueError: Not enough host memory available. Requesting 120.00 GB but only have 64.20 GB free. Please reduce the size of the hierarchical cache.
  misses:
    - |
      RuntimeError: Not enough memory. Please try to increase --mem-fraction-static.
