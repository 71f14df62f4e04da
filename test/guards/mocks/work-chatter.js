import { parseFilter } from '@siftcast/schema'
import { groupCell } from '../../../packages/multicast/dist/model/cell.js'
import { packJobs } from '../../../packages/multicast/dist/model/job-sets.js'
import { cellAt, epochOf, wire } from './author.js'

const GROUPS = ['a', 'b']
const IDS = ['1', '2'].map((digit) => digit.repeat(16))

/** The part of `Chatter` for groups, requests and attachments, and the calls of the core's own application. */
export class WorkChatter {
  #members = []

  constructor(random, lone, authors, batchIn) {
    Object.assign(this, { random, lone, authors, batchIn })
  }

  answers(cue) {
    return ['report', 'lease'].includes(cue?.type)
  }

  message(cue, domain, epoch) {
    const { random } = this
    const group = random.pick(GROUPS)
    const isCued = this.answers(cue)
    const way = isCued
      ? { cell: cue.cell, channel: cue.channel }
      : { cell: groupCell(domain, group), channel: random.integer(0, 3) }
    const sign = (event, purpose) => random.pick(this.authors).batch(way.cell.domain, [event], {}, purpose)
    const call = (action) =>
      sign({ action, group, filter: '', sinceMs: 0, maxAttempts: random.pick([1, 1, 0]) }, 'group call')
    const ask = (cell, question) => ({ type: 'request', id: random.integer(0, 9), cell, question })
    const maybe = (value, probability = 0.3) => (random.chance(probability) ? value : undefined)
    const report = () => ({
      type: 'report',
      ...way,
      attend: isCued
        ? undefined
        : { call: call('attend'), member: random.pick(IDS), known: maybe(this.#founding()), passedOn: false },
      number: this.#number(),
      limit: random.pick([0, 2, 2 ** 32 - 1]),
      received: this.#number(),
      jobs: this.#jobs(cue?.entries?.[0]?.epoch ?? epoch),
      tookGap: random.chance(0.2),
      leaving: random.chance(0.1),
    })
    const lease = () => {
      const entry = { position: this.#number(), ageMs: 0, batch: this.batchIn(cellAt(way.cell.domain, 'home', 0)) }
      const entries = [{ home: 0, epoch, entry, places: [0, 1], attempt: random.integer(0, 3) }]
      return {
        type: 'lease',
        ...way,
        entries,
        welcome: maybe(this.#founding(), 0.6),
        saved: maybe(this.#number()),
        gap: maybe('lost'),
        refusal: maybe('no', 0.05),
      }
    }
    const hangUp = () => ({ type: 'hangUp', ...way, toRoot: random.chance(0.5), memberLost: random.chance(0.5) })
    if (isCued) return (random.chance(0.1) ? hangUp : cue.type === 'report' ? lease : report)()
    return random.pick([
      report,
      report,
      hangUp,
      () => ask(way.cell, { type: 'listGroups' }),
      () => ask(way.cell, { type: 'changeGroup', call: call(random.pick(['reset', 'remove', 'attend', 'other'])) }),
      () =>
        ask(cellAt(domain, 'servers', 0), {
          type: 'invoke',
          batch: sign({ n: 1 }, 'request'),
          timeoutMs: random.pick([0, 500]),
          descending: random.chance(0.5),
        }),
    ])()
  }

  /** A batch for the log of a cell of `groups` or `pieces`. */
  stored(domain, index) {
    const { random } = this
    const author = random.pick(this.authors)
    if (index === 'pieces') return author.batch(domain, [{ size: this.#number() }], {}, 'piece', Uint8Array.of(1))
    const founding = this.#founding()
    const cells = [
      { number: 0, cursors: [{ epoch: random.pick([epochOf(1), 'x']), length: this.#number(), open: true }] },
    ]
    const checkpoint = wire.Checkpoint.encode({
      founding,
      cells,
      jobs: packJobs(this.#jobs(epochOf(1))),
      members: IDS.slice(1),
    })
    const key = JSON.stringify({ group: random.pick(GROUPS), id: founding.id })
    return author.batch(domain, [random.chance(0.2) ? `-${key}` : key], {}, 'checkpoint', checkpoint)
  }

  call(domain, data) {
    const { random, lone } = this
    const number = lone.nextNumber()
    const event = { json: JSON.stringify(data), data }
    const member = random.pick(this.#members)
    const consume = {
      type: 'consume',
      member: number,
      domain,
      group: random.pick(GROUPS),
      terms: { filter: '', maxAttempts: 1, ackTimeoutMs: 500 },
      maxPending: 2,
    }
    const attachment = { id: IDS[0], timeMs: lone.wallMs, size: 1, stripes: Uint8Array.of(0), isSealed: false }
    const input = random.pick([
      consume,
      ...Array(3).fill({ type: 'take', member }),
      { type: 'leave', member },
      { type: 'askGroups', call: number, domain },
      { type: 'serve', server: number, domain, filter: parseFilter(''), maxPending: 1 },
      { type: 'request', call: number, domain, event, timeoutMs: 500 },
      { type: 'storePiece', call: number, domain, attachment, event, piece: 0, payload: Uint8Array.of(1) },
      { type: 'readPiece', call: number, domain, publisher: 'self', attachment, piece: 0 },
    ])
    if (input === consume) this.#members.push(number)
    lone.input(input)
  }

  #founding() {
    const { random } = this
    return {
      id: random.pick(IDS),
      filter: '',
      ackTimeoutMs: 500,
      maxAttempts: 1,
      startedAtMs: random.pick([0, this.lone.wallMs, 2 ** 52]),
      sinceMs: random.pick([undefined, 0]),
    }
  }

  #jobs(epoch) {
    const { random } = this
    return Array.from({ length: random.integer(0, 3) }, () => ({
      spot: { home: random.integer(0, 1), epoch, position: this.#number() },
      places: random.pick([[0], [0, 1], [1023]]),
      state: random.pick(['waiting', 'inHand', 'done', 'failed']),
      attempts: random.pick([0, 1, 2, 2 ** 32 - 1]),
      delayMs: this.#number(),
      member: random.integer(0, 2),
    }))
  }

  #number() {
    return this.random.chance(0.15) ? Number.MAX_SAFE_INTEGER - 1 : this.random.integer(0, 3)
  }
}
