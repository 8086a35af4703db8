schema_version: 1
id: sglang-warmup-through-proxy
title: The warm-up request went to a proxy, not to the server
category: communication
requires:
  - event:
      message:
        - 'AssertionError: res=<Response \[(?:403|407|502|504)\]>'
        - 'AssertionError: res=<Response \[503\]>, res\.text=''<'
mechanism: >-
  SGLang sends its warm-up request to its own --host address with the environment's proxy settings, and
  kills itself when the proxy answers with an error.
restart: fails
workarounds:
  - action: Unset http_proxy, https_proxy and all_proxy for the server.
    unset: [env.http_proxy, env.https_proxy, env.all_proxy, env.HTTP_PROXY, env.HTTPS_PROXY, env.ALL_PROXY]
    status: reported
    cost: The model must then be downloaded beforehand.
    source: https://github.com/sgl-project/sglang/pull/7341
  - action: Add the --host address to no_proxy, 0.0.0.0 included.
    status: untested
sources:
  - https://github.com/sgl-project/sglang/issues/9814
  - https://github.com/sgl-project/sglang/issues/4094
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/sglang/srt/entrypoints/http_server.py", line 656, in _wait_and_warmup
          assert res.status_code == 200, f"{res=}, {res.text=}"
      AssertionError: res=<Response [502]>, res.text=''
  misses:
    - |
      AssertionError: res=<Response [500]>, res.text='Internal Server Error'
