schema_version: 1
id: gloo-interface-missing
title: Gloo cannot find the network interface that it was given
category: communication
requires:
  - event:
      message: 'Unable to find (?:address|interface) for: '
mechanism: >-
  GLOO_SOCKET_IFNAME names an interface that this host or container lacks, or one without an address.
restart: fails
workarounds:
  - action: >-
      Set GLOO_SOCKET_IFNAME to an interface that `ip addr` shows on this node, or to `lo` on a single node.
    status: untested
examples:
  matches:
    - |
      RuntimeError: [enforce fail at ../third_party/gloo/gloo/transport/tcp/device.cc:83] ifa != nullptr. Unable to find address for: eth0
  misses:
    - |
      RuntimeError: Gloo connectFullMesh failed with Connection refused
