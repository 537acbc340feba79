// The /ctx pane, as pure functions. A row is a list of spans: `{ text, ...props of Text }`.

import { amount, bar, gauge, isAtWork, moves, percent, plain, roleName } from './line.js'
import { signed, warningLevel } from './line.js'

const TURNS_AVERAGED = 5
const TURNS_DRAWN = 24
const RESULTS_SHOWN = 5
const AGENTS_SHOWN = 6
const CHARACTERS_PER_TOKEN = 4
const SPARKS = '▁▂▃▄▅▆▇█'
const SPEND = { input: 'input', cache_write: 'cache w', cache_read: 'cache r', output: 'output' }
// The argument that best tells one call of a tool from another.
const SUBJECTS = ['file_path', 'command', 'pattern', 'url', 'query', 'description', 'skill']

const span = (text, props) => ({ text, ...props })
const note = text => [span(text, { dimColor: true })]
const sum = numbers => numbers.reduce((total, number) => total + number, 0)
const colorOf = context => ({ 0: 'success', 70: 'warning', 85: 'error' })[warningLevel(context)]

function fit(text, width) {
  const letters = [...plain(text)]
  if (letters.length > width) return `${letters.slice(0, width - 1).join('')}…`
  return letters.join('') + ' '.repeat(width - letters.length)
}

export function paneRows({ context, fills, agents, messages, held, root, columns }) {
  const width = Math.max(40, Math.min(columns, 72))
  const sections = {
    'What fills it': categories(context, width),
    Growth: growth(context, fills),
    Subagents: subagents(agents, width),
    'Largest tool results': largestResults(messages, root, width),
    'Spent on the held task': spending(held, width),
  }
  return [
    [span(gauge(context, width - 20), { color: colorOf(context) })],
    ...Object.entries(sections).flatMap(([title, rows]) => [
      [span(' ')],
      [span(title, { bold: true })],
      ...rows,
    ]),
  ]
}

function share(label, tokens, window, color, width) {
  const cells = width >= 52 ? 16 : 8
  return [
    span(`${fit(label, width - cells - 12)} `),
    span(bar(tokens, window, cells), { color }),
    span(amount(tokens).padStart(6)),
    span((window ? `${percent(tokens, window)}%` : '').padStart(5), { dimColor: true }),
  ]
}

function categories({ breakdown, window }, width) {
  if (!breakdown) return [note('The host gave no breakdown.')]
  const inWindow = breakdown.categories.filter(row => row.kind !== 'deferred' && row.tokens > 0)
  const used = inWindow.filter(row => row.kind === 'used').sort((a, b) => b.tokens - a.tokens)
  return [
    ...used.map(row => share(row.name, row.tokens, window, row.color, width)),
    ...inWindow
      .filter(row => row.kind !== 'used')
      .map(row => share(row.name, row.tokens, window, 'inactive', width)),
  ]
}

function growth({ tokens, breakdown }, fills) {
  const recent = moves(fills).slice(-TURNS_DRAWN)
  const averaged = recent.slice(-TURNS_AVERAGED)
  const pace = sum(averaged) / averaged.length
  const tallest = Math.max(1, ...recent)
  const sparks = recent.map(move => SPARKS[Math.round((7 * Math.max(0, move)) / tallest)])
  const history = [span(sparks.join(''), { color: 'suggestion' }), span(` ${signed(pace)} a turn`)]
  return [
    recent.length ? history : note('Known after two turns.'),
    ...(breakdown ? [[span(forecast(tokens, breakdown.autoCompactThreshold, pace))]] : []),
  ]
}

function forecast(tokens, threshold, pace) {
  if (threshold === undefined) return 'Auto-compaction is off.'
  const at = `Compacts at ${amount(threshold)}`
  if (tokens >= threshold) return `${at}: on the next turn.`
  if (tokens === undefined || !(pace > 0)) return `${at}.`
  const turns = Math.ceil((threshold - tokens) / pace)
  return `${at}: in about ${turns} turn${turns === 1 ? '' : 's'}.`
}

function subagents(agents, width) {
  if (!agents.length) return [note('None.')]
  const ordered = [...agents.filter(isAtWork), ...agents.filter(one => !isAtWork(one)).reverse()]
  const shown = ordered.slice(0, Math.max(AGENTS_SHOWN, agents.filter(isAtWork).length))
  const rows = shown.map(agent => {
    const { tokenCount: tokens, contextWindowSize: window } = agent
    const working = isAtWork(agent)
    const label = `${roleName(agent.type)}: ${working ? agent.description : agent.status}`
    return share(label, tokens, window, working ? colorOf({ tokens, window }) : 'inactive', width)
  })
  const unshown = agents.length - shown.length
  return unshown ? [...rows, note(`${unshown} more.`)] : rows
}

function largestResults(messages, root, width) {
  const answered = messages.flatMap(message => message.toolUses).filter(use => use.text)
  if (!answered.length) return [note('None.')]
  answered.sort((a, b) => b.text.length - a.text.length)
  return answered.slice(0, RESULTS_SHOWN).map(({ tool, input, text }) => {
    const subject = SUBJECTS.map(key => input[key]).find(value => typeof value === 'string') ?? ''
    return [
      span(fit(`${tool} ${subject.replaceAll(`${root}/`, '')}`, width - 7)),
      span(`~${amount(text.length / CHARACTERS_PER_TOKEN)}`.padStart(7)),
    ]
  })
}

/** `held` is `{ tasks }` or `{ problem }`, and undefined while it is being read. */
function spending(held, width) {
  if (!held) return [note('Reading…')]
  if (held.problem) return [note(plain(held.problem))]
  if (!held.tasks.length) return [note('This session holds no task.')]
  const line = (role, cells) => fit(role, width - 32) + cells.map(one => one.padStart(8)).join('')
  return held.tasks.flatMap(({ id, title, roles }) => [
    [span(fit(`${id} ${title}`, width))],
    note(roles.length ? line('role', Object.values(SPEND)) : 'Nothing yet.'),
    // A role has one entry for each model that it ran on.
    ...[...Map.groupBy(roles, entry => entry.role)].map(([role, entries]) => {
      const totals = Object.keys(SPEND).map(key => amount(sum(entries.map(entry => entry[key]))))
      return [span(line(roleName(role), totals))]
    }),
  ])
}
