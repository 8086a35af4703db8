schema_version: 1
id: disk-cache-database
title: The grammar cache's SQLite database failed
category: environment
requires:
  - event:
      message: 'sqlite3\.(?:OperationalError|DatabaseError): (?:disk I/O error|database is locked|locking protocol|database disk image is malformed|unable to open database file)'
      frame: 'diskcache/'
mechanism: >-
  Outlines keeps compiled grammars in an SQLite file under the home folder. SQLite's locks do not work on
  network file systems, nor well between servers that share the file; a full disk gives an I/O error too.
restart: recurs
workarounds:
  - action: Point OUTLINES_CACHE_DIR at a local disk, with a folder for each server.
    status: untested
sources:
  - https://github.com/sgl-project/sglang/issues/2090
examples:
  matches:
    - |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/diskcache/core.py", line 438, in _execute_with_retry
      sqlite3.OperationalError: database is locked
  misses:
    - |
      Traceback (most recent call last):
        File "/srv/app/accounts.py", line 493, in save
      sqlite3.OperationalError: database is locked
