import { parseFilter } from '@siftcast/schema'

// The application's side of groups, requests and attachments.

/** Gives the core a call, and `onDone` the effect that answers it. */
export function ask(process, input, onDone = () => undefined) {
  const call = { number: process.world.nextNumber(), process, done: false, onDone }
  process.calls.set(call.number, call)
  process.input({ ...input, call: call.number })
  return call
}

export const eventOf = (data) => ({ json: JSON.stringify(data), data })

/**
 * A member of a group. `handle(job)` gives `{ afterMs, outcome, delayMs }`, or nothing to keep the job unsettled. The world
 * emits `attending` and `left` (worker); `job`, `deadLetter` and `settled` (worker, job); and `jobGap` (worker, reason).
 */
export class Worker {
  done = false
  failure
  open = true
  jobs = []
  deadLetters = []
  gaps = []
  #loops

  /** It works on `loops` jobs at a time. */
  constructor(
    peer,
    domain,
    { group = 'g', filter = '', maxPending = 64, loops = 1, handle = () => ({}), ...terms } = {},
  ) {
    this.process = peer.process
    this.group = group
    this.handle = handle
    this.#loops = loops
    this.number = peer.world.nextNumber()
    this.process.workers.set(this.number, this)
    this.process.input({
      type: 'consume',
      member: this.number,
      domain,
      group,
      maxPending,
      terms: { ...terms, filter: filter.text ?? filter },
    })
  }

  get name() {
    return `${this.process.peer.name}#${this.number}`
  }

  get live() {
    return this.open && this.process.alive && !this.process.stopping
  }

  leave() {
    this.isLeaving = true
    this.#input({ type: 'leave' })
  }

  settle(job, outcome, delayMs) {
    if (!this.live || this.isLeaving) return
    if (outcome !== 'extended') this.process.world.emit('settled', this, Object.assign(job, { outcome }))
    this.#input({ type: 'settle', ticket: job.ticket, outcome, delayMs })
  }

  perform({ type, ticket, event, reason, failure, founding }) {
    const { world } = this.process
    const job = ticket && { ticket, event, data: event.data, attempt: ticket.attempt, atMs: world.nowMs }
    if (type === 'left') Object.assign(this, { done: true, open: false, failure })
    if (type === 'attending') Object.assign(this, { done: true, founding })
    world.emit(type, this, job ?? reason)
    if (type === 'attending') for (; this.#loops > 0; this.#loops--) this.#input({ type: 'take' })
    if (type === 'jobGap') this.gaps.push(reason) && this.#input({ type: 'take' })
    if (type === 'deadLetter') this.deadLetters.push(job) && this.settle(job, 'done')
    if (type === 'job') this.#work(job)
  }

  #work(job) {
    this.jobs.push(job)
    const plan = this.handle(job, this)
    if (plan === undefined) return
    const finish = () => {
      this.settle(job, plan.outcome ?? 'done', plan.delayMs)
      this.#input({ type: 'take' })
    }
    this.process.world.clock.after(plan.afterMs ?? 0, () => this.process.whenAwake(finish))
  }

  #input(input) {
    this.process.input({ ...input, member: this.number })
  }
}

/** Answers each request after `afterMs` with `{ to: n, by: name }`. The world emits `requested` (server, event). */
export class Server {
  done = false
  failure
  open = true
  requests = []

  constructor(peer, domain, filter, { maxPending = 64, afterMs = 0 } = {}) {
    Object.assign(this, { process: peer.process, filter, afterMs, number: peer.world.nextNumber() })
    this.process.workers.set(this.number, this)
    this.process.input({ type: 'serve', server: this.number, domain, filter: parseFilter(filter.text), maxPending })
  }

  get name() {
    return `${this.process.peer.name}#${this.number}`
  }

  get live() {
    return this.open && this.process.alive && !this.process.stopping
  }

  close() {
    this.open = false
    this.process.input({ type: 'unserve', server: this.number })
  }

  perform({ type, request, event, failure }) {
    const { process } = this
    if (type !== 'requested') return Object.assign(this, { done: true, failure, open: this.open && type === 'serving' })
    this.requests.push(event.data)
    process.world.emit('requested', this, event)
    const respond = { type: 'respond', request, event: eventOf({ to: event.data.n, by: this.name }), failed: false }
    process.world.clock.after(this.afterMs, () => process.input(respond))
  }
}

/** Stores the pieces, all at once, and calls back with the attachment or a failure. The core lets pieces have any size. */
export function upload(process, domain, data, pieces, onDone, size = pieces.length) {
  ask(process, { type: 'attach', domain }, ({ attachment: begun, failure }) => {
    if (failure !== undefined) return onDone({ failure })
    const attachment = { ...begun, size }
    const inputOf = (payload, piece) => ({
      type: 'storePiece',
      domain,
      attachment,
      event: eventOf(data),
      piece,
      payload,
    })
    askAll(process, pieces.map(inputOf), (outcome) => onDone({ ...outcome, attachment }))
  })
}

export function download(process, domain, { publisher, attachment }, count, onDone) {
  const inputs = Array.from({ length: count }, (_, piece) => ({
    type: 'readPiece',
    domain,
    publisher,
    attachment,
    piece,
  }))
  askAll(process, inputs, ({ failure, effects }) => onDone({ failure, pieces: effects.map(({ payload }) => payload) }))
}

function askAll(process, inputs, onDone) {
  const effects = []
  let left = inputs.length
  inputs.forEach((input, at) =>
    ask(process, input, (effect) => {
      effects[at] = effect
      if (--left === 0) onDone({ effects, failure: effects.find(({ failure }) => failure)?.failure })
    }),
  )
}
