import { expect, test } from 'claude-code/testing'

import { paneRows } from './pane.js'

const breakdown = {
  autoCompactThreshold: 167_000,
  categories: [
    { name: 'System prompt', tokens: 4000, kind: 'used' },
    { name: 'MCP tools', tokens: 9000, kind: 'deferred' },
    { name: 'Free space', tokens: 116_000, kind: 'free' },
    { name: 'Messages', tokens: 80_000, kind: 'used' },
  ],
}
const context = { tokens: 84_000, window: 200_000, breakdown }
const quiet = { context, fills: [], agents: [], messages: [], root: '/repo', columns: 56 }

const lines = facts => paneRows({ ...quiet, ...facts }).map(row => row.map(s => s.text).join(''))

/** The lines under a heading, without their padding. */
function section(title, facts = {}) {
  const all = [...lines(facts).map(line => line.replace(/ +/g, ' ').trim()), '']
  const start = all.indexOf(title) + 1
  return all.slice(start, all.indexOf('', start))
}

test('categories, the largest first, without what is not loaded', () => {
  expect(section('What fills it')).toEqual([
    'Messages ██████░░░░░░░░░░ 80k 40%',
    'System prompt ░░░░░░░░░░░░░░░░ 4k 2%',
    'Free space █████████░░░░░░░ 116k 58%',
  ])
})

test('growth, and the turns until the host compacts', () => {
  const growth = (fills, changes = {}) =>
    section('Growth', { fills, context: { ...context, ...changes } })
  expect(growth([64_000, 68_000, 84_000])).toEqual([
    '▃█ +10k a turn',
    'Compacts at 167k: in about 9 turns.',
  ])
  expect(growth([])).toEqual(['Known after two turns.', 'Compacts at 167k.'])
  expect(growth([90_000, 84_000])).toEqual(['▁ -6k a turn', 'Compacts at 167k.'])
  expect(growth([], { tokens: 170_000 })[1]).toBe('Compacts at 167k: on the next turn.')
  expect(growth([], { breakdown: { categories: [] } })[1]).toBe('Auto-compaction is off.')
})

const agent = { type: 'ratchet:reader', tokenCount: 50_000, contextWindowSize: 200_000 }
const agents = [
  { ...agent, status: 'completed' },
  { ...agent, status: 'running', description: 'Read\nthe lexer' },
]

test('subagents, those at work first', () => {
  expect(section('Subagents', { agents })).toEqual([
    'reader: Read the lexer ████░░░░░░░░░░░░ 50k 25%',
    'reader: completed ████░░░░░░░░░░░░ 50k 25%',
  ])
})

const toolUses = [
  { tool: 'Bash', input: { command: 'cat <<E\n'.repeat(20) }, text: 'x'.repeat(400) },
  { tool: 'Read', input: { file_path: '/repo/src/big.py' }, text: 'x'.repeat(48_000) },
  { tool: 'Agent', input: { description: 'Not answered yet' } },
]

test('the largest tool results', () => {
  expect(section('Largest tool results', { messages: [{ toolUses }] })).toEqual([
    'Read src/big.py ~12k',
    'Bash cat <<E cat <<E cat <<E cat <<E cat <<E cat… ~100',
  ])
})

const spent = { input: 10, cache_write: 600, cache_read: 1_250_000, output: 50 }
const roles = ['orchestrator', 'ratchet:reader', 'orchestrator'].map(role => ({ role, ...spent }))
const held = { tasks: [{ id: 'T-0001', title: 'Port the parser', roles }] }

test("each role's spending, over all its models", () => {
  expect(section('Spent on the held task', { held })).toEqual([
    'T-0001 Port the parser',
    'role input cache w cache r output',
    'orchestrator 20 1.2k 2.5M 100',
    'reader 10 600 1.3M 50',
  ])
})

test('no line is wider than the pane', () => {
  for (const columns of [40, 52, 56, 120]) {
    const drawn = lines({ columns, agents, held, messages: [{ toolUses }] })
    expect(drawn.filter(line => line.length > columns)).toEqual([])
  }
})
