"""Type into an interactive client in tmux, and print the screen with its menu of commands.

`python at_the_menu.py CLIENT TEXT` types TEXT at the prompt, and does not send it.
"""

import sys

from at_a_prompt import screen, tmux, wait_until


def main(client, text):
    tmux("new-session", "-d", "-x", "120", "-y", "50", client, "--permission-mode", "manual")
    try:
        wait_until(lambda: "ratchet: ctx" in screen())
        tmux("send-keys", "-l", text)
        wait_until(lambda: f"{text}\n" in screen() and "(ratchet)" in screen())
        print(screen())
    finally:
        tmux("kill-server")


if __name__ == "__main__":
    main(*sys.argv[1:])
