#!/bin/sh
python -m sglang.launch_server \
  --model-path /data/Kimi-K2-Instruct --trust-remote-code --host 0.0.0.0 --port 8200 \
  --kt-weight-path /data/Kimi-K2-Instruct-INT8 --kt-method AMXINT8 \
  --kt-cpuinfer 96 --kt-threadpool-count 2 --kt-num-gpu-experts 4 \
  --tp-size 4 --attention-backend triton --mem-fraction-static 0.88 \
  --max-running-requests 8 --max-total-tokens 32768
