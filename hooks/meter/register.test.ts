import { expect, mock, test } from 'claude-code/testing'

const WINDOW = 200_000
const PANE = {
  plugin: 'ratchet',
  component: 'Pane',
  requestId: 'ctx',
  props: {
    title: 'Context',
    isFocused: false,
    bodyColumns: 56,
    placement: 'dock',
    scroll: { offset: 0, bodyRows: 40 },
    view: {},
  },
} as const
const TASKS = [{ id: 'T-0007', title: 'Port' }]
const ROLES = [{ role: 'reviewer', input: 1, cache_write: 2, cache_read: 3, output: 4 }]

const printed = data => ({ exitCode: 0, stdout: JSON.stringify(data), stderr: '' })

/** Stand in for the host, and start a session. A test changes the facts in `host` as it goes. */
async function start($, on, facts = {}) {
  const host = {
    root: '/repo',
    files: ['/repo/.git', '/repo/ratchet.toml'],
    tokens: undefined,
    agents: () => [],
    run: argv => printed(argv[2] === 'usage' ? { roles: ROLES } : TASKS),
    ...facts,
    clock: mock.clock(on),
    lines: [],
    toasts: [],
    commands: [],
    panes: [],
    ran: [],
  }
  const context = () => ({ tokens: host.tokens, window: WINDOW })
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('session.end', (_, e) => ({ sessionId: e.sessionId }))
  on('session.measure', (_, e) => ({ changed: e.changed }))
  on('session.repo', () => ({ value: host.root ? { root: host.root } : null }))
  on('session.root', () => ({ value: host.root }))
  on('session.id', () => ({ value: 'session-a' }))
  on('session.usage', () => ({ value: { context: context(), rateLimits: [] } }))
  on('session.messages', () => ({ value: [] }))
  on('agent.list', () => ({ value: host.agents() }))
  on('fs.exists', (_, e) => ({ value: host.files.includes(e.path) }))
  on('process.run', (_, e) => (host.ran.push(e.argv.slice(2)), { value: host.run(e.argv) }))
  on('command.register', (_, e) => (host.commands.push(e.name), { value: { command: e.name } }))
  on('ui.status', (_, e) => (host.lines.push(e.text), { value: undefined }))
  on('ui.toast', (_, e) => (host.toasts.push(e.text), { value: undefined }))
  on('ui.open', (_, e) => (host.panes.push(e), { value: { isPlaced: true } }))
  on('ui.panes', () => ({ value: host.panes }))
  on('ui.invalidate', () => ({ value: undefined }))
  await $.session.start({ cwd: '/repo', surface: 'terminal', isInteractive: true })
  await host.clock.settle()

  return Object.assign(host, {
    turn(percent) {
      host.tokens = (WINDOW * percent) / 100
      return $.session.measure({ context: context(), rateLimits: [], changed: ['context'] })
    },
    async pane(surface = 'terminal') {
      await $.command.run({ command: 'ctx', args: '' })
      await host.clock.settle()
      const ui = await $.ui.mount({ ...PANE, surface })
      const { text } = await ui.find({ type: 'Box' })
      await ui.unmount()
      return text
    },
  })
}

test('the line follows the turns, and starts no process', async ($, on) => {
  const host = await start($, on)
  await host.turn(36)
  await host.turn(42)
  await host.clock.advance(10_000)
  expect(host.lines).toEqual([
    'ctx ░░░░░░░░░░ --% · --/200k',
    'ctx ████░░░░░░ 36% · 72k/200k',
    'ctx ████░░░░░░ 42% · 84k/200k · +12k last turn',
  ])
  expect(host.ran).toEqual([])
})

test('a resumed session knows its first move', async ($, on) => {
  const host = await start($, on, { tokens: 80_000 })
  await host.turn(42)
  expect(host.lines.at(-1)).toContain('+4k last turn')
})

test('one toast at 70% and one at 85%, re-armed by falling below', async ($, on) => {
  const host = await start($, on)
  for (const percent of [69, 70, 84, 85, 90, 80, 86, 20, 71, 10, 95]) await host.turn(percent)
  expect(host.toasts.map(toast => parseInt(toast.match(/\d+/)))).toEqual([70, 85, 86, 71, 95])
  for (const toast of host.toasts) expect(toast).toMatch(/ratchet task handoff.*\/compact/)
})

test('the fill and the subagents are followed within a turn', async ($, on) => {
  const host = await start($, on)
  host.tokens = 144_000
  host.agents = () => [{ type: 'Plan', status: 'running', tokenCount: 5, contextWindowSize: 10 }]
  await host.clock.advance(2000)
  expect(host.lines.at(-1)).toBe('ctx ███████░░░ 72% · 144k/200k · Plan ██░░ 50%')
  expect(host.toasts.length).toBe(1)
})

test('a compaction and a /clear start the meter over', async ($, on) => {
  const host = await start($, on)
  await host.turn(75)
  host.tokens = undefined
  await host.clock.advance(2000)
  expect(host.lines.at(-1)).toBe('ctx ░░░░░░░░░░ --% · --/200k')
  await host.turn(72)
  await $.session.end({ reason: 'clear', sessionId: 'session-a' })
  await host.turn(71)
  expect(host.lines.filter(line => line.includes('last turn'))).toEqual([])
  expect(host.toasts.length).toBe(3)
})

test('nothing shows until the repo opts in, or after it opts out', async ($, on) => {
  const host = await start($, on, { files: ['/repo/.git', '/ratchet.toml'] })
  await host.turn(90)
  await host.clock.advance(10_000)
  expect([host.lines, host.toasts, host.commands, host.ran].flat()).toEqual([])

  host.files.push('/repo/ratchet.toml')
  await host.turn(42)
  expect(host.commands).toEqual(['ctx'])

  host.root = undefined
  await host.turn(50)
  await host.clock.advance(10_000)
  expect(host.lines).toEqual(['ctx ████░░░░░░ 42% · 84k/200k', undefined])
})

test('a submodule follows the repo around it', async ($, on) => {
  const host = await start($, on, { root: '/repo/vendor/library' })
  expect(host.commands).toEqual(['ctx'])
})

test("/ctx shows the held task's spending, on every surface", async ($, on) => {
  const host = await start($, on)
  for (const surface of ['terminal', 'desktop', 'vscode', 'mobile']) {
    expect(await host.pane(surface)).toMatch(/T-0007 Port.*reviewer +1 +2 +3 +4/s)
  }
  expect(host.ran[0].join(' ')).toMatch(/^task list --mine --session session-a .*--json$/)
  expect(host.ran[1]).toEqual(['usage', 'T-0007', '--json'])
})

test('a ratchet that fails costs the pane one section', async ($, on) => {
  const run = () => ({ exitCode: 1, stdout: '', stderr: 'ratchet: The database is locked.\n' })
  const host = await start($, on, { run })
  expect(await host.pane()).toMatch(/Growth.*ratchet: The database is locked\./s)
})

test('a host call that fails does not fail the turn', async ($, on) => {
  const host = await start($, on)
  host.agents = () => {
    throw new Error('gone')
  }
  expect(await host.turn(42)).toEqual({ changed: ['context'] })
  await host.clock.advance(2000)
  host.agents = () => []
  await host.clock.advance(2000)
  expect(host.lines.at(-1)).toContain('42%')
})
