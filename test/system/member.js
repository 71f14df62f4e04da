import { expect } from 'chai'
import { host, temporaryFolder } from '../../bench/processes.js'
import { ROOT } from '../support/cli.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { keyFileOf, until } from '../support/testnet.js'

/** A peer may take a minute to begin the checks that turn it light, and half a minute for them. */
const WATCHING = { pollMs: 100, patienceMs: 120_000 }

/** A peer with its identity and data directory, which outlive its processes. */
export class Member {
  #options
  #process

  /** With a `machine`, it runs in that network namespace. `options` are those of `launchPeer`. */
  constructor({ seed, release = 'current', machine }, options) {
    Object.assign(this, { seed, release, machine, isFull: options.listen?.length > 0 })
    this.#options = { identity: keyFileOf(seed), dataDir: temporaryFolder(), connectTimeoutMs: 45_000, ...options }
  }

  get name() {
    return `${this.isFull ? 'full' : 'light'} peer ${this.seed} (${this.release} release)`
  }

  async start(through) {
    const folder = this.release === 'first' ? firstReleaseFolder() : ROOT
    this.#process = host(new URL('peer.js', import.meta.url), [], this.machine?.launcher)
    const bootstrap = through === undefined ? [] : [through.address]
    Object.assign(this, await this.call('start', folder, { ...this.#options, bootstrap }))
  }

  /** Calls a function of peer.js. */
  call(name, ...args) {
    return this.#process.call(name, ...args).catch((error) => {
      throw new Error(`${name} failed on ${this.name}: ${error.message}`)
    })
  }

  /** Waits until `holds` is true of its status. */
  async until(holds, what) {
    let status
    const describe = () => {
      const { full, online, addresses, links, unreachable } = status
      return `${this.name} ${what}; it has ${JSON.stringify({ full, online, addresses, links, unreachable })}`
    }
    await until(async () => holds((status = await this.call('status'))), describe, WATCHING)
  }

  /** Waits until it routes to `other`, by links that are all direct, or all through `relay`. */
  untilLinked(other, relay) {
    const holds = ({ links }) => {
      const toOther = links.filter(({ peer }) => peer === other.id)
      return toOther.some(({ neighbour }) => neighbour) && toOther.every((link) => link.relay === relay?.id)
    }
    return this.until(holds, `to link to ${other.name} ${relay === undefined ? 'directly' : `through ${relay.name}`}`)
  }

  async expectNoViolation() {
    const { violations, counters, nodeCounters } = await this.call('status')
    const seen = { violations, counted: counters.violations, badFrames: nodeCounters.badFrames }
    expect(seen, `what ${this.name} held against others`).to.eql({ violations: [], counted: 0, badFrames: 0 })
  }

  signal(name) {
    this.#process.signal(name)
  }

  kill() {
    return this.#process?.kill()
  }
}
