// Real processes of two releases in one network, on loopback.
import { createHash } from 'node:crypto'
import { HOME_DEFINITION, homeCellOf, keyMaterial } from '@siftcast/schema'
import { expect } from 'chai'
import { ANY_PORT, range } from '../support/testnet.js'
import { Member } from './member.js'

export const RELEASES = ['first', 'current']

/**
 * Fixed identities, whose positions begin with `bits`. In each half of the key space, one peer runs
 * the other release than the pair beside it. Its holder is one of that pair, and it reaches one of them through the other.
 */
const FULL_PEERS = [
  { seed: 4, release: 'first', bits: '000' },
  { seed: 1, release: 'first', bits: '001' },
  { seed: 33, release: 'current', bits: '01' },
  { seed: 31, release: 'current', bits: '100' },
  { seed: 6, release: 'current', bits: '101' },
  { seed: 11, release: 'first', bits: '11' },
]
/** Each release behind a gateway of each. `gateway` is a place among the full peers. */
const LIGHT_PEERS = [
  { seed: 101, release: 'first', gateway: 0 },
  { seed: 102, release: 'first', gateway: 2 },
  { seed: 103, release: 'current', gateway: 1 },
  { seed: 104, release: 'current', gateway: 3 },
]
/** The first two make long routes and deep trees out of six peers. The small queue lets a reader fall behind. */
const SETTINGS = { bucketSize: 1, maxFullChildren: 2, maxSubscriptionBytes: 64 * 1024 }

export class Network {
  constructor(extraSettings) {
    const settings = { ...SETTINGS, ...extraSettings }
    this.full = FULL_PEERS.map((peer) => new Member(peer, { listen: [ANY_PORT], settings }))
    this.light = LIGHT_PEERS.map((peer) => new Member(peer, { settings }))
    this.members = [...this.full, ...this.light]
  }

  async start() {
    const [founder, ...others] = this.full
    await founder.start()
    await Promise.all(others.map((member) => member.start(founder)))
    await Promise.all(this.light.map((member, at) => member.start(this.full[LIGHT_PEERS[at].gateway])))
  }

  /** A domain's name under which every full peer is the root of some member's events. */
  spreadName(prefix) {
    const isSpread = (name) => {
      const keys = this.members.map(({ id }) => {
        const key = createHash('sha256')
          .update(keyMaterial(name, HOME_DEFINITION, homeCellOf(id)))
          .digest()
        return key[0].toString(2).padStart(8, '0')
      })
      return FULL_PEERS.every(({ bits }) => keys.some((key) => key.startsWith(bits)))
    }
    const name = range(10_000)
      .map((number) => `${prefix}-${number}`)
      .find(isSpread)
    expect(name, 'a name that spreads the members over all roots').to.exist
    return name
  }

  /** The trees and logs of a domain's events on all peers, each with its `member`. */
  async survey(domain) {
    const statuses = await Promise.all(this.members.map((member) => member.call('status')))
    const all = (list) =>
      statuses
        .flatMap((status, at) => status[list].map((cell) => ({ ...cell, member: this.members[at] })))
        .filter((cell) => cell.domain === domain && cell.index !== 'schema')
    return { trees: all('trees'), logs: all('logs').filter(({ entries }) => entries > 0) }
  }

  releaseOf(id) {
    return this.members.find((member) => member.id === id)?.release
  }

  stop() {
    return Promise.all(this.members.map((member) => member.kill()))
  }
}
