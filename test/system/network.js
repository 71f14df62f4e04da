// Real processes of two releases in one network, on loopback.
import { createHash } from 'node:crypto'
import { HOME_DEFINITION, homeCellOf, keyMaterial } from '@siftcast/schema'
import { expect } from 'chai'
import { host, temporaryFolder } from '../../bench/processes.js'
import { ROOT } from '../support/cli.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { ANY_PORT, range } from '../support/testnet.js'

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

const keyFileOf = (seed) =>
  Buffer.from(`/key/siftcast/identity/1.0.0/\n/base16/\n${Buffer.alloc(32, seed).toString('hex')}\n`)

/** A peer with its identity and data directory, which outlive its processes. */
class Member {
  #options
  #process

  constructor({ seed, release }, isFull, settings) {
    Object.assign(this, { seed, release, isFull })
    this.#options = {
      identity: keyFileOf(seed),
      listen: isFull ? [ANY_PORT] : [],
      dataDir: temporaryFolder(),
      connectTimeoutMs: 45_000,
      settings: { ...SETTINGS, ...settings },
    }
  }

  get name() {
    return `${this.isFull ? 'full' : 'light'} peer ${this.seed} (${this.release} release)`
  }

  async start(through) {
    const folder = this.release === 'first' ? firstReleaseFolder() : ROOT
    this.#process = host(new URL('peer.js', import.meta.url))
    const bootstrap = through === undefined ? [] : [through.address]
    Object.assign(this, await this.call('start', folder, { ...this.#options, bootstrap }))
  }

  /** Calls a function of peer.js. */
  call(name, ...args) {
    return this.#process.call(name, ...args).catch((error) => {
      throw new Error(`${name} failed on ${this.name}: ${error.message}`)
    })
  }

  async expectNoViolation() {
    const { violations, counters, nodeCounters } = await this.call('status')
    const seen = { violations, counted: counters.violations, badFrames: nodeCounters.badFrames }
    expect(seen, `what ${this.name} held against others`).to.eql({ violations: [], counted: 0, badFrames: 0 })
  }

  kill() {
    return this.#process?.kill()
  }
}

export class Network {
  constructor(settings) {
    this.full = FULL_PEERS.map((peer) => new Member(peer, true, settings))
    this.light = LIGHT_PEERS.map((peer) => new Member(peer, false, settings))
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
