- name: Install ratchet
  env:
    RATCHET_SOURCE: ${{ vars.RATCHET_SOURCE%{fallback} }}
  run: |
    case "$RATCHET_SOURCE" in
      git+https://* | git+ssh://* | https://* | ./*) pipx install "$RATCHET_SOURCE" ;;
      *)
        echo "::error::Set the repository variable RATCHET_SOURCE to ratchet's git+https:// address."
        exit 1
        ;;
    esac
