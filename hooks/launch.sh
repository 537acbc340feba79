# The launcher of every hook, with HOST and EVENT as its arguments and the payload on standard input.
#
# A hook entry sources this file under a trap that exits 0. A shell exits 2 when a script is missing
# or torn, and the host would then block every call. The entry either sets $ratchet_root to the
# plugin folder, or gives this file's path as $0.

root=${ratchet_root:-${0%[/\\]*}/..}
claude=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
[ -f "$claude/skills/ratchet/.launcher" ] && . "$root/hooks/stand-down.sh"
. "$root/hooks/interpreter.sh"

# After a call there is work only if it left a marker, as in ratchet/undo/markers.py.
has_marker() {
  case ${CLAUDE_PID-} in *[!0-9]*) return 0 ;; esac
  for marker in "$state"/steps/*."${CLAUDE_PID-}".*; do
    [ -e "$marker" ] && return 0
  done
  return 1
}
# The payload is still read, or the host would report a broken pipe.
# Cursor runs Claude Code's entries, and this is when its agent gets mail.
case $1:$2:${CURSOR_VERSION-} in claude:PostToolUse*:) has_marker || exec cat >/dev/null ;; esac

python_flags=
recall_python && exec_python ratchet.hook "$@"

# The repo may not have opted in, and then nothing may be created: not even bytecode.
python_flags="-B -X ratchet-new"
search_python && exec_python ratchet.hook "$@"

opted_in() {
  folder=$1
  while [ -n "$folder" ]; do
    [ -e "$folder/ratchet.toml" ] && return 0
    case $folder in */*) folder=${folder%/*} ;; *) folder= ;; esac
  done
  return 1
}

opted_in "$PWD" || opted_in "${CLAUDE_PROJECT_DIR-}" || exit 0
told=$state/runtime/told-no-python
[ -n "$(find "$told" -mmin -60 2>/dev/null)" ] && exit 0
(umask 077 && mkdir -p "$state/runtime" && echo >"$told") 2>/dev/null
key='"systemMessage"'
[ -z "${COPILOT_PROJECT_DIR-}" ] || key='"type": "progress", "message"'
printf '{%s: "[ratchet] The guard and the board are off: %s"}\n' "$key" "$no_python"
exit 0
