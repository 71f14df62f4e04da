import { FLEET } from '../fleet.js'
import { Account } from './account.js'
import { Cuts } from './cuts.js'
import { Gaps } from './gaps.js'
import { Holders } from './holders.js'
import { Latest } from './latest.js'
import { dueMsOf } from './merge.js'
import { Permissions } from './permissions.js'
import { Views } from './views.js'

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
  /** Events across a cut: stored ones that a fetch or `latest` left out, or any if the cut never ends. */
  unreached = 0
  views
  /** The domains that have records of their own. */
  ignores = new Set()
  #world
  #beyond
  #cuts
  #holders
  #gaps
  #permissions
  #latest
  #lastDates = new Map()
  #lastDues = new Map()
  #lastId = 0

  /** With `beyond`, faults may outlast the window or take all holders. A gap is in order once they have. */
  constructor(world, { beyond = false } = {}) {
    this.#world = world
    this.#beyond = beyond
    this.#cuts = new Cuts(world)
    this.#holders = new Holders(world, this.#cuts)
    this.#gaps = new Gaps(world, this.#cuts, this.#holders, this.publications)
    this.#permissions = new Permissions(world, this.#cuts)
    this.#latest = new Latest(world, this.#cuts, this.publications, beyond)
    this.views = new Views(world, this, this.#cuts, beyond)
    if (beyond) world.on('exit', (process) => this.#gaps.onExit(process))
    world.on('mended', (cause) => cause === world.network && this.#locateUnanswered())
    const on = (name, ofReadings, ofFleet) =>
      world.on(
        name,
        (subject, detail) =>
          this.ignores.has(subject.domain) ||
          (subject.domain === FLEET ? ofFleet : ofReadings)?.call(this, subject, detail),
      )
    on('publish', this.#onPublish, (call) => this.views.onPublish(call, this.dateFor(call.process)))
    on('published', this.#onPublished, (call) => this.views.onPublished(call))
    on('subscribe', this.#onSubscribe)
    on('subscribed', this.#onSubscribed, (view) => this.views.onSubscribed(view))
    on('filterSet', (subscription, asked) => (asked.firstId = this.#lastId + 1))
    world.on('filterFailed', ({ process, name }, failure) =>
      this.#onFailure({ process, failure }, `setFilter of ${name}`),
    )
    on('ended', this.#onEnded, (view) => view.failure && this.#onFailure(view, `view ${view.name}`))
    on('event', this.#onEvent)
    on('gap', this.#onGap, (view, reason) => beyond || this.#judgeGap(view, reason))
    world.on('violation', (process, reason) => this.breach('failed', `${process.peer.name} saw a violation: ${reason}`))
  }

  /** Two full peers have neither a link nor a common neighbour. */
  get isSplit() {
    return this.#cuts.isSplit
  }

  get cuts() {
    return this.#cuts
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

  /** What live subscriptions still lack, and no gap has covered. */
  debts() {
    return this.#liveSubscriptions().flatMap((subscription) =>
      this.lackedBy(subscription).map((publication) => ({ subscription, publication })),
    )
  }

  /** Why a debt may stay unpaid, if it may, as the name of the count that it goes to. */
  excuseFor({ subscription, publication }) {
    if (this.#beyond && this.#holders.forgot(publication.batch, subscription)) return 'forgotten'
    const account = this.accounts.get(subscription)
    if (account.foundNoHolderOf(publication)) return 'forgotten'
    // A layout can leave a partition that never heals, and the gap for a partition comes when it does.
    const isApart = this.#cuts.wasSplit || !subscription.process.online
    const mayLast = this.#beyond && isApart && this.#world.network.layout !== undefined
    if (mayLast && this.#holders.isOnAnIsland(subscription.process.peer, publication.batch)) return 'unreached'
    return account.wasCutOffFrom(publication) ? 'unreached' : undefined
  }

  /** Notes all that is still owed as missing. */
  close() {
    this.#collect(this.debts())
  }

  #collect(debts) {
    for (const debt of debts) {
      const excuse = this.excuseFor(debt)
      if (excuse !== undefined) this[excuse]++
      else this.breach('missing', `${debt.subscription.name} never got ${describe(debt.publication)}`)
    }
  }

  #liveSubscriptions() {
    return [...this.accounts.keys()].filter(({ live }) => live)
  }

  #onPublish(call) {
    const { process, domain, events } = call
    const publishedAtMs = this.#world.nowMs
    const schema = process.schemas.get(domain)
    const batch = {
      firstId: events[0].data.id,
      process,
      domain,
      schema,
      publishedAtMs,
      places: [],
      sightings: new Map(),
    }
    const timeMs = this.dateFor(process)
    const dueMs = dueMsOf(timeMs, this.#lastDues.get(process))
    this.#lastDues.set(process, dueMs)
    for (const { data, json, payload, ttlMs } of events) {
      this.publications.set(data.id, {
        id: data.id,
        data,
        json,
        payloadBytes: payload?.length,
        ttlMs,
        removes: json.startsWith('-'),
        process,
        batch,
        timeMs,
        dueMs,
        publishedAtMs,
        acknowledged: false,
        acknowledgedAtMs: Infinity,
      })
    }
  }

  /** A publisher's dates stand still while its clock makes up for a step back of less than the window. Batches of all domains count. */
  dateFor(process) {
    const lastMs = this.#lastDates.get(process) ?? 0
    const { recoveryWindowMs } = process.settings
    const timeMs = lastMs - process.wallMs > recoveryWindowMs ? process.wallMs : Math.max(lastMs, process.wallMs)
    this.#lastDates.set(process, timeMs)
    return timeMs
  }

  #onPublished(call) {
    const { nowMs } = this.#world
    const publications = call.events.map(({ data }) => this.publications.get(data.id))
    const [{ batch }] = publications
    const verdict = this.#permissions.verdictOn(batch)
    if (call.failure !== undefined) {
      batch.failedAtMs = nowMs
      const isRightlyRefused = verdict !== 'take' && call.failure.message.includes('is not among the publishers')
      if (!isRightlyRefused) this.#onFailure(call, `a publish by ${call.process.peer.name}`)
      return
    }
    if (verdict === 'refuse') this.breach('unexpected', `${describe(publications[0])} was taken from a stranger`)
    const wasNowhere = batch.places.length === 0
    const places = this.#holders.locate(batch)
    batch.wasShown = true
    for (const publication of publications) {
      Object.assign(publication, { acknowledged: true, acknowledgedAtMs: nowMs })
      // A gap says nothing of what reached a log only after it.
      if (wasNowhere && places.length > 0)
        for (const { covered } of this.accounts.values()) covered.delete(publication.id)
    }
    const shortfall = this.#holders.shortfallOf(batch, places, publications[0].json)
    // Past the window, peers that stay silent no longer count toward the size of the network.
    if (shortfall !== undefined && !this.#beyond) this.breach('underheld', `${describe(publications[0])} ${shortfall}`)
  }

  /** As a partition heals, while it can still be seen which side took them. */
  #locateUnanswered() {
    const waiting = [...this.publications.values()].filter(({ acknowledged }) => !acknowledged)
    for (const batch of new Set(waiting.map(({ batch }) => batch))) this.#holders.locate(batch)
  }

  #onFailure({ failure, process }, what) {
    if (process.stopping || (failure.kind === 'unanswered' && this.#beyond)) return
    if (this.#beyond && failure.message.includes('cannot store history')) return
    if (['unanswered', 'refused'].includes(failure.kind) && this.#cuts.wasChain) return
    this.breach('failed', `${what} failed: ${failure.message}`)
  }

  #onSubscribe(subscription) {
    const parts = { cuts: this.#cuts, holders: this.#holders, publications: this.publications, latest: this.#latest }
    this.accounts.set(subscription, new Account(subscription, parts))
  }

  #onSubscribed(subscription) {
    if (!subscription.options.fetch) this.accounts.get(subscription).onAnswered(this.#lastId + 1, this.#world.nowMs)
  }

  #onEnded(subscription) {
    if (subscription.failure !== undefined) return this.#onFailure(subscription, `subscription ${subscription.name}`)
    this.accounts.get(subscription).onAnswered(this.#lastId + 1, this.#world.nowMs)
    this.#collect(this.lackedBy(subscription).map((publication) => ({ subscription, publication })))
    if (subscription.options.replay?.type !== 'latest') return
    const dissent = this.#latest.dissentIn(this.accounts.get(subscription))
    if (dissent !== undefined)
      this.breach('unexpected', `${subscription.name} got ${describe(dissent)}, unlike another`)
  }

  #onEvent(subscription, event) {
    const { nowMs } = this.#world
    const account = this.accounts.get(subscription)
    const publication = this.publications.get(event.data.id)
    this.deliveries++
    if (publication === undefined) return this.breach('unexpected', `${subscription.name} got ${event.json}`)
    const { batch } = publication
    if (!batch.wasShown) this.#holders.locate(batch)
    batch.wasShown = true
    const report = (kind, text) => this.breach(kind, `${subscription.name} got ${describe(publication)}${text}`)
    if (account.had.has(publication.id)) return report('repeated', ' again')
    account.had.add(publication.id)
    const objection = account.objectionTo(publication, event, nowMs)
    if (objection !== undefined) report('unexpected', `, which ${objection}`)
    if (this.#permissions.verdictOn(batch) === 'refuse') report('unexpected', ', from a stranger')
    const overtaker = account.overtakerOf(publication)
    if (overtaker === undefined) return
    // A full log may drop a batch before it is acknowledged. It is then sent again, and comes after the gap.
    const wasResent = publication.acknowledgedAtMs >= overtaker.publishedAtMs
    if (wasResent && this.#gaps.mayHaveFilledLogs) return
    report('disordered', ` after e${overtaker.id}`)
  }

  #onGap(subscription, reason) {
    this.gaps++
    const account = this.accounts.get(subscription)
    for (const { id } of this.#gaps.coveredFor(account)) account.covered.add(id)
    this.#judgeGap(subscription, reason)
  }

  #judgeGap(subscription, reason) {
    const hasGrounds = this.#beyond
      ? this.#gaps.hasGrounds(subscription)
      : this.#cuts.wasChain || this.#gaps.isShortOfHolders(subscription)
    if (!hasGrounds) this.breach('gaps', `${subscription.name} got a gap: ${reason}`)
  }
}

function describe({ id, json, process, publishedAtMs }) {
  return `e${id} ${json} (${process.peer.name}, ${(publishedAtMs / 1000).toFixed(3)} s)`
}
