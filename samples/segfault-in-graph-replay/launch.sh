#!/bin/sh
export TORCH_CUDA_ARCH_LIST=8.9+PTX
python -m sglang.launch_server \
  --model-path /srv/models/DeepSeek-V4-Flash --trust-remote-code \
  --host 0.0.0.0 --port 8100 \
  --kt-weight-path /srv/models/DeepSeek-V4-Flash --kt-method MXFP4 \
  --kt-cpuinfer 48 --kt-threadpool-count 2 --kt-num-gpu-experts 8 \
  --attention-backend flashinfer --context-length 65536 --mem-fraction-static 0.82 \
  --chunked-prefill-size 2048 --max-running-requests 2 --cuda-graph-bs 1 \
  --speculative-algorithm EAGLE --speculative-num-steps 3 \
  --speculative-eagle-topk 1 --speculative-num-draft-tokens 4 \
  --watchdog-timeout 900
