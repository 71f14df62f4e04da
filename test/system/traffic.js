// A steady stream between members on several domains, which does not slow down for a fault.
import { expect } from 'chai'
import { range } from '../support/testnet.js'
import { Ledger } from './ledger.js'

/** Enough that each of a few full peers is the root of some events. */
const DOMAINS = 4
const ROUND_MS = 250
const EVENTS_PER_ROUND = 5
const MAX_ROUNDS = 1000

export class Traffic {
  #ledgers = range(DOMAINS).map((number) => new Ledger(`traffic-${number}`))
  #members
  #readers
  #timer
  #publishing = []
  #failures = []

  /** Each member subscribes to everything, and publishes from then on. `order` is what the readers are held to. */
  async start(members, order = 'publisher') {
    this.#members = members
    const wanted = { filter: '', matches: () => true, order }
    this.#readers = (await Promise.all(this.#ledgers.map((ledger) => ledger.read(members, [wanted])))).flat()
    this.#timer = setInterval(() => this.#publishRound(), ROUND_MS)
    await this.flows()
  }

  #publishRound() {
    const round = Promise.all(this.#ledgers.map((ledger) => ledger.publish(this.#members, EVENTS_PER_ROUND)))
    if (this.#publishing.push(round.catch((error) => this.#failures.push(error))) === MAX_ROUNDS) this.stop()
  }

  /** Waits until each of `members` has, from each of them, an event that was published after this call. */
  async flows(members = this.#members) {
    const firstNew = new Map(this.#ledgers.map((ledger) => [ledger, ledger.events.length]))
    for (const reader of this.#readers.filter(({ member }) => members.includes(member))) {
      const hasNewFrom = ({ seed }) =>
        reader.arrivals.findLast(({ data }) => data?.by === seed)?.data.n >= firstNew.get(reader.ledger)
      await reader.collect(() => this.#failures.length > 0 || members.every(hasNewFrom))
      expect(this.#failures, 'publishes that failed').to.eql([])
    }
  }

  /** Fails unless each of `members` is the root of some events, so that a fault of any is felt. */
  async expectRoots(members) {
    for (const member of members) {
      const { logs } = await member.call('status')
      const rooted = logs.filter(({ root, index, entries }) => root && index === 'home' && entries > 0)
      expect(rooted, `the logs whose root is ${member.name}`).not.to.be.empty
    }
  }

  /** Ends the stream. Every publish was acknowledged, and every member got every event once, with no gap. */
  async expectAllDelivered() {
    await this.flows()
    this.stop()
    await Promise.all(this.#publishing)
    expect(this.#failures, 'publishes that failed').to.eql([])
    for (const reader of this.#readers) await reader.expectExactly(reader.ledger.events)
    for (const member of this.#members) await member.expectNoViolation()
  }

  stop() {
    clearInterval(this.#timer)
  }
}
