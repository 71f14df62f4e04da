import { expect } from 'chai'
import { spawn } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { defineSchema } from 'siftcast'
import { bundled } from '../../support/bundled.js'
import { runCli } from '../../support/cli.js'
import { collect, range } from '../../support/testnet.js'

/** Runs a writer, and kills it a random moment after `isTime` says so. Gives the number of its confirmed events. */
async function killWriter(args, isTime) {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] })
  const closed = once(child, 'close')
  let confirmed = 0
  let killing
  for await (const line of createInterface(child.stdout)) {
    const [entered, sent] = line.split(' ').map(Number)
    confirmed = entered
    if (isTime(sent)) killing ??= sleep(randomInt(60)).then(() => child.kill('SIGKILL'))
  }
  const [code, signal] = await closed
  expect(signal ?? code).to.be.oneOf(['SIGKILL', 0])
  return confirmed
}

/**
 * Each round kills two writers on one directory: one that has no network, and one that is sending. Then it flushes, and
 * checks a live subscription and a fetch against what was confirmed. Gives the state of the files after each round.
 */
export async function crashOutbox(net, { rounds }) {
  const program = bundled(new URL('outbox-writer.js', import.meta.url))
  const dataDir = await net.folder()
  const [root] = await net.grow(2)
  const [address] = root.addresses()
  const domain = await root.domain(defineSchema({ name: 'd', history: { age: '1d' } }))
  const live = collect(await domain.subscribe())
  const confirmed = new Map()
  const states = []
  for (const round of range(rounds)) {
    const run = async (writer, bootstrap, isTime) =>
      confirmed.set(writer, await killWriter([program, writer, dataDir, bootstrap], isTime))
    await Promise.all([
      run(`alone ${round}`, await net.closedAddress(), () => true),
      run(`sending ${round}`, address, (sent) => sent > 0),
    ])
    const names = readdirSync(join(dataDir, 'outbox'), { recursive: true })
    states.push(...new Set(names.flatMap((name) => /\.(draft|sending|sent)$/.exec(name)?.[1] ?? [])))
  }
  const flush = await runCli(['flush', '--data-dir', dataDir, '--bootstrap', address])
  expect(flush.code, flush.stderr).to.equal(0)

  const reader = await net.light()
  const fetched = collect((await reader.domain('d')).fetch())
  expect(await fetched.ended).to.equal(undefined)
  const { events } = fetched
  expect(reader.status().counters.copiesReceived, 'stored copies').to.equal(events.length)
  for (const [writer, count] of confirmed) {
    const numbers = events.filter(({ data }) => data.writer === writer).map(({ data }) => data.n)
    // It may have been killed after a write and before it could say so.
    expect(numbers, writer).to.eql(range(Math.max(count, numbers.length)))
  }
  const roundsSent = events
    .filter(({ data }) => data.writer.startsWith('sending'))
    .map(({ data }) => Number(data.writer.slice(8)))
  expect(roundsSent, 'the order of runs').to.eql(roundsSent.toSorted((a, b) => a - b))
  expect(events.filter(({ data, payload }) => Buffer.from(payload).toString() !== `${data.n}`)).to.eql([])
  await live.numbers(events.length)
  expect(live.events.map(({ id }) => id)).to.eql(events.map(({ id }) => id))
  return states
}
