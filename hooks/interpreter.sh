# Shared by the hook launcher and bin/ratchet, which set $root to the plugin folder first.
# With a remembered interpreter, nothing here forks.

case ${ZSH_VERSION-} in ?*) emulate sh ;; esac

state=${RATCHET_HOME:-${RATCHET_DATA_DIR:-$HOME/.ratchet}}
# A relative folder counts as none, as in ratchet/home.py.
case $state in
  "~" | "~/"*) state=$HOME${state#"~"} ;;
  /* | ?:* | \\*) ;;
  *) state=$HOME/.ratchet ;;
esac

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
  # The entries for other hosts than Claude Code turn word splitting and patterns off.
  unset IFS
  set +f
  off_path="/usr/bin /opt/homebrew/bin /usr/local/bin"
  for candidate in "$environment" python3 python py; do
    try_python "$candidate" && return 0
  done
  folders=$PATH:$HOME/.local/bin:
  while [ -n "$folders" ]; do
    search_folder "${folders%%:*}" && return 0
    folders=${folders#*:}
  done
  for folder in $off_path; do
    search_folder "$folder" && return 0
  done
  for uv in uv "$HOME/.local/bin/uv"; do
    # The flags keep the current repo from choosing the interpreter, and uv from writing anything.
    candidate=$("$uv" python find --system --no-project --no-config --no-cache '>=3.11' \
      2>/dev/null </dev/null) && try_python "$candidate" && return 0
  done
  return 1
}

search_folder() {
  case $1 in /*) ;; *) return 1 ;; esac
  for candidate in "$1/python3" "$1"/python3.[1-9][0-9]; do
    [ -x "$candidate" ] && try_python "$candidate" && return 0
  done
  return 1
}

try_python() {
  probe='import sys; sys.version_info >= (3, 11) and sys.stdout.write("ok:" + sys.executable)'
  python=$("$1" -IS -c "$probe" 2>/dev/null </dev/null) || return 1
  case $python in ok:?*) python=${python#ok:} ;; *) return 1 ;; esac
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
