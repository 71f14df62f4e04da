import { expect } from 'chai'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addressOf } from '../cli/network/processes.js'
import { ask, begin, urlOf } from '../http/client.js'
import { startCli, stopAllClis } from '../support/cli.js'
import { ANY_PORT, range, useTestnet } from '../support/testnet.js'

const CAPPED = { env: { NODE_OPTIONS: '--max-old-space-size=256' } }
const MAX_RESIDENT_MIB = 768
const NDJSON = { 'content-type': 'application/x-ndjson' }
const rowOf = (n, bytes) => `{"n":${n},"text":"${'x'.repeat(bytes)}"}\n`

/** A stream that reads nothing until `read` is called. That gives the `n` of its first events, and keeps none of their text. */
async function openStalled(url) {
  const { outgoing, response } = begin(url)
  outgoing.end()
  const incoming = (await response).on('error', () => undefined)
  expect(incoming.statusCode).to.equal(200)
  return async function read(count) {
    const numbers = []
    let start = ''
    for await (const chunk of incoming) {
      for (let from = 0; from < chunk.length;) {
        const end = chunk.indexOf('\n', from)
        if (start.length < 256) start += chunk.toString('latin1', from, Math.min(from + 256, end < 0 ? Infinity : end))
        if (end < 0) break
        expect(start).not.to.match(/^event: (gap|failure)/)
        const [, n] = /"data":\{"n":(\d+)/.exec(start) ?? []
        if (n !== undefined && numbers.push(Number(n)) === count) return numbers
        start = ''
        from = end + 1
      }
    }
    throw new Error(`the stream ended after ${numbers.length} events`)
  }
}

describe('fan-out over HTTP, at a peer whose heap is capped at 256 MiB', function () {
  this.timeout(180_000)
  const net = useTestnet()
  let node, url

  async function start(...flags) {
    node = startCli(['node', '--listen', ANY_PORT, '--http', '0', ...flags], CAPPED)
    await addressOf(node)
    url = `${await urlOf(node)}/domains/d/events`
  }

  async function startWithHistory() {
    const folder = await net.folder()
    writeFileSync(join(folder, 'd.yaml'), 'name: d\nhistory: { age: 1h }\n')
    await start('--schema', join(folder, 'd.yaml'), '--data-dir', join(folder, 'data'))
  }

  function expectModestMemory() {
    if (process.platform !== 'linux') return
    const peakMiB = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${node.child.pid}/status`, 'utf8'))[1] / 1024
    expect(peakMiB).to.be.below(MAX_RESIDENT_MIB)
  }

  afterEach(stopAllClis)

  it('gives 90 streams all of 200 parallel POSTs of 100 KB', async () => {
    await start()
    const readers = await Promise.all(range(90).map(() => openStalled(url)))
    const reading = Promise.all(readers.map((read) => read(200)))
    const answers = await Promise.all(range(200).map((n) => ask(url, { body: rowOf(n, 100_000) })))
    expect(answers.map(({ body }) => body)).to.eql(Array(200).fill({ published: 1 }))
    for (const numbers of await reading) expect(numbers).to.have.members(range(200))
    expectModestMemory()
  })

  const stalls = [
    ['200 events of 100 KB', start, 200, 100_000, ''],
    ['6 events of 1 MB, with history and a filter', startWithHistory, 6, 1_000_000, '?filter=n+%3E%3D+0'],
  ]
  for (const [title, startPeer, count, bytes, query] of stalls) {
    it(`keeps one POST for 100 stalled streams, and holds up no other: ${title}`, async () => {
      await startPeer()
      const [readAtOnce, ...stalled] = await Promise.all(range(101).map(() => openStalled(url + query)))
      const body = range(count)
        .map((n) => rowOf(n, bytes))
        .join('')
      const [answer, numbers] = await Promise.all([ask(url, { body, headers: NDJSON }), readAtOnce(count)])
      expect([answer.body, numbers]).to.eql([{ published: count }, range(count)])
      for (const each of await Promise.all(stalled.map((read) => read(count)))) expect(each).to.eql(numbers)
      expectModestMemory()
    })
  }

  it('replays the history of many publishers to 100 streams that all begin at once', async () => {
    await startWithHistory()
    const bootstrap = [await addressOf(node)]
    for (const first of range(16).map((at) => 10 * at)) {
      const domain = await (await net.light({ bootstrap })).domain('d')
      await Promise.all(range(10, first).map((n) => domain.publish(rowOf(n, 30_000).trim())))
    }
    const readers = await Promise.all(range(100).map(() => openStalled(`${url}?since=all&filter=n+%3E%3D+0`)))
    for (const numbers of await Promise.all(readers.map((read) => read(160))))
      expect(numbers).to.have.members(range(160))
    expectModestMemory()
  })
})
