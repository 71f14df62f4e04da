import { loadSchema } from '@siftcast/schema'
import { where } from './domain.js'
import { AttachmentRecord } from './oracle/attachments.js'
import { JobRecord } from './oracle/jobs.js'
import { RequestRecord } from './oracle/requests.js'
import { OrderRecord } from './oracle/total-order.js'
import { ask, download, eventOf, Server, upload, Worker } from './world/work.js'

export const WORK = 'work'
const DEADLINE_MS = 120_000

/**
 * A third domain, for groups, requests, a total order and attachments, with a record for each. Its events carry a rising
 * `n`. While `isCalm`, the script says that there is no fault, and the records then allow no repeat or failure.
 */
export class Workshop {
  isCalm = true
  /** By `n`: `{ data, process, publishedAtMs, acknowledged }`. */
  published = new Map()
  #lastNumber = 0

  constructor(trial, { name = WORK, beyond = false, history = { age: '24h' }, ...rest } = {}) {
    Object.assign(this, { trial, beyond, domain: name, isTotal: rest.order === 'total' })
    this.schema = loadSchema(JSON.stringify({ name, history: history || undefined, ...rest }))
    trial.record.ignores.add(name)
    this.jobs = new JobRecord(this)
    this.requests = new RequestRecord(this)
    this.order = new OrderRecord(this)
    this.attachments = new AttachmentRecord(this)
  }

  /** Some loss may be nobody's fault: the conditions for repair have not held. */
  get mayLose() {
    return this.beyond || this.trial.record.cuts.wasSplit
  }

  open(peers) {
    for (const call of peers.map((peer) => this.startToOpen(peer))) this.trial.wait(call)
  }

  startToOpen({ process }) {
    return ask(process, { type: 'open', domain: this.domain, schema: this.schema })
  }

  /** Publishes one batch without waiting. */
  send({ process }, readings = [{ kind: 'heat', level: 50 }], { attachment, ttlMs } = {}) {
    const entries = readings.map((reading) => {
      const data = { n: ++this.#lastNumber, ...reading }
      const entry = {
        data,
        process,
        publishedAtMs: this.trial.nowMs,
        acknowledged: false,
        cause: this.order.lastAt(process),
      }
      this.published.set(data.n, entry)
      return entry
    })
    const events = entries.map(({ data }) => ({ ...eventOf(data), attachment, ttlMs }))
    this.trial.record.dateFor(process)
    return ask(process, { type: 'publish', domain: this.domain, events }, ({ failure }) => {
      for (const entry of entries) entry.acknowledged = failure === undefined
      if (failure !== undefined) this.onFailure(process, failure, 'a publish')
    })
  }

  publish(peer, count = 1, how = {}) {
    const readings = Array.from({ length: count }, (_, at) => ({ kind: 'heat', level: at % 100 }))
    return this.trial.wait(this.send(peer, readings, how), { withinMs: DEADLINE_MS })
  }

  /** Publishes from `peer` at a steady pace, while the script goes on. */
  stream(peer, { durationMs, everyMs = 20 }) {
    for (let afterMs = 0; afterMs < durationMs; afterMs += everyMs)
      this.trial.clock.after(afterMs, () => peer.active && peer.process.schemas.has(this.domain) && this.send(peer))
  }

  consume(peer, { filter = where.anything, ...options } = {}) {
    return Object.assign(new Worker(peer, this.domain, { filter, ...options }), { filter })
  }

  askGroups({ process }, change) {
    return ask(process, { type: 'askGroups', domain: this.domain, change })
  }

  serve(peer, filter = where.anything, options = {}) {
    return this.requests.add(new Server(peer, this.domain, filter, options))
  }

  request({ process }, reading = { kind: 'heat', level: 50 }, timeoutMs = 5000) {
    const data = { n: ++this.#lastNumber, ...reading }
    const onDone = this.requests.onRequest(process, data)
    return ask(process, { type: 'request', domain: this.domain, event: eventOf(data), timeoutMs }, onDone)
  }

  subscribe(peer, filter = where.anything, options = {}) {
    return peer.subscribe(this.domain, filter, options)
  }

  /** Stores the pieces, and then publishes their event. */
  attach(peer, pieces, reading = { kind: 'heat' }, size = undefined) {
    const { process } = peer
    const stored = { done: false, pieces, publisher: peer.signer }
    const onStored = ({ attachment, failure }) => {
      Object.assign(stored, { attachment, failure, done: failure !== undefined })
      if (failure !== undefined) return this.onFailure(process, failure, 'an upload')
      const call = this.send({ process }, [reading], { attachment })
      const { onDone } = call
      call.onDone = (effect) => {
        onDone(effect)
        Object.assign(stored, { done: true, failure: effect.failure })
        if (effect.failure === undefined) this.attachments.stored.push(stored)
      }
    }
    upload(process, this.domain, reading, pieces, onStored, size)
    return stored
  }

  read({ process }, stored) {
    const call = { done: false, startedMs: this.trial.nowMs }
    download(process, this.domain, stored, stored.pieces.length, (outcome) => {
      Object.assign(call, outcome, { done: true })
      this.attachments.onRead(process, stored, call)
    })
    return call
  }

  onFailure(process, failure, what) {
    if (!process.stopping && !this.mayLose && !this.expects?.(failure))
      this.trial.record.breach('failed', `${what} at ${process.peer.name} failed: ${failure.message}`)
  }

  /** With no more faults to come: runs until the work is done, and notes what is not. `reader` has the domain open. */
  check(reader) {
    const { trial, jobs, order, attachments } = this
    const reach = (condition) => trial.reaches(condition, { withinMs: DEADLINE_MS, everyMs: 250 })
    const isAnswered = () => trial.livePeers.every(({ process }) => process.calls.size === 0)
    reach(() => isAnswered() && (this.mayLose || jobs.debts().length + order.debts().length === 0))
    const fetch =
      this.isTotal && this.schema.history ? this.subscribe(reader, where.anything, { fetch: true }) : undefined
    attachments.isAtRest = true
    const reads = attachments.stored.map((stored) => this.read(reader, stored))
    reach(() => fetch?.open !== true && reads.every(({ done }) => done))
    // Time in which a late repeat can still show.
    trial.run(3000)
    jobs.check()
    order.check()
    return [...new Set(trial.record.breaches.map(({ kind }) => kind))]
  }
}
