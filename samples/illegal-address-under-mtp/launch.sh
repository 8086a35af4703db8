#!/bin/sh
trtllm-serve /models/DeepSeek-V4-Flash --host 0.0.0.0 --port 8400 \
  --max_batch_size 96 --max_seq_len 65536 --extra_llm_api_options options.yaml
