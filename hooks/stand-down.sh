# Sourced by launch.sh once `ratchet install claude` has been run. If the plugin is installed too,
# the host starts every hook twice, and this ends the plugin's copy. In doubt, both run.

# Copilot CLI loads the plugin but not Claude Code's settings, so there it is the only copy.
[ -z "${COPILOT_PROJECT_DIR-}" ] || return 0

case $1:${ratchet_install-}:${CLAUDE_PLUGIN_DATA-} in
  *-inline) ;; # From --plugin-dir, which often comes with flags that leave the settings out.
  claude::?*)
    IFS= read -r other <"$claude/skills/ratchet/.launcher"
    [ -f "$other" ] && grep -qF "ratchet_install=1" "$claude/settings.json" 2>/dev/null && exit 0
    ;;
esac
