// Where store/held.py keeps the task that a session is on.

/** As `home.path` and `home.session_file` spell it. Hosts' ids are ASCII. */
export function heldFile(chosenFolder, userFolder, session) {
  const state = (chosenFolder || '~/.ratchet').replace(/^~/, () => userFolder)
  const hex = [...session].map(letter => letter.charCodeAt(0).toString(16)).join('')
  return `${state}/held/${hex}`
}
