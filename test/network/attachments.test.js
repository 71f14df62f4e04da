import { expect } from 'chai'
import { randomBytes } from 'node:crypto'
import { buffer } from 'node:stream/consumers'
import { defineSchema } from 'siftcast'
import { collect, failureOf, range, useTestnet } from '../support/testnet.js'

const PIECE = 128 * 1024
const builds = defineSchema({ name: 'builds', history: { age: '1h', bytes: '4MiB' } })
const isSame = async ({ attachment }, bytes) =>
  attachment.size === bytes.length && bytes.equals(await buffer(attachment.stream()))

describe('attachments on real peers', () => {
  const net = useTestnet()

  async function start(options, schema = builds) {
    const [first] = await net.grow(2)
    const reader = await net.light()
    const [out, into] = await Promise.all([first, reader].map((peer) => peer.domain(schema, options)))
    return { reader, out, into, got: collect(await into.subscribe()) }
  }

  it('takes bytes, chunks and a Blob of any length, and costs a subscriber nothing until it is read', async () => {
    const { reader, out, into, got } = await start()
    const all = [0, 1, PIECE, 3 * PIECE + 5].map((size) => randomBytes(size))
    async function* inOneBuffer(bytes) {
      const reused = Buffer.alloc(50_000)
      for (let at = 0; at < bytes.length; at += reused.length) yield reused.subarray(0, bytes.copy(reused, 0, at))
    }
    const sources = [all[0], new Blob([all[1]]), all[2], inOneBuffer(all[3])]
    for (const [n, attachment] of sources.entries()) await out.publish({ n }, { attachment })
    await got.numbers(4)
    expect(reader.status().nodeCounters.bytesReceived).to.be.below(PIECE / 4)

    const fetched = collect(into.fetch('n = 3'))
    await fetched.ended
    expect(
      await Promise.all([...got.events, ...fetched.events].map((event) => isSame(event, all[event.data.n]))),
    ).to.eql(Array(5).fill(true))
    expect((await into.info()).bytes).to.be.above(4 * PIECE)
  })

  it('comes with a job and with a value in view', async () => {
    const { out, into } = await start(undefined, defineSchema({ name: 'builds', history: { latestBy: ['n'] } }))
    const bytes = randomBytes(1000)
    const jobs = collect(await into.consume('', { group: 'g' }))
    await out.publish({ n: 1 }, { attachment: bytes })
    await jobs.numbers(1)

    expect([await isSame(jobs.events[0], bytes), await isSame((await into.view()).values()[0], bytes)]).to.eql([
      true,
      true,
    ])
  })

  it('is sealed under a payload key', async () => {
    const { reader, out, got } = await start({ payloadKey: (await net.key('payload')).path })
    const bytes = randomBytes(PIECE + 1)
    const others = await Promise.all(
      [undefined, (await net.key('payload')).path].map(async (payloadKey) =>
        collect(await (await reader.domain('builds', { payloadKey })).subscribe()),
      ),
    )
    await out.publish({ n: 1 }, { attachment: bytes })
    await Promise.all([got, ...others].map((each) => each.numbers(1)))

    expect(await isSame(got.events[0], bytes)).to.equal(true)
    for (const { events } of others) expect((await failureOf(isSame(events[0], bytes))).code).to.equal('ERR_KEY_FILE')
  })

  it('gives an error, and no short bytes, for one that newer ones have pushed out', async () => {
    const { out, got } = await start()
    const bytes = randomBytes(8 * PIECE)
    for (const n of range(3)) await out.publish({ n }, { attachment: bytes })
    await got.numbers(3)

    expect(await isSame(got.events[2], bytes)).to.equal(true)
    expect((await failureOf(isSame(got.events[0], bytes))).code).to.equal('ERR_ATTACHMENT_GONE')
  })

  it('publishes no event for one that is refused, fails or is given up', async () => {
    const { reader, out, got } = await start()
    const giveUp = new AbortController()
    async function* then(act) {
      yield randomBytes(PIECE)
      yield act()
    }
    const mistakes = [
      [out, { attachment: new Uint8Array(5 * 2 ** 20) }, 'that fit in the history of builds'],
      [out, { attachment: { size: 2 ** 30 + 1, stream: () => [] } }, 'over the limit of 1GiB'],
      [out, { attachment: { size: 2, stream: () => [Uint8Array.of(1)] } }, 'was to have 2 bytes, and had 1'],
      [out, { attachment: 'text' }, 'must be bytes'],
      [out, { attachment: then(() => Promise.reject(new Error('the disk failed'))) }, 'the disk failed'],
      [
        out,
        { attachment: then(() => (giveUp.abort(new Error('given up')), Uint8Array.of(1))), signal: giveUp.signal },
        'given up',
      ],
      [await reader.domain('plain'), { attachment: Uint8Array.of(1) }, 'plain keeps no history'],
      [out, { attachment: Uint8Array.of(1), outbox: true }, 'the outbox takes no attachment'],
    ]
    for (const [domain, options, text] of mistakes)
      expect((await failureOf(domain.publish({ n: 0 }, options))).message).to.include(text)
    await out.publish({ n: 1 })

    expect(await got.numbers(1)).to.eql([1])
  })
})
