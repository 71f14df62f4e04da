import { Merge } from './merge.js'
import { Order } from './order.js'

/** A new subscription may also get what was appended just before it. */
const HEAD_START_MS = 5000

/** What one subscription or fetch is owed, and what it has had. */
export class Account {
  /** Ids of the events taken. */
  had = new Set()
  /** Ids that an earlier run of a durable subscription took after its saved position, or that a crash may repeat. */
  mayRepeat = new Set()
  /** Ids that a gap has spoken for. */
  covered = new Set()
  /** Events from this id on were published after the subscription was answered. */
  firstOwedId = Infinity
  #cuts
  #holders
  #publications
  #order
  /** For a fetch that is not of the latest values. */
  #merge
  #latest
  #beganAtWallMs
  #sinceMs
  #isFetch
  #isLatest
  /** For a fetch or `latest`: what was acknowledged when it began, each with its holders then. */
  #stored = new Map()
  #keyKeepers
  /** Those of a durable subscription's earlier runs. */
  #earlierFilters = []
  /** When it had read what was stored. */
  #readAtMs = Infinity
  #expired

  constructor(subscription, { cuts, holders, publications, latest }) {
    const { process, options } = subscription
    this.subscription = subscription
    this.beganAtMs = process.world.nowMs
    this.#cuts = cuts
    this.#holders = holders
    this.#latest = latest
    this.#publications = publications
    this.#order = new Order(cuts, holders, process.peer)
    this.#beganAtWallMs = process.wallMs
    this.#sinceMs = options.replay?.sinceMs
    this.#isFetch = options.fetch === true
    this.#isLatest = options.replay?.type === 'latest'
    if (this.#isFetch && !this.#isLatest) this.#merge = new Merge(options, publications)
    if (options.bookmark !== undefined) this.#resumeFrom(options.bookmark)
    if (!this.#isFetch && !this.#isLatest) return
    if (this.#isLatest) this.#keyKeepers = holders.keyKeepers()
    const { holdersOf } = holders.census()
    for (const each of publications.values()) if (each.acknowledged) this.#stored.set(each, holdersOf(each.batch))
  }

  get #filters() {
    return [...this.#earlierFilters, ...this.subscription.filters]
  }

  /** What a durable subscription's next run must know, along with the position. */
  bookmark() {
    const { firstOwedId, beganAtMs } = this
    const [had, covered] = [new Set([...this.had, ...this.mayRepeat]), new Set(this.covered)]
    const filters = () => this.#filters
    return { position: this.subscription.position(), had, covered, firstOwedId, beganAtMs, filters, clean: false }
  }

  /** A subscription has been answered, or a fetch has ended. */
  onAnswered(nextId, nowMs) {
    this.firstOwedId = Math.min(this.firstOwedId, nextId)
    this.#readAtMs = nowMs
  }

  lacks(publication) {
    const { id, data, acknowledged } = publication
    if (!acknowledged || this.had.has(id) || this.covered.has(id) || this.mayRepeat.has(id)) return false
    const untilMs = this.#isFetch ? this.#readAtMs : this.subscription.process.world.nowMs
    if (publication.removes || this.#latest.mayHaveExpired(publication, untilMs)) return false
    return this.#isOwed(publication) && this.#filtersFor(id).every((filter) => filter.matches(data))
  }

  /** A read of what is stored is owed only what it can reach, and what the cell's root could. */
  wasCutOffFrom(publication) {
    const intact = this.#stored.get(publication)
    // If every copy is damaged, only the peers that had one can tell of it.
    const damaged = publication.batch.places.flatMap(({ peer }) => (peer.disk?.wasDamaged ? peer : []))
    const holders = intact?.length === 0 ? damaged : intact
    const { peer } = this.subscription.process
    const isParted = (others) => this.#cuts.part(holders, others, this.beganAtMs, this.#readAtMs)
    if (holders === undefined) return false
    const keyKeepers = this.#isLatest ? [...this.#keyKeepers, ...this.#holders.keyKeepers()] : []
    const ofItsKey = keyKeepers.filter(({ kinds }) => kinds.includes(publication.data.kind)).map(({ peer }) => peer)
    return isParted([peer, ...this.#holders.keepersOf(publication.batch), ...ofItsKey])
  }

  /** Nor is it owed what no peer had while it read. */
  foundNoHolderOf(publication) {
    return this.#stored.has(publication) && publication.batch.allHoldersDownAtMs <= this.#readAtMs
  }

  /** Whether to have had it shows that the subscription has read its segment that far. */
  hasReadUpTo(publication) {
    return !this.#order.mayHaveRunAhead(publication)
  }

  /** Returns a publication that wrongly came before this one, if any did. */
  overtakerOf(publication) {
    if (this.#merge !== undefined) return this.#merge.take(publication)
    const overtakers = this.#order.overtakersOf(publication)
    if (this.covered.has(publication.id)) return undefined
    if (overtakers.length > 0 && (this.#isTwinFromDisk(publication) || this.#isTwinJudgedAnew(publication)))
      return undefined
    // A key cell may show a later value while a cut keeps the home log away.
    if (overtakers.length > 0 && this.#isLatest && this.wasCutOffFrom(publication)) return undefined
    // Latest values come by their dates, which a clock that was set back has put out of order.
    return overtakers.find(({ timeMs }) => !(this.#isLatest && timeMs < publication.timeMs))
  }

  /** Why this event should not have come, if it should not. */
  objectionTo(publication, event, nowMs) {
    if (!this.#filtersFor(publication.id).some((filter) => filter.matches(publication.data))) return 'does not match'
    if (event.json !== publication.json || event.payload?.length !== publication.payloadBytes) return 'was altered'
    if (event.publisher !== publication.process.peer.signer) return 'names another publisher'
    if (publication.removes) return 'is a removal'
    if (this.#latest.hasExpired(publication, nowMs)) return 'has expired'
    if (this.#isFetch && event.timeMs < this.#sinceMs) return 'is older than the fetch asked for'
    if (this.#isLatest && this.#isSuperseded(publication)) return 'is not the latest of its kind'
    if (this.#isFetch || this.#isLatest) return this.#merge?.objectionTo(publication)
    return this.#isTooOld(publication, event, nowMs) ? 'is older than the subscription' : undefined
  }

  /** Any of these may have judged an event: the last that was in force when it was published, and all that followed. */
  #filtersFor(id) {
    const filters = this.#filters
    const inForce = filters.findLastIndex(({ firstId }) => firstId <= id)
    return filters.slice(Math.max(0, inForce)).map(({ filter }) => filter)
  }

  /** It lies in two segments, and an earlier filter may have passed over its first copy. */
  #isTwinJudgedAnew({ id, data, batch: { sightings } }) {
    return sightings.size > 1 && !this.#filtersFor(id).every((filter) => filter.matches(data))
  }

  /** It is older than the subscription, and lies in two segments, one of which came back from a disk since. */
  #isTwinFromDisk({ publishedAtMs, batch: { sightings } }) {
    const cameBack = ({ peers }) => peers.some(({ restoredAtMs }) => restoredAtMs > this.beganAtMs)
    return publishedAtMs < this.beganAtMs && sightings.size > 1 && [...sightings.values()].some(cameBack)
  }

  #resumeFrom({ had, covered, firstOwedId, beganAtMs, filters, clean }) {
    this.#earlierFilters = filters()
    Object.assign(this, { firstOwedId, beganAtMs, covered: new Set(covered) })
    if (clean) this.had = new Set(had)
    else this.mayRepeat = had
  }

  /** How many events that a fetch has not had matched it, and expired while it read. */
  #expiredMeanwhile() {
    const [{ filter }] = this.subscription.filters
    const expires = ({ ttlMs, publishedAtMs, acknowledgedAtMs }) =>
      ttlMs !== undefined && publishedAtMs + ttlMs <= this.#readAtMs && acknowledgedAtMs + ttlMs >= this.beganAtMs
    return (this.#expired ??= [...this.#publications.values()].filter(
      (each) => expires(each) && !this.had.has(each.id) && filter.matches(each.data),
    ).length)
  }

  #isOwed(publication) {
    if (!this.#isFetch && publication.id >= this.firstOwedId) return true
    if (!this.#isFetch && !this.#isLatest) return publication.timeMs >= this.#sinceMs
    if (!this.#stored.has(publication)) return false
    if (!this.#isLatest)
      return (
        publication.timeMs >= (this.#sinceMs ?? 0) && this.#merge.surelyWants(publication, this.#expiredMeanwhile())
      )
    // One that was acknowledged takes its place for sure. Any other may have, if it came or would not be shown.
    const [{ filter }] = this.subscription.filters
    const isHidden = (other) =>
      other.removes || !filter.matches(other.data) || this.#latest.mayHaveExpired(other, this.#readAtMs)
    const replaces = (other) =>
      this.#stored.has(other) && this.#latest.supersedes(other, publication)
        ? true
        : other.id < this.firstOwedId &&
          this.#latest.maySupersede(other, publication) &&
          (this.had.has(other.id) || isHidden(other))
    return ![...this.#publications.values()].some(replaces)
  }

  #isSuperseded(publication) {
    const isTwin = (id) => id !== publication.id && this.#publications.get(id).data.kind === publication.data.kind
    if (this.#isFetch && [...this.had].some(isTwin)) return true
    // Once a subscription is live, an old event may come as to any other.
    if (!this.#isFetch && this.subscription.done) return false
    if (!this.#isFetch && !(publication.acknowledgedAtMs < this.beganAtMs - HEAD_START_MS)) return false
    return [...this.#stored].some(
      ([other, holders]) =>
        this.#latest.supersedes(other, publication) && holders.length > 0 && !this.wasCutOffFrom(other),
    )
  }

  #isTooOld(publication, event, nowMs) {
    // Only its clock tells a durable subscription how long it was away. In doubt it takes too much, and skips nothing.
    const { options, process, domain } = this.subscription
    if (options.bookmark !== undefined || publication.acknowledgedAtMs >= this.beganAtMs - HEAD_START_MS) return false
    // For the same reason, history that its publisher dates after the start is not taken for old.
    const datedLater = event.timeMs >= Math.min(this.#beganAtWallMs, this.#sinceMs ?? Infinity)
    const keepsHistory = process.schemas.get(domain)?.history !== undefined
    if (datedLater && keepsHistory) return false
    // Nor can a holder that has since come back from its disk vouch for the age of what it has, nor one that was still joining.
    const cameBack = (peer) => peer.restoredAtMs > this.beganAtMs - HEAD_START_MS
    if (keepsHistory && [...process.world.peers.values()].some(cameBack)) return false
    return !this.#cuts.touch(publication.publishedAtMs, nowMs)
  }
}
