import { Account } from './account.js'
import { Cuts } from './cuts.js'
import { Holders } from './holders.js'

export const BREACHES = ['missing', 'repeated', 'unexpected', 'gaps', 'disordered', 'underheld', 'failed', 'stuck']

/**
 * An independent record of what was published and delivered, which notes each breach of a promise as it happens.
 * Events carry a rising `id` from `nextId`, and filters come from `where`.
 */
export class Record {
  /** `{ kind, text }`, with a kind from `BREACHES`. */
  breaches = []
  publications = new Map()
  accounts = new Map()
  deliveries = 0
  gaps = 0
  /** Events lost in silence together with every peer that knew of them. */
  forgotten = 0
  #world
  #beyond
  #cuts
  #holders
  #lastId = 0

  /** With `beyond`, faults may outlast the window or take all holders, so gaps and unanswered calls are in order. */
  constructor(world, { beyond = false } = {}) {
    this.#world = world
    this.#beyond = beyond
    this.#cuts = new Cuts(world)
    this.#holders = new Holders(world, this.#cuts)
    world.on('publish', (call) => this.#onPublish(call))
    world.on('published', (call) => this.#onPublished(call))
    world.on('subscribe', (subscription) => this.#onSubscribe(subscription))
    world.on('subscribed', (subscription) => this.#onSubscribed(subscription))
    world.on('ended', (subscription) => this.#onAnswer(subscription, `subscription ${subscription.name}`))
    world.on('event', (subscription, event) => this.#onEvent(subscription, event))
    world.on('gap', (subscription, reason) => this.#onGap(subscription, reason))
    world.on('violation', (process, reason) => this.breach('failed', `${process.peer.name} saw a violation: ${reason}`))
  }

  nextId() {
    return ++this.#lastId
  }

  breach(kind, text) {
    this.#world.note(`BREACH ${kind}: ${text}`)
    this.breaches.push({ kind, text: `at ${(this.#world.nowMs / 1000).toFixed(3)} s, ${text}` })
  }

  /** Acknowledged events that a subscription is owed and has not had. */
  lackedBy(subscription) {
    const account = this.accounts.get(subscription)
    return [...this.publications.values()].filter((publication) => account.lacks(publication))
  }

  /** What live subscriptions still lack, though they were told of no gap. */
  debts() {
    return this.#liveSubscriptions().flatMap((subscription) =>
      this.lackedBy(subscription).map((publication) => ({ subscription, publication })),
    )
  }

  /** Whether every peer that knew of the event is lost. */
  excuses({ subscription, publication }) {
    return this.#beyond && this.#holders.forgot(publication, subscription)
  }

  /** Notes all that is still owed as missing. */
  close() {
    for (const debt of this.debts()) {
      if (this.excuses(debt)) this.forgotten++
      else this.breach('missing', `${debt.subscription.name} never got ${describe(debt.publication)}`)
    }
  }

  #liveSubscriptions() {
    return [...this.accounts.keys()].filter(({ live }) => live)
  }

  #onPublish({ process, domain, events }) {
    const schema = process.schemas.get(domain)
    for (const { data, json, payload } of events) {
      this.publications.set(data.id, {
        id: data.id,
        data,
        json,
        payloadBytes: payload?.length,
        process,
        schema,
        timeMs: process.wallMs,
        publishedAtMs: this.#world.nowMs,
        acknowledged: false,
        acknowledgedAtMs: Infinity,
      })
    }
  }

  #onPublished(call) {
    this.#onAnswer(call, `a publish by ${call.process.peer.name}`)
    if (call.failure !== undefined) return
    for (const { data } of call.events) {
      const publication = this.publications.get(data.id)
      publication.acknowledged = true
      publication.acknowledgedAtMs = this.#world.nowMs
      const shortfall = this.#holders.shortfallOf(publication)
      // Past the window, peers that stay silent no longer count toward the size of the network.
      if (!this.#beyond && shortfall !== undefined) this.breach('underheld', `${describe(publication)} ${shortfall}`)
    }
  }

  #onAnswer({ failure, process }, what) {
    if (failure === undefined || process.stopping || (this.#beyond && failure.kind === 'unanswered')) return
    this.breach('failed', `${what} failed: ${failure.message}`)
  }

  #onSubscribe(subscription) {
    const account = new Account(subscription, this.#cuts)
    if (subscription.options.bookmark !== undefined) account.resumeFrom(subscription.options.bookmark)
    this.accounts.set(subscription, account)
  }

  #onSubscribed(subscription) {
    const account = this.accounts.get(subscription)
    account.firstOwedId = Math.min(account.firstOwedId, this.#lastId + 1)
  }

  #onEvent(subscription, event) {
    const { nowMs } = this.#world
    const account = this.accounts.get(subscription)
    const publication = this.publications.get(event.data.id)
    this.deliveries++
    if (publication === undefined) return this.breach('unexpected', `${subscription.name} got ${event.json}`)
    const report = (kind, text) => this.breach(kind, `${subscription.name} got ${describe(publication)}${text}`)
    if (account.had.has(publication.id)) return report('repeated', ' again')
    account.had.add(publication.id)
    const objection = account.objectionTo(publication, event, nowMs)
    if (objection !== undefined) report('unexpected', `, which ${objection}`)
    const overtaker = account.order.overtakerOf(publication, nowMs)
    if (overtaker !== undefined && !this.#beyond) report('disordered', ` after e${overtaker.id}`)
  }

  #onGap(subscription, reason) {
    this.gaps++
    this.accounts.get(subscription).lastExcusedId = this.#lastId
    if (!this.#beyond) this.breach('gaps', `${subscription.name} got a gap: ${reason}`)
  }
}

function describe({ id, json, process, publishedAtMs }) {
  return `e${id} ${json} (${process.peer.name}, ${(publishedAtMs / 1000).toFixed(3)} s)`
}
