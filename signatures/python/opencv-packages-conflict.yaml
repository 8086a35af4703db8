schema_version: 1
id: opencv-packages-conflict
title: Two OpenCV packages overwrote each other
category: environment
requires:
  - event:
      message: 'module ''cv2(?:\.\w+)?'' has no attribute ''(?:dnn|DictValue|gapi_wip_gst_GStreamerPipeline|_registerMatType)'''
mechanism: >-
  opencv-python, opencv-python-headless and a container's own build all install into one cv2 folder, and
  files of different versions are now mixed there.
restart: fails
workarounds:
  - action: >-
      Uninstall every opencv package, remove the cv2 folder that is left, and install opencv-python-headless
      alone.
    status: untested
sources:
  - https://github.com/vllm-project/vllm/issues/11683
examples:
  matches:
    - |
      AttributeError: module 'cv2.dnn' has no attribute 'DictValue'
  misses:
    - |
      ModuleNotFoundError: No module named 'cv2'
