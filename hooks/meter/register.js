// The context meter's wiring. It only watches: it hooks no tool call, and no hook here changes
// an event. The host skips a hook that throws, so the meter cannot fail a turn.

import { heldFile } from './held.js'
import { isAtWork, statusLine, warning, warningLevel } from './line.js'
import { paneRows } from './pane.js'

// The host announces the fill only when a turn ends, and a long turn can fill the window.
const POLL_MS = 2000
const TOAST_MS = 10_000
const FILLS_KEPT = 50
const PANE_SIZE = { rows: 34, columns: 56 }
// In a narrow terminal the pane is short, and the keys scroll it only if it has the focus.
const PANE = { id: 'ctx', title: 'Context', focus: true, closeOnEscape: true, ...PANE_SIZE }

/** @type {import('claude-code').Register} */
export const register = on => {
  const meter = { timer: undefined, fills: [], level: 0, line: undefined, held: undefined }

  on('session.start', async ($, e, next) => {
    // The first prompt waits for this hook, so it does not wait for the drawing.
    if (await followOptIn($, meter)) {
      inBackground($.session.usage().then(({ context }) => measure($, meter, context)))
    }
    return next(e)
  })

  on('session.measure', async ($, e, next) => {
    if (e.changed.includes('context') && (await followOptIn($, meter))) {
      await measure($, meter, e.context)
      inBackground(readHeldIfShown($, meter))
    }
    return next(e)
  })

  // /clear and /resume end the session but keep this module, and no start follows.
  on('session.end', ($, e, next) => {
    Object.assign(meter, { fills: [], level: 0, held: { tasks: [] } })
    return next(e)
  })

  on('command.run', { command: 'ctx' }, async $ => {
    if (!meter.timer) return { text: 'This repo has not opted in. Run /ratchet:init.' }
    meter.held = undefined
    await $.ui.open(PANE)
    inBackground(readHeldIfShown($, meter))
    return {}
  })

  on('ui.render', { component: 'Pane', requestId: 'ctx' }, async ($, e) => {
    const { Box, Text } = $.ui.resolve(e)
    const rows = paneRows({
      context: (await $.session.usage({ breakdown: 'summary' })).context,
      agents: await $.agent.list(),
      messages: await $.session.messages(),
      root: await $.session.root(),
      fills: meter.fills,
      held: meter.held,
      columns: e.props.bodyColumns,
    })
    const spans = row => row.map(({ text, ...props }) => h(Text, props, text))
    const lines = rows.map(row => h(Text, { mono: true }, ...spans(row)))
    return h(Box, { flexDirection: 'column' }, ...lines)
  })
}

/** No hook waits for this work, and if it fails, the next poll or turn tries again. */
const inBackground = work => void work.catch(() => {})

/** Start or stop, for a repo may opt in during a session. Returns whether the meter is on. */
async function followOptIn($, meter) {
  const isOn = await hasOptedIn($)
  if (isOn && !meter.timer) {
    meter.timer = $.clock.every(POLL_MS, () => inBackground(poll($, meter)))
    await $.command.register({ name: 'ctx', description: 'Show what fills the context window' })
  } else if (!isOn && meter.timer) {
    meter.timer.cancel()
    Object.assign(meter, { timer: undefined, fills: [], line: undefined })
    $.ui.status(undefined)
  }
  return isOn
}

/** As `checkout.governing` decides it: a submodule is governed by the repo around it. */
async function hasOptedIn($) {
  const steps = (await $.session.repo())?.root.split(/[\\/]/) ?? []
  for (; steps.length; steps.pop()) {
    const folder = steps.join('/')
    if ((await $.fs.exists(`${folder}/ratchet.toml`)) && (await $.fs.exists(`${folder}/.git`))) {
      return true
    }
  }
  return false
}

/** Between turns: keep the fill, to tell how far the next turn moves it. */
async function measure($, meter, context) {
  meter.fills = [...meter.fills, context.tokens].slice(-FILLS_KEPT)
  await draw($, meter, context)
}

async function poll($, meter) {
  await draw($, meter, (await $.session.usage()).context)
}

async function draw($, meter, context) {
  if (context.tokens === undefined) meter.fills = [] // A new window: growth starts over.
  const level = warningLevel(context)
  if (level > meter.level) $.ui.toast(warning(context), { timeoutMs: TOAST_MS })
  meter.level = level

  const agents = await $.agent.list()
  const task = await heldTask($).catch(() => undefined) // With no task there is no file.
  const line = statusLine({ context, fills: meter.fills, agents, task })
  if (line !== meter.line) $.ui.status(line)
  if (line !== meter.line || agents.some(isAtWork)) $.ui.invalidate('ui.render')
  meter.line = line
}

async function heldTask($) {
  const chosen = (await $.env.get('RATCHET_HOME')) || (await $.env.get('RATCHET_DATA_DIR'))
  const user = (await $.env.get('HOME')) || (await $.env.get('USERPROFILE'))
  return $.fs.read(heldFile(chosen, user, await $.session.id()))
}

async function readHeldIfShown($, meter) {
  if (!(await $.ui.panes()).length) return
  const session = await $.session.id()
  const held = await readHeld($, session).catch(error => ({ problem: error.message }))
  if (session === (await $.session.id())) meter.held = held
  $.ui.invalidate('ui.render')
}

async function readHeld($, session) {
  const mine = ['--mine', '--session', session, '--status', 'in_progress', '--status', 'review']
  const tasks = []
  for (const { id, title } of await ratchet($, ['task', 'list', ...mine])) {
    tasks.push({ id, title, roles: (await ratchet($, ['usage', id])).roles ?? [] })
  }
  return { tasks }
}

async function ratchet($, args) {
  const argv = ['sh', `${$.plugin.root}/bin/ratchet`, ...args, '--json']
  const { exitCode, stdout, stderr } = await $.process.run(argv, { cwd: await $.session.root() })
  if (exitCode) throw new Error(stderr.trim().split('\n').at(-1) || 'Run ratchet doctor.')
  return JSON.parse(stdout)
}
