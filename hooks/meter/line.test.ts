import { expect, test } from 'claude-code/testing'

import { amount, gauge, statusLine } from './line.js'

const context = { tokens: 84_000, window: 200_000 }
const reader = {
  type: 'ratchet:reader',
  status: 'running',
  tokenCount: 100_000,
  contextWindowSize: 200_000,
}

// tests/cli/test_statusline.py holds `ratchet statusline` to the same rows.
test('the gauge', () => {
  for (const [tokens, window, drawn] of [
    [84_000, 200_000, '████░░░░░░ 42% · 84k/200k'],
    [undefined, 1_000_000, '░░░░░░░░░░ --% · --/1M'],
    [950, 200_000, '░░░░░░░░░░ 0% · 950/200k'],
    [1250, 10_000, '█░░░░░░░░░ 13% · 1.3k/10k'],
    [50_000, 200_000, '███░░░░░░░ 25% · 50k/200k'],
    [999_500, 2_500_000, '████░░░░░░ 40% · 1M/2.5M'],
    [230_000, 200_000, '██████████ 115% · 230k/200k'],
  ]) {
    expect(gauge({ tokens, window })).toBe(drawn)
  }
  expect(amount(9950)).toBe('10k')
})

test('the last move, up or down', () => {
  const after = fills => statusLine({ context, fills, agents: [] })
  expect(after([84_000])).toBe('ctx ████░░░░░░ 42% · 84k/200k')
  expect(after([1, 72_000, 84_000])).toBe('ctx ████░░░░░░ 42% · 84k/200k · +12k last turn')
  expect(after([85_200, 84_000])).toContain('· -1.2k last turn')
})

test('a mini gauge for each subagent at work', () => {
  const beside = agents => statusLine({ context, fills: [], agents }).split(' · ').slice(2)
  expect(beside([reader, { ...reader, status: 'completed' }])).toEqual(['reader ██░░ 50%'])
  expect(beside([{ ...reader, contextWindowSize: undefined }])).toEqual(['reader 100k'])
  expect(beside(Array(6).fill(reader)).slice(3)).toEqual(['reader ██░░ 50%', '2 more'])
  expect(beside([{ ...reader, type: 'a\n\x1b[2Jb' }])).toEqual(['a [2Jb ██░░ 50%'])
})
