#!/bin/sh
python3 -m sglang.launch_server \
  --model-path /models/DeepSeek-R1-NVFP4 --host 0.0.0.0 --port 8300 \
  --tp-size 8 --dp-size 8 --ep-size 8 --enable-dp-attention \
  --quantization modelopt_fp4 --kv-cache-dtype fp8_e4m3 --attention-backend trtllm_mla \
  --moe-a2a-backend flashinfer --moe-runner-backend flashinfer_trtllm_routed \
  --disaggregation-mode decode --disaggregation-transfer-backend mooncake \
  --mem-fraction-static 0.85 --max-running-requests 6144 --cuda-graph-max-bs 1024
