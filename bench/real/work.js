import { setTimeout as sleep } from 'node:timers/promises'
import { atLeast, atMost, milliseconds, percent, repeat, sum, times } from '../figures.js'
import { host, temporaryFolder } from '../processes.js'
import { JETSTREAM, SIFTCAST, siftcastWith } from './contenders.js'
import { raceInTurns, rateCells, rateOf, tableOf } from './race.js'
import { startServer } from './servers.js'
import { nowMs } from './tally.js'

const STATION = new URL('work-station.js', import.meta.url)
const ROUNDS = 5
const POLL_MS = 10
const STALL_MS = 60_000
const ON_DISK = { history: true }
const VALKEY = { label: 'Valkey', client: 'valkey', server: 'valkey-server', window: 4096 }
const range = (count) => Array.from({ length: count }, (_, at) => at)

async function until(condition) {
  for (const deadlineMs = nowMs() + STALL_MS; !(await condition()); await sleep(POLL_MS))
    if (nowMs() > deadlineMs) throw new Error('the work has stalled')
}

/** A broker or some full peers, and stations of clients around them, each in a process of its own. */
class Shop {
  published = 0
  #middle = []
  #stations = []
  #addresses = []

  constructor(contender) {
    this.contender = contender
  }

  async start(fullPeers = 1) {
    const { contender } = this
    for (const at of range(fullPeers)) {
      const folder = temporaryFolder()
      const middle = contender.server === undefined ? host(STATION) : await startServer(contender.server, folder)
      this.#middle.push(middle)
      this.#addresses.push(
        middle.address ?? (await middle.call('add', at, contender, { listens: true, others: this.#addresses, folder })),
      )
    }
    return this
  }

  async station(clients = 1) {
    const station = host(STATION)
    for (const at of range(clients)) {
      const others = [this.#addresses[(this.#stations.length + at) % this.#addresses.length]]
      await station.call('add', at, this.contender, { others })
    }
    this.#stations.push(station)
    await station.call('open', 'flights')
    return station
  }

  /** Times `count` events from each of the publishers' clients, until the readers have them all, once each, and `isOver`. */
  async round({ publishers, clients = 1, readers, isOver = () => true }, count) {
    const { window } = this.contender
    const [first, events] = [this.published, count * clients * publishers.length]
    const all = (name) => Promise.all(readers.map((reader) => reader.call(name)))
    this.published += events
    const startMs = nowMs()
    await Promise.all(
      publishers.map((each, at) =>
        each.call('publish', { first: first + at * clients * count, count, window: window / clients }),
      ),
    )
    await until(async () => sum((await all('progress')).map((each) => each.count)) >= events && (await isOver()))
    const seconds = (nowMs() - startMs) / 1000
    const shares = await all('drain')
    const numbers = shares.flat()
    if (numbers.length !== events || new Set(numbers.filter((n) => n >= first)).size !== events)
      throw new Error(`${this.contender.label} handed out ${numbers.length} events for ${events}`)
    return { events, seconds, leastShare: Math.min(...shares.map(({ length }) => length)) / events }
  }

  async stop() {
    await Promise.all(this.#stations.map((station) => station.stop()))
    await Promise.all(this.#middle.map((each) => each.kill()))
  }
}

async function takeOver() {
  const JOBS = 100
  const shop = await new Shop({ ...SIFTCAST, options: ON_DISK }).start(3)
  const publisher = await shop.station()
  const takeOversMs = await repeat(ROUNDS, async (round) => {
    const [victim, heir] = [await shop.station(), await shop.station()]
    await victim.call('hoard')
    await publisher.call('publish', { first: round * JOBS, count: JOBS, window: 1024 })
    await until(async () => (await victim.call('progress')).count === JOBS)
    await heir.call('work')
    const killedMs = nowMs()
    await victim.kill()
    await until(async () => (await heir.call('progress')).count === JOBS)
    const { lastMs } = await heir.call('progress')
    await heir.call('close')
    return lastMs - killedMs
  })
  await shop.stop()
  return takeOversMs
}

export const groups = {
  async run({ scale }) {
    const contenders = [SIFTCAST, JETSTREAM, VALKEY].map((contender) => ({ ...contender, options: ON_DISK }))
    const jobs = scale(100_000)
    const prepare = async (contender) => {
      const shop = await new Shop(contender).start()
      const [publisher, ...readers] = await repeat(5, () => shop.station())
      for (const reader of readers) await reader.call('work')
      const plan = { publishers: [publisher], readers, isOver: async () => (await publisher.call('unfinished')) === 0 }
      await shop.round(plan, jobs / 2)
      return { crew: Object.assign(shop, { plan }) }
    }
    return {
      rates: await raceInTurns(contenders, ROUNDS, prepare, (shop) => shop.round(shop.plan, jobs)),
      takeOversMs: await takeOver(),
    }
  },

  report({ rates, takeOversMs }) {
    const [ours, jetStream] = rates.map(({ rounds }) => rateOf(rounds))
    const cellsOf = ({ rounds }) => [
      ...rateCells(rounds),
      percent(Math.min(...rounds.map(({ leastShare }) => leastShare))),
    ]
    return {
      targets: [
        atLeast('acknowledged jobs, against JetStream', ours / jetStream, 2, times),
        atMost("a killed worker's jobs are with another, at worst", Math.max(...takeOversMs), 2000, milliseconds),
      ],
      tables: [tableOf(rates, ['jobs a round', 'jobs/s', 'range', "a worker's least share"], cellsOf)],
    }
  },
}

export const order = {
  run({ scale }) {
    const contenders = ['total', 'publisher'].map((kind) =>
      siftcastWith(`order: ${kind}`, { ...ON_DISK, schema: { order: kind } }),
    )
    const each = scale(25_000)
    const prepare = async (contender) => {
      const shop = await new Shop(contender).start(3)
      const plan = {
        publishers: [await shop.station(4), await shop.station(4)],
        clients: 4,
        readers: [await shop.station()],
      }
      await plan.readers[0].call('subscribe')
      await shop.round(plan, Math.ceil(each / 2))
      return { crew: Object.assign(shop, { plan }) }
    }
    return raceInTurns(contenders, ROUNDS, prepare, (shop) => shop.round(shop.plan, each))
  },

  report(results) {
    const [total, plain] = results.map(({ rounds }) => rateOf(rounds))
    return {
      targets: [atLeast('a total order, against none', total / plain, 0.7, times)],
      tables: [tableOf(results, ['events a round', 'events/s', 'range'], ({ rounds }) => rateCells(rounds))],
    }
  },
}
