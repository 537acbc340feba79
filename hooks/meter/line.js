// The status line and the toasts, as pure functions. cli/statusline.py draws the same gauge.

const WARNINGS = [85, 70]
const AGENTS_ON_THE_LINE = 4
const TASK_WIDTH = 47

/** `950`, `1.2k`, `84k`, `2.5M`. */
export function amount(tokens) {
  if (tokens < 1000) return `${Math.round(tokens)}`
  if (tokens < 9950) return `${Math.round(tokens / 100) / 10}k`
  if (tokens < 999_500) return `${Math.round(tokens / 1000)}k`
  return `${Math.round(tokens / 100_000) / 10}M`
}

export const signed = tokens => `${tokens < 0 ? '-' : '+'}${amount(Math.abs(tokens))}`

export const percent = (part, whole) => (whole > 0 ? Math.round((100 * part) / whole) : 0)

export function bar(part, whole, cells) {
  const full = whole > 0 ? Math.min(cells, Math.round((cells * part) / whole)) : 0
  return '█'.repeat(full) + '░'.repeat(cells - full)
}

/** Text from a model or a user, on one line and unable to restyle the terminal. */
export const plain = text =>
  String(text).replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim()

export const isAtWork = agent => ['pending', 'running', 'waiting'].includes(agent.status)

export const roleName = type => plain(type).replace(/^ratchet:/, '')

/** `tokens` is unknown until the first response of a new, cleared or compacted window. */
export function gauge({ tokens, window }, cells = 10) {
  if (tokens === undefined) return `${bar(0, window, cells)} --% · --/${amount(window)}`
  const figures = `${percent(tokens, window)}% · ${amount(tokens)}/${amount(window)}`
  return `${bar(tokens, window, cells)} ${figures}`
}

/** How far each turn moved the fill, from the fills at the turns' ends. */
export const moves = fills => fills.slice(1).map((fill, turn) => fill - fills[turn])

function shortened(text, width) {
  const letters = [...text]
  return letters.length > width ? `${letters.slice(0, width - 1).join('')}…` : text
}

export function statusLine({ context, fills, agents, task }) {
  const working = agents.filter(isAtWork)
  const unshown = working.length - AGENTS_ON_THE_LINE
  return [
    `ctx ${gauge(context)}`,
    ...moves(fills.slice(-2)).map(move => `${signed(move)} last turn`),
    ...(task ? [shortened(plain(task), TASK_WIDTH)] : []),
    ...working.slice(0, AGENTS_ON_THE_LINE).map(miniGauge),
    ...(unshown > 0 ? [`${unshown} more`] : []),
  ].join(' · ')
}

function miniGauge({ type, tokenCount, contextWindowSize: window }) {
  if (!window) return `${roleName(type)} ${amount(tokenCount)}`
  return `${roleName(type)} ${bar(tokenCount, window, 4)} ${percent(tokenCount, window)}%`
}

/** The highest warning that a fill has reached, or 0. */
export const warningLevel = ({ tokens = 0, window }) =>
  WARNINGS.find(level => percent(tokens, window) >= level) ?? 0

export function warning(context) {
  const when = warningLevel(context) === WARNINGS[0] ? 'now' : 'soon'
  const full = percent(context.tokens, context.window)
  return `Context is ${full}% full. Save your place ${when}: ratchet task handoff, then /compact.`
}
