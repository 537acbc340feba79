#!/bin/sh
# Finds Python again and builds ratchet's runtime now, however recently that failed.

root=$(cd "$(dirname "$0")/.." && pwd)
. "$root/hooks/interpreter.sh"

python_flags="-X ratchet-new"
search_python && exec_python ratchet.runtime.build
echo "$no_python" >&2
exit 1
