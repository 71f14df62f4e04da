// The oracle: a record of all that was published to one domain, and readers that are checked against it by brute force.
import { expect } from 'chai'
import { range, until } from '../support/testnet.js'

const KINDS = ['a', 'b', 'c']
const SIZES = 10
const ROUNDS_AROUND_A_CHANGE = 3
const MAX_ROUNDS = 5000

let lastReader = 0

const lineOf = ({ publisher, data, gap }) =>
  gap === undefined ? `${publisher} ${JSON.stringify(data)}` : `gap: ${gap}`

/** Events with the same key must arrive in the order of publishing. One kind and size is one cell of any index. */
const ORDERS = {
  publisher: ({ publisher }) => `${publisher}`,
  cell: ({ publisher, data }) => `${publisher} ${data?.kind} ${data?.size}`,
  none: lineOf,
}

/** One subscription or fetch. `wanted` is its `filter`, the same as a function `matches`, its `options` and `order`. */
class Reader {
  arrivals = []
  #number

  constructor(ledger, member, wanted) {
    Object.assign(this, { ledger, member, wanted })
  }

  get name() {
    return `"${this.wanted.filter}" with ${JSON.stringify(this.wanted.options ?? {})} on ${this.member.name}`
  }

  /** A second call resumes a durable subscription. */
  async open() {
    this.#number = ++lastReader
    await this.member.call('open', this.#number, this.ledger.domain, this.wanted.filter, this.wanted.options ?? {})
    return this
  }

  async read() {
    await this.member.call('read', this.#number)
    return this
  }

  /** Reads until `isDone` or the end. */
  async collect(isDone = () => false) {
    const take = async () => {
      const { arrivals, hasEnded } = await this.member.call('take', this.#number)
      this.arrivals.push(...arrivals)
      return hasEnded || isDone()
    }
    await until(take, () => `${this.name}, which has ${this.arrivals.length} events`)
  }

  async close() {
    await this.member.call('close', this.#number)
    await this.collect()
  }

  /** It got each of `events` that matches, once and unaltered, in the promised order, and nothing else. */
  async expectExactly(events) {
    const { matches, order, options } = this.wanted
    const owed = events.filter(({ data }) => matches(data))
    expect(owed, `what ${this.name} is owed`).not.to.be.empty
    if (!options?.fetch) await this.collect(() => this.arrivals.length >= owed.length)
    await this.close()
    const keyOf = ORDERS[order]
    // The sort is stable, so events with the same key stay as they came.
    const arrange = (list) => list.toSorted((a, b) => keyOf(a).localeCompare(keyOf(b))).map(lineOf)
    const [got, due] = [arrange(this.arrivals), arrange(owed)]
    // Mocha shows no difference between lists as long as these can be.
    const at = [...got, undefined].findIndex((line, place) => line !== due[place])
    const gaps = this.arrivals.filter(({ gap }) => gap).length
    const summary = `${got.length} of ${due.length} came, ${gaps} gaps among them; first ${got[at]} in place of ${due[at]}`
    expect(got, `${this.name}: ${summary}`).to.eql(due)
  }
}

export class Ledger {
  /** Each is `{ publisher, data }`. */
  events = []

  /** `moreOf` gives further attributes for an event's number. */
  constructor(domain, moreOf = () => ({})) {
    Object.assign(this, { domain, moreOf })
  }

  /** Each member publishes `count` events at once. Resolves when all are acknowledged. */
  async publish(members, count = 30) {
    const publishing = members.map((member) => {
      const batch = range(count, this.events.length).map((n) => {
        return { n, by: member.seed, kind: KINDS[n % KINDS.length], size: n % SIZES, ...this.moreOf(n) }
      })
      this.events.push(...batch.map((data) => ({ publisher: member.id, data })))
      return member.call('publish', this.domain, batch)
    })
    await Promise.all(publishing)
  }

  /** The members publish before, all through and after `change`. */
  async publishThrough(members, change) {
    const round = () => this.publish(members, 5)
    for (let done = 0; done < ROUNDS_AROUND_A_CHANGE; done++) await round()
    let isOver = false
    const load = async () => {
      for (let done = 0; !isOver; done++) {
        if (done === MAX_ROUNDS) throw new Error('the change outlasted the load')
        await round()
      }
    }
    await Promise.all([load(), change().finally(() => (isOver = true))])
    for (let done = 0; done < ROUNDS_AROUND_A_CHANGE; done++) await round()
  }

  /** A reader for each of `wants` on each member, which reads nothing yet. */
  open(members, wants) {
    return Promise.all(members.flatMap((member) => wants.map((wanted) => new Reader(this, member, wanted).open())))
  }

  async read(members, wants) {
    return Promise.all((await this.open(members, wants)).map((reader) => reader.read()))
  }

  async expectDelivered(readers, events = this.events) {
    for (const reader of readers) await reader.expectExactly(events)
  }
}
