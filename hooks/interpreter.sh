# Shared by the hook launcher and bin/ratchet, which set $root to the plugin folder first.
# With a remembered interpreter, nothing here forks.

state=${RATCHET_HOME:-${RATCHET_DATA_DIR:-$HOME/.ratchet}}
case $state in "~/"*) state=$HOME/${state#"~/"} ;; esac

# In a wheel, the plugin folder is <site-packages>/ratchet/bundled.
code=$root
[ -d "$root/ratchet" ] || code=$root/../..

# The environment that should have the dependencies. With none, ratchet builds a runtime.
environment=
for candidate in "${RATCHET_PYTHON-}" "$root/.venv/bin/python" "$root/.venv/Scripts/python.exe"; do
  if [ -n "$candidate" ] && command -v "$candidate" >/dev/null; then
    environment=$candidate
    break
  fi
done

# Sets $python from the list that ratchet/runtime keeps. A pyenv shim alone costs eight start-ups.
recall_python() {
  known=$state/runtime/interpreters
  [ -f "$known" ] && [ -r "$known" ] || return 1
  while IFS='|' read -r asked python; do
    [ "$asked" = "$environment" ] || continue
    # A file that was replaced since may no longer be a suitable Python.
    [ -f "$python" ] && [ -x "$python" ] && ! [ "$python" -nt "$known" ] && return 0
  done <"$known"
  return 1
}

# Sets $python to the first Python 3.11+ that really runs.
search_python() {
  probe='import sys; sys.version_info >= (3, 11) and sys.stdout.write("ok:" + sys.executable)'
  off_path="/usr/bin/python3 /opt/homebrew/bin/python3 /usr/local/bin/python3"
  for candidate in "$environment" python3 python python3.14 python3.13 python3.12 python3.11 py \
    $off_path; do
    python=$("$candidate" -IS -c "$probe" 2>/dev/null </dev/null) || continue
    case $python in ok:?*) python=${python#ok:} && return 0 ;; esac
  done
  return 1
}

# Becomes Python, calling main() in the module $1. The rest are its arguments.
# The program is given with -c: for a missing script Python exits 2, which a host reads as "block".
exec_python() {
  program="import sys; sys.path.append(sys.argv.pop(1)); from $1 import main; main()"
  shift
  set -- -X "ratchet-environment=$environment" -c "$program" "$code" "$@"
  [ -w "$code/ratchet" ] || set -- -X "pycache_prefix=$state/cache/bytecode" "$@"
  exec "$python" -IS $python_flags "$@"
}

no_python="ratchet needs Python 3.11 or newer and found none. Install it, or set RATCHET_PYTHON to one."
