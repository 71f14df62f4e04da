import { expect } from 'chai'
import { readFileSync } from 'node:fs'
import { Batch } from '../dist/model/batch.js'
import { MerkleTree } from '../dist/model/merkle.js'
import { cellAt, keyOf } from '../dist/model/cell.js'
import { SendQueue } from '../dist/index.js'
import { eventOf, signerOf } from './signer.js'

const vectors = JSON.parse(readFileSync(new URL('../../../docs/protocol-vectors.json', import.meta.url), 'utf8'))
const hex = (value) => Buffer.from(value, 'latin1').toString('hex')

describe('the published test vectors', () => {
  let peer, cryptography, batch, subset
  before(async () => {
    ;({ peer, cryptography } = await signerOf(1))
    const events = vectors.batch.events.map(({ json, payload }) => ({
      json,
      data: JSON.parse(json),
      payload: payload === null ? undefined : Buffer.from(payload, 'hex'),
    }))
    batch = Batch.sign(cryptography, vectors.batch.header, events)
    subset = batch.subset([batch.events[1]])
  })

  it('give the position of a peer, and the keys of cells', () => {
    expect({ seed: '01'.repeat(32), peer, position: hex(cryptography.positionOf(peer)) }).to.deep.equal(
      vectors.identity,
    )
    for (const { domain, index, cell, key } of vectors.keys) {
      expect(hex(keyOf(cryptography, cellAt(domain, index, cell)))).to.equal(key)
    }
  })

  it('give the bytes of a batch, whole and in part', () => {
    expect(batch.events.map((event) => hex(event.bytes))).to.deep.equal(vectors.batch.leaves)
    expect(hex(new MerkleTree(cryptography.sha256, 3, batch.events, new Uint8Array()).root)).to.equal(
      vectors.batch.root,
    )
    expect(hex(batch.bytes)).to.equal(vectors.batch.whole)
    expect(hex(subset.bytes)).to.equal(vectors.batch.secondEventOnly)
  })

  it('give the bytes of a batch that is checked by its digest', () => {
    const events = Array.from({ length: 16 }, (_, n) => eventOf({ n }))
    const large = Batch.sign(cryptography, vectors.batch.header, events)
    expect(hex(large.header.digest)).to.equal(vectors.batchWithDigest.digest)
    expect(hex(large.bytes)).to.equal(vectors.batchWithDigest.whole)
    expect(hex(large.subset([large.events[1]]).bytes)).to.equal(vectors.batchWithDigest.secondEventOnly)
  })

  it('give the bytes of a frame', () => {
    const sendQueue = new SendQueue()
    const question = { type: 'publish', batch: subset, after: 0 }
    sendQueue.push({ type: 'request', id: 1, cell: cellAt('quakes', 'home', 3), question })
    expect(hex(sendQueue.take())).to.equal(vectors.frame.bytes)
  })
})
