import { expect } from 'chai'
import { defineSchema } from 'siftcast'
import { collect, failureOf, until, useTestnet, watch } from '../support/testnet.js'
import { Author, cellAt, MINUTE_MS, publishOf, tampered, withHeader } from './mocks/author.js'
import { MockParent, MockPeer } from './mocks/mock-peer.js'

const DOMAIN = 'news'

/** Each makes a bad batch for `DOMAIN` out of what `victim` has signed, and gives the reason for refusing it. */
const FORGERIES = {
  'an altered event': (victim) => [
    tampered(victim.batch(DOMAIN, [{ n: 1 }]), ({ leaves }) => ({ leaves: leaves.with(-2, '7'.charCodeAt(0)) })),
    /signature is wrong/,
  ],
  'an event slipped in beside a signed one': (victim, forger) => {
    const batch = victim.batch(DOMAIN, [{ n: 1 }, { n: 2 }])
    const [, slipped] = forger.batch(DOMAIN, [{}, { n: 7 }]).events
    return [tampered(batch, () => ({ leaves: Buffer.concat([batch.events[0].bytes, slipped.bytes]) })), /signature/]
  },
  "another's name on an event": (victim, forger) => [
    forger.batch(DOMAIN, [{ n: 7 }], { publisher: victim.id }),
    /signature is wrong/,
  ],
  'an event with no signature': (victim) => [
    tampered(victim.batch(DOMAIN, [{ n: 7 }]), () => ({ signature: new Uint8Array() })),
    /malformed/,
  ],
  'an event from another domain': (victim) => [victim.batch('other', [{ n: 7 }]), /another domain/],
  'an event relabelled with this domain': (victim) => [
    withHeader(victim.batch('other', [{ n: 7 }]), { domain: DOMAIN }),
    /signature is wrong/,
  ],
  'an old event with a new time': (victim) => [
    withHeader(victim.batch(DOMAIN, [{ n: 7 }], { timeMs: 1 }), { timeMs: Date.now() }),
    /signature is wrong/,
  ],
}

const violationsIn = (warnings) => warnings.filter(({ kind }) => kind === 'violation').map(({ message }) => message)

describe('forged events and schemas', () => {
  const net = useTestnet()

  describe('sent to a root', () => {
    it('get their sender dropped and backed off, while an honest publisher carries on', async () => {
      const root = await net.full()
      const [address] = root.addresses()
      const { warnings } = watch(root)
      const reader = collect(await (await root.domain(DOMAIN)).subscribe())
      const honest = await MockPeer.dial(net, address)
      const cell = honest.author.cellIn(DOMAIN)
      const sent = []
      for (const [name, forge] of Object.entries(FORGERIES)) {
        const mock = await MockPeer.dial(net, address)
        const [batch, reason] = forge(honest.author, mock.author)
        expect(await mock.ask(cell, publishOf(batch)), name).to.equal(undefined)
        expect(violationsIn(warnings).at(-1), name).to.include(mock.id).and.match(reason)

        await mock.link(address).catch(() => undefined)
        expect(await mock.isServed(), `${name}, on a new link`).to.equal(false)
        sent.push(100 + sent.length)
        const answer = await honest.ask(cell, publishOf(honest.author.batch(DOMAIN, [{ n: sent.at(-1) }])))
        expect(answer.type).to.equal('held')
      }
      expect(await reader.numbers(sent.length)).to.eql(sent)
    })

    it('are delivered once if replayed within their window, and refused after it', async () => {
      const root = await net.full()
      const reader = collect(await (await root.domain(DOMAIN)).subscribe())
      const mock = await MockPeer.dial(net, root.addresses()[0])
      const victim = await Author.create()
      const publish = (batch, number = 0) => mock.ask(cellAt(DOMAIN, 'home', number), publishOf(batch))

      const batch = victim.batch(DOMAIN, [{ n: 0 }, { n: 1 }])
      for (const again of [batch, batch, batch.subset([batch.events[1]])]) await publish(again)
      await publish(batch, 1)
      const old = await publish(victim.batch(DOMAIN, [{ n: 7 }], { timeMs: Date.now() - 11 * MINUTE_MS }))
      expect(old).to.include({ type: 'refused' })
      await publish(victim.batch(DOMAIN, [{ n: 2 }]))
      expect(await reader.numbers(3)).to.eql([0, 1, 2])
    })

    it('do not get into an owned domain from a stranger, or from a publisher that a new version removed', async () => {
      const [root, key] = [await net.full(), await net.key('identity')]
      const name = `${DOMAIN}@${key.id}`
      const mock = await MockPeer.dial(net, root.addresses()[0])
      const [guest, stranger] = [await Author.create(), await Author.create()]
      const publish = (author, n, header) =>
        mock.ask(author.cellIn(name), publishOf(author.batch(name, [{ n }], header)))
      const owner = await net.light({ identity: key.path })
      const definition = { name, history: { age: '1h' } }
      await owner.domain(defineSchema({ ...definition, publishers: [guest.id] }))

      expect((await publish(guest, 0, { schemaVersion: 1 })).type).to.equal('held')
      expect((await publish(stranger, 7)).reason).to.include(`${stranger.id} is not among the publishers`)
      const domain = await owner.domain(defineSchema({ ...definition, version: 2 }))
      expect((await publish(guest, 8, { schemaVersion: 1 })).reason).to.include('not among the publishers')

      const stored = collect(domain.fetch())
      await stored.ended
      expect(await stored.numbers(1)).to.eql([0])
    })

    it("do not replace an owned domain's schema, and nor does an older one", async () => {
      const root = await net.full()
      const { warnings } = watch(root)
      const [owner, forger] = [await Author.create(), await Author.create()]
      const name = `${DOMAIN}@${owner.id}`
      const announce = (mock, record) => mock.ask(cellAt(name, 'schema', 0), { type: 'announce', record })
      const older = owner.schema({ name, publishers: [forger.id] })
      const mock = await MockPeer.dial(net, root.addresses()[0])

      await announce(mock, owner.schema({ name, version: 2 }, older))
      mock.send({ type: 'schema', record: older })
      await announce(mock, older)
      expect(await announce(mock, forger.schema({ name, version: 3, publishers: [forger.id] }))).to.equal(undefined)
      expect(violationsIn(warnings).join()).to.include("lacks its owner's signature")
      expect(root.status().domains).to.eql([{ name, version: 2 }])
      expect((await failureOf((await root.domain(name)).publish({}))).code).to.equal('ERR_REFUSED')
    })
  })

  describe('handed down by a parent', () => {
    async function subscribeBelowParent(name) {
      const parent = await MockParent.listen(net)
      const peer = await net.light({ bootstrap: [parent.address] })
      const { warnings } = watch(peer)
      const gaps = []
      const domain = await peer.domain(name)
      const reader = collect(await domain.subscribe('', { onGap: ({ reason }) => gaps.push(reason) }))
      return { parent, peer, domain, reader, warnings, gaps }
    }

    for (const [name, forge] of Object.entries(FORGERIES)) {
      it(`are not delivered: ${name}`, async () => {
        const { parent, peer, reader, warnings } = await subscribeBelowParent(DOMAIN)
        const victim = await Author.create()
        parent.handDown(DOMAIN, victim.batch(DOMAIN, [{ n: 0 }]))
        await reader.numbers(1)

        const [batch, reason] = forge(victim, parent.author)
        parent.handDown(DOMAIN, batch)
        await until(() => !parent.linked)
        expect(violationsIn(warnings).join()).to.match(reason)
        expect(peer.status().counters.delivered).to.equal(1)
      })
    }

    it('are not delivered twice, nor long after they were signed', async () => {
      const { parent, reader, gaps } = await subscribeBelowParent(DOMAIN)
      const victim = await Author.create()
      const batch = victim.batch(DOMAIN, [{ n: 0 }])
      const old = victim.batch(DOMAIN, [{ n: 7 }], { timeMs: Date.now() - 21 * MINUTE_MS })
      parent.handDown(DOMAIN, batch, batch, old, victim.batch(DOMAIN, [{ n: 1 }]))
      expect(await reader.numbers(2)).to.eql([0, 1])
      expect(gaps.join()).to.include('too old')
    })

    it("are checked against the owner's list by the subscriber itself", async () => {
      const [owner, guest, stranger] = [await Author.create(), await Author.create(), await Author.create()]
      const name = `${DOMAIN}@${owner.id}`
      const { parent, peer, domain, reader, warnings } = await subscribeBelowParent(name)
      const hand = (author, n, header) => parent.handDown(name, author.batch(name, [{ n }], header))
      const first = owner.schema({ name, publishers: [guest.id] })

      parent.send({ type: 'schema', record: first })
      hand(guest, 0, { schemaVersion: 1 })
      hand(stranger, 7, { schemaVersion: 1 })
      parent.send({ type: 'schema', record: owner.schema({ name, version: 2 }, first) })
      parent.send({ type: 'schema', record: first })
      hand(guest, 8, { schemaVersion: 2 })
      hand(guest, 9, { schemaVersion: 1, timeMs: Date.now() + 11 * MINUTE_MS })
      hand(owner, 1)
      expect(await reader.numbers(2)).to.eql([0, 1])
      expect(peer.status().counters.unauthorised).to.equal(3)

      parent.send({ type: 'schema', record: stranger.schema({ name, version: 3, publishers: [stranger.id] }) })
      await until(() => !parent.linked)
      expect(violationsIn(warnings).join()).to.include("lacks its owner's signature")
      expect(domain.schema.version).to.equal(2)
    })
  })
})
