import { expect } from 'chai'
import fc from 'fast-check'
import { hash } from 'node:crypto'
import { Batch } from '../dist/model/batch.js'
import { ProtocolError } from '../dist/index.js'
import * as wire from '../dist/format/generated/siftcast.js'
import { eventOf, headerOf, signerOf } from './signer.js'

const SEEDED = { seed: 6962, numRuns: 150 }
const hex = (bytes) => Buffer.from(bytes).toString('hex')

/** Events, and which of them two successive forwarders keep. The first event that is kept at all, both keep. */
const sifted = fc
  .array(
    fc.record({
      text: fc.string({ unit: 'grapheme', maxLength: 8 }),
      payload: fc.option(fc.uint8Array({ maxLength: 8 }), { nil: undefined }),
      hops: fc.integer({ min: 0, max: 2 }),
    }),
    { minLength: 1, maxLength: 70, size: 'max' },
  )
  .filter((rows) => rows.some((row) => row.hops === 2))

describe('a signed batch', () => {
  let peer, cryptography, stranger
  before(async () => {
    ;({ peer, cryptography } = await signerOf(1))
    stranger = await signerOf(2)
  })

  const sign = (rows) => {
    const events = rows.map(({ text, payload }) => eventOf({ text }, payload))
    return Batch.sign(cryptography, headerOf(peer), events)
  }
  const keep = (batch, rows, hops) => batch.subset(batch.events.filter(({ place }) => rows[place].hops >= hops))
  const numbered = (count) => Array.from({ length: count }, (_, n) => ({ text: `${n}` }))
  const contentOf = ({ header, events }) => ({
    header: { ...header, digest: header.digest && hex(header.digest) },
    events: events.map((event) => ({ place: event.place, data: event.data, payload: event.copyPayload() })),
  })

  it('verifies as any subset of any subset, with the events as they were', () => {
    const property = fc.property(sifted, (rows) => {
      const first = Batch.verify(cryptography, keep(sign(rows), rows, 1).bytes)
      const second = Batch.verify(cryptography, keep(first, rows, 2).bytes)
      const expected = rows.flatMap(({ text, payload, hops }, place) =>
        hops === 2 ? { place, data: { text }, payload } : [],
      )
      const digest = rows.length < 16 ? undefined : hash('sha256', Buffer.concat(sign(rows).events.map((e) => e.bytes)))
      const header = headerOf(peer, { count: rows.length, digest })
      expect(contentOf(second)).to.deep.equal({ header, events: expected })
    })
    fc.assert(property, SEEDED)
  })

  it('does not verify with any bit of any field changed', () => {
    const fields = fc.constantFrom('header', 'signature', 'leaves', 'proof')
    const property = fc.property(sifted, fields, fc.nat(), (rows, field, bit) => {
      const parts = wire.Batch.decode(new Uint8Array(keep(sign(rows), rows, 2).bytes))
      fc.pre(parts[field].length > 0)
      parts[field][(bit >>> 3) % parts[field].length] ^= 1 << (bit & 7)
      expect(() => Batch.verify(cryptography, wire.Batch.encode(parts))).to.throw()
    })
    fc.assert(property, { ...SEEDED, numRuns: 600 })
  })

  it('does not verify with an event dropped, repeated or swapped, or its proof padded', () => {
    const rows = ['a', 'b', 'c', 'd', 'e'].map((text) => ({ text }))
    const batch = sign(rows)
    const subset = batch.subset([batch.events[1], batch.events[2]])
    const parts = wire.Batch.decode(subset.bytes)
    const [b, c] = subset.events.map((event) => event.bytes)
    const changes = [
      { leaves: b },
      { leaves: Buffer.concat([b, b, c]) },
      { leaves: Buffer.concat([c, b]) },
      { leaves: new Uint8Array() },
      { proof: Buffer.concat([parts.proof, new Uint8Array(32)]) },
      { proof: parts.proof.subarray(32) },
    ]
    for (const change of changes) {
      expect(() => Batch.verify(cryptography, wire.Batch.encode({ ...parts, ...change }))).to.throw(ProtocolError)
    }
  })

  it('takes as few hashes to verify whole, however many events it has', () => {
    const hashesFor = (count) => {
      let hashes = 0
      const counting = { ...cryptography, sha256: (bytes) => (hashes++, cryptography.sha256(bytes)) }
      expect(Batch.verify(counting, sign(numbered(count)).bytes).events).to.have.length(count)
      return hashes
    }
    expect([16, 1024].map(hashesFor)).to.deep.equal([2, 2])
  })

  it('does not verify by its digest with any bit changed', () => {
    const { bytes } = sign(numbered(20))
    const property = fc.property(fc.constantFrom('header', 'signature', 'leaves', 'root'), fc.nat(), (field, bit) => {
      const parts = wire.Batch.decode(new Uint8Array(bytes))
      parts[field][(bit >>> 3) % parts[field].length] ^= 1 << (bit & 7)
      expect(() => Batch.verify(cryptography, wire.Batch.encode(parts))).to.throw()
    })
    fc.assert(property, { ...SEEDED, numRuns: 600 })
  })

  it('takes a stated root only with all events, no proof and a signed digest', () => {
    const [large, small] = [sign(numbered(20)), sign(numbered(3))]
    const whole = wire.Batch.decode(large.bytes)
    const { root } = whole
    const changes = [
      { ...wire.Batch.decode(large.subset(large.events.slice(1)).bytes), root },
      { ...whole, leaves: Buffer.concat(large.events.slice(0, -1).map((event) => event.bytes)) },
      { ...whole, proof: new Uint8Array(32) },
      { ...whole, root: Buffer.concat([root, new Uint8Array(1)]) },
      { ...wire.Batch.decode(small.bytes), root },
    ]
    for (const parts of changes) {
      expect(() => Batch.verify(cryptography, wire.Batch.encode(parts))).to.throw(ProtocolError, 'malformed')
    }
    expect(Batch.verify(cryptography, wire.Batch.encode({ ...whole, root: undefined }))).to.have.length(20)
  })

  it('is passed on whole if its publisher signed a false root, so that the forwarder is not blamed', () => {
    const parts = { ...wire.Batch.decode(sign(numbered(20)).bytes), root: new Uint8Array(32) }
    parts.signature = cryptography.sign(Buffer.concat([Buffer.from('siftcast batch 1\n'), parts.root, parts.header]))
    const received = Batch.verify(cryptography, wire.Batch.encode(parts))
    const wanted = received.subset([received.events[4]])
    expect(wanted.events.map((event) => event.data)).to.deep.equal([{ text: '4' }])
    expect(Batch.verify(cryptography, wanted.bytes)).to.have.length(20)
  })

  it('reads text as it was signed, and has no data for bytes that are not UTF-8 or start with a byte order mark', () => {
    const texts = ['{"a":"\ufffd é 🌋"}', '\ufeff{"a":1}', '{"a":"?"}']
    const events = texts.map((json) => ({ json }))
    const parts = wire.Batch.decode(Batch.sign(cryptography, headerOf(peer), events).bytes)
    parts.leaves[parts.leaves.lastIndexOf('?'.charCodeAt(0))] = 0xff
    const read = Batch.readTrusted(cryptography, wire.Batch.encode(parts)).events
    expect(read.map((event) => event.data)).to.deep.equal([{ a: '\ufffd é 🌋' }, undefined, undefined])
  })

  it('does not verify when another identity signed it', () => {
    const forged = Batch.sign(stranger.cryptography, headerOf(peer), [eventOf({ mag: 9 })])
    expect(() => Batch.verify(cryptography, forged.bytes)).to.throw(ProtocolError, 'signature')
  })
})
