import { expect } from 'chai'
import { cp, readdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { defineSchema } from 'siftcast'
import { collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'

describe('the outbox', () => {
  const net = useTestnet()
  const history = { age: '1h' }
  const SCHEMA = defineSchema({ name: 'd', attributes: { n: 'number', at: 'timestamp' }, history })
  const outbox = true
  let dataDir
  beforeEach(async () => (dataDir = await net.folder()))

  /** Runs `work` on a peer that has no network, and gives the folder of its outbox. */
  async function offline(work, { schema = 'd', payloadKey, ...options } = {}) {
    const peer = await net.launch({
      dataDir,
      bootstrap: [await net.closedAddress()],
      waitForNetwork: false,
      ...options,
    })
    await work(await peer.domain(schema, { payloadKey }), peer)
    await peer.stop()
    return join(dataDir, 'outbox', peer.id)
  }

  const enter = (numbers, options) =>
    offline(async (domain) => {
      for (const n of numbers) await domain.publish({ n }, { outbox })
    }, options)

  /** Starts a peer on the directory, waits until its outbox is empty, and gives its warnings. */
  async function send(options) {
    const peer = await net.launch({ dataDir, bootstrap: net.peers[0].addresses(), ...options })
    const { warnings } = watch(peer)
    expect(await peer.outbox().flush({ patienceMs: 45_000 })).to.include({ left: 0 })
    await peer.stop()
    return warnings
  }

  /** The stored `events`, and how many `copies` the network gave for them. */
  async function fetchAll(options, fetchOptions) {
    const peer = await net.light()
    const fetched = collect((await peer.domain('d', options)).fetch('', fetchOptions))
    expect(await fetched.ended).to.equal(undefined)
    const { events } = fetched
    return { events, numbers: events.map(({ data }) => data.n), copies: peer.status().counters.copiesReceived }
  }

  const filesIn = async (folder) => (await readdir(folder)).filter((name) => /^\d/.test(name)).sort()

  it('sends what several runs left, in order, with their schema and the time of sending', async () => {
    await enter([0, 1], { schema: SCHEMA })
    await offline((domain) => Promise.all(range(3000, 2).map((n) => domain.publish({ n }, { outbox }))))
    const folder = await enter([3002])
    await net.full()
    const sentFromMs = Date.now()
    expect(await send()).to.eql([])

    const { events, numbers } = await fetchAll()
    expect(numbers).to.eql(range(3003))
    expect(events.filter(({ time, publisher }) => time < sentFromMs || publisher !== basename(folder))).to.eql([])
    expect(await filesIn(folder)).to.eql([])
  })

  it('keeps the order of runs when the clock is set back between them', async () => {
    const { now } = Date
    Date.now = () => now() + 3_600_000
    await enter([0], { schema: SCHEMA }).finally(() => (Date.now = now))
    await enter([1])
    await net.full()
    await send()
    expect((await fetchAll()).numbers).to.eql([0, 1])
  })

  it('sends at once while there is a network, goes on when that is back, and before a stop', async () => {
    const { peer: root, cut, heal } = await net.behindProxy()
    const reader = collect(await (await root.domain('d')).subscribe())
    const peer = await net.light({ dataDir, limits: { maxOfflineBytes: 1 } })
    const { changes } = watch(peer)
    const domain = await peer.domain('d')
    await domain.publish({ n: 0 }, { outbox })
    await reader.numbers(1)
    cut()
    await until(() => changes.length === 1)
    const fillsTheQueue = domain.publish({})
    await domain.publish({ n: 1 }, { outbox })
    heal()
    await fillsTheQueue
    await domain.publish({ n: 2 }, { outbox })
    await peer.stop()
    expect((await reader.numbers(4)).filter((n) => n !== undefined)).to.eql([0, 1, 2])
  })

  describe('after a crash', () => {
    /** Sends events 0 to 2 as one batch, and then has `crash` put back some of the files of events 0 to 3. */
    async function resend(crash) {
      const folder = await enter(range(4), { schema: SCHEMA })
      const names = await filesIn(folder)
      const backup = await net.folder()
      await cp(folder, backup, { recursive: true })
      await rm(join(folder, names[3]))
      const live = collect(await (await (await net.full()).domain('d')).subscribe())
      await send()
      for (const [n, state] of Object.entries(crash))
        await cp(join(backup, names[n]), join(folder, names[n].replace('waiting', state)))
      await send()
      expect(await live.numbers(4)).to.eql(range(4))
      const { numbers, copies } = await fetchAll()
      expect(numbers).to.eql(range(4))
      return copies
    }

    it('sends the same batch again, which is not stored twice', async () => {
      expect(await resend({ 0: 'waiting', 1: 'waiting', 2: 'sending', 3: 'waiting' })).to.equal(4)
    })

    it('only tidies up what was acknowledged', async () => {
      expect(await resend({ 1: 'waiting', 2: 'sent', 3: 'waiting' })).to.equal(4)
    })

    it('keeps the ids in a batch with other bounds, so that readers drop the repeats', async () => {
      expect(await resend({ 1: 'waiting', 2: 'waiting', 3: 'waiting' })).to.equal(6)
    })

    it('never sends a draft, and clears it away once it is old', async () => {
      const folder = await enter([0], { schema: SCHEMA })
      const [name] = await filesIn(folder)
      const draft = join(folder, name.replace('waiting', 'draft'))
      await rename(join(folder, name), draft)
      await enter([1], { schema: SCHEMA })
      await net.full()
      await send()
      expect([(await fetchAll()).numbers, await filesIn(folder)]).to.eql([[1], [basename(draft)]])
      await utimes(draft, 0, 0)
      await enter([2])
      expect(await filesIn(folder)).not.to.include(basename(draft))
    })
  })

  it('keeps payloads sealed on disk, and sends them with no key at hand', async () => {
    const payloadKey = (await net.key('payload')).path
    const payload = Buffer.from('the combination is 1234')
    const at = '2024-05-01T12:00+02:00'
    const folder = await offline((domain) => domain.publish({ n: 0, at }, { outbox, payload }), { payloadKey })
    const text = await readFile(join(folder, (await filesIn(folder))[0]), 'utf8')
    expect(text).not.to.include('combination').and.not.include(payload.toString('base64').slice(0, 16))
    await offline(async (domain) => {
      await domain.publish({ n: 1, at }, { outbox, payload })
      await domain.publish({ n: 2 }, { outbox, payload: new Uint8Array(0) })
      await domain.publish('{"n": 3, "big": 12345678901234567890}', { outbox })
    })
    await (await net.full()).domain(SCHEMA)
    await send()

    const [sealed] = (await fetchAll({ payloadKey })).events
    expect([sealed.data.at, Buffer.from(sealed.payload)]).to.eql([at, payload])
    const [, clear, empty, none] = (await fetchAll()).events
    expect([clear.data.at, Buffer.from(clear.payload)]).to.eql(['2024-05-01T10:00:00.000Z', payload])
    expect([empty.payload.length, none.payload, none.json]).to.eql([
      0,
      undefined,
      '{"n": 3, "big": 12345678901234567890}',
    ])
  })

  it('sets aside what the schema refuses, sends the rest, and sends it too once it is moved back', async () => {
    const folder = await enter([0, 'one', 2, 'three', 4])
    const [root] = await net.grow(1)
    await root.domain(SCHEMA)
    const [warning, ...others] = await send()
    expect([warning.kind, others]).to.eql(['refused', []])
    expect((await fetchAll()).numbers).to.eql([0, 2, 4])
    const kept = /^2 events for d set aside: .*"one".*; see (.+)$/.exec(warning.message)[1]
    expect((await readFile(kept, 'utf8')).split('\n').slice(1)).to.eql(['{"n":"one"}', '{"n":"three"}', ''])

    await root.domain(defineSchema({ name: 'd', version: 2, history }))
    await rename(kept, join(folder, basename(kept)))
    await send()
    expect((await fetchAll()).numbers).to.eql([0, 2, 4, 'one', 'three'])
  })

  it('sets aside what a root refuses, what has a conflicting schema, and a damaged file', async () => {
    const owned = `d@${(await net.key('identity')).id}`
    await enter([0], { schema: owned })
    await enter([1], { schema: defineSchema({ name: 'd' }) })
    const folder = await enter([2, 3, 4])
    const damaged = join(folder, (await filesIn(folder))[3])
    await writeFile(damaged, (await readFile(damaged, 'utf8')).replace('"n":3', '"n":7'))
    await writeFile(join(folder, '.DS_Store'), '')
    await (await net.full()).domain(SCHEMA)

    const causes = (await send()).map(
      ({ message }) => /not among the publishers|different schema|damaged/.exec(message)[0],
    )
    expect(causes).to.have.members(['not among the publishers', 'different schema', 'damaged'])
    expect((await fetchAll()).numbers).to.eql([2, 4])
    expect(await filesIn(join(folder, 'refused'))).to.have.length(3)
  })

  it("sets aside a stranger's schema for an owned domain", async () => {
    await enter([0], { schema: defineSchema({ name: `d@${(await net.key('identity')).id}` }) })
    await net.full()
    expect((await send())[0].message).to.match(/^1 event for d@\w+ set aside: only the identity/)
  })

  for (const [limit, settings] of Object.entries({ maxLogs: { maxLogs: 0 }, maxReplicas: { maxReplicas: 1 } })) {
    it(`keeps what a root refuses for its own ${limit}, says why, and sends it to one that has room`, async () => {
      await enter([0, 1], { schema: defineSchema({ name: 'd', minReplicas: 2, history }) })
      await net.full({ settings })
      const peer = await net.launch({ dataDir, bootstrap: net.peers[0].addresses() })
      const { warnings } = watch(peer)
      const flushed = await peer.outbox().flush({ patienceMs: 45_000 })
      await peer.stop()
      expect(flushed).to.include({ sent: 0, setAside: 0, left: 2 })
      expect(flushed.fault).to.include(limit)
      expect(warnings.map(({ message }) => message)).to.eql([`the outbox is not being sent: ${flushed.fault}`])

      net.peers = []
      await net.grow(2)
      await send()
      expect((await fetchAll()).numbers).to.eql([0, 1])
    })
  }

  it('says when it is full, counts what other runs left, and has room again once that is sent', async () => {
    const limits = { maxOutboxBytes: 3 * 4096 }
    await enter([0, 1], { schema: SCHEMA, limits })
    const address = await net.closedAddress()
    const peer = await net.launch({ dataDir, bootstrap: [address], waitForNetwork: false, limits })
    const domain = await peer.domain('d')
    await domain.publish({ n: 2 }, { outbox })
    const error = await failureOf(domain.publish({ n: -1 }, { outbox }))
    expect(`${error.code} ${error.message}`).to.match(/^ERR_QUEUE_FULL the outbox is full .*12 ?KiB \(maxOutboxBytes\)/)

    await net.full({ listen: [address] })
    await peer.outbox().flush({ patienceMs: 45_000 })
    await domain.publish({ n: 3 }, { outbox })
    await peer.stop()
    expect((await fetchAll()).numbers).to.eql(range(4))
  })

  it('bounds the events that wait for the disk, and needs a data directory', async () => {
    await offline(
      async (domain) => {
        const first = domain.publish({}, { outbox })
        expect((await failureOf(domain.publish({}, { outbox }))).message).to.include('maxQueuedBytes')
        await first
        await domain.publish({}, { outbox })
      },
      { limits: { maxQueuedBytes: 1 } },
    )
    const error = await failureOf((await (await net.full()).domain('d')).publish({}, { outbox }))
    expect(`${error.code} ${error.message}`).to.match(/^ERR_USAGE .*dataDir/)
  })

  it('sends events only as their identity, and only to a network with their key', async () => {
    const [networkKey, identity] = [(await net.key('network')).path, await net.key('identity')]
    await enter([0], { networkKey })
    await enter([1], { identity: identity.path })
    await enter([2])
    await (await net.full()).domain(SCHEMA)
    await send()
    await send({ identity: identity.path })
    const { events, numbers } = await fetchAll()
    expect([numbers.toSorted(), events.find(({ data }) => data.n === 1).publisher]).to.eql([[1, 2], identity.id])

    net.peers = []
    const reader = collect(await (await (await net.full({ networkKey })).domain('d')).subscribe())
    await send({ networkKey })
    expect(await reader.numbers(1)).to.eql([0])
  })

  it('is sent by one peer at a time, and a domain that has to wait holds up no other', async () => {
    await enter([0], { schema: defineSchema({ name: 'd', minReplicas: 2, history }) })
    const reader = collect(await (await (await net.full()).domain('other')).subscribe())
    const sender = await net.light({ dataDir })
    await until(() => sender.status().counters.published === 1)

    const second = await net.light({ dataDir })
    await (await second.domain('other')).publish({ n: 1 }, { outbox })
    await reader.numbers(1)
    expect([sender, second].map((peer) => peer.status().counters.published)).to.eql([2, 0])

    await sender.stop()
    await net.full()
    expect(await second.outbox().flush({ patienceMs: 45_000 })).to.include({ left: 0 })
    expect((await fetchAll()).numbers).to.eql([0])
  })

  it("lets another peer have the lock while it streams one domain and leaves that peer's", async () => {
    await net.full()
    const streamer = await net.light({ dataDir, outbox: { onlyDomain: 'stream' } })
    const stream = await streamer.domain('stream')
    await stream.publish({}, { outbox })
    await until(() => streamer.status().counters.published > 0)
    let isFlushed = false
    const streaming = (async () => {
      while (!isFlushed) await stream.publish({}, { outbox })
    })()
    const other = await net.light({ dataDir, outbox: { onlyDomain: 'd' } })
    await (await other.domain('d')).publish({}, { outbox })
    const flushing = other.outbox().flush({ patienceMs: 30_000 })
    const [flushed] = await Promise.all([flushing.finally(() => (isFlushed = true)), streaming])
    expect([flushed.left, other.status().counters.published]).to.eql([0, 1])
  })

  it('reads the stored format', async () => {
    const folder = await enter([])
    await cp(new URL('fixtures/outbox', import.meta.url), folder, { recursive: true })
    await net.full()
    await send()
    const { events } = await fetchAll()
    expect(events.map(({ id, json, payload }) => [id.replace(/^\w+/, ''), json, payload && [...payload]])).to.eql([
      ['.0123456789abcdef.7', '{"n":"é"}', undefined],
      ['.0123456789abcdef.8', '{"n":2}', [1, 2, 3]],
    ])
  })
})
