schema_version: 1
id: amdgpu-page-fault
title: A kernel on an AMD GPU touched an unmapped address
component: rocm
role: symptom
category: gpu-fault
outcome: crash
requires:
  - event: {message: 'amdgpu: \[gfxhub\d*\] (no-)?(retry )?page fault'}
mechanism: The driver logs the page fault of a GPU kernel. It points to the program, not to the card.
examples:
  matches:
    - "[Mon Mar  2 10:00:00 2026] amdgpu 0000:65:00.0: amdgpu: [gfxhub0] retry page fault (src_id:0 ring:0 vmid:3 pasid:32826)"
  misses:
    - "[Mon Mar  2 10:00:00 2026] amdgpu 0000:65:00.0: amdgpu: SMU is initialized successfully!"
