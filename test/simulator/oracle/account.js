import { Order } from './order.js'

/** A new subscription may also get what was appended just before it. */
const HEAD_START_MS = 5000

/** What one subscription is owed, and what it has had. */
export class Account {
  /** Ids of the events taken. */
  had = new Set()
  /** Ids that an earlier run of a durable subscription took after its saved position, or that a crash may repeat. */
  mayRepeat = new Set()
  /** Events from this id on were published after the subscription was answered. */
  firstOwedId = Infinity
  /** A gap speaks only for the events up to this id, which were published before it. */
  lastExcusedId = 0
  #beganAtWallMs

  constructor(subscription, cuts) {
    this.subscription = subscription
    this.cuts = cuts
    this.#beganAtWallMs = subscription.process.wallMs
    this.order = new Order(cuts)
    this.beganAtMs = subscription.process.world.nowMs
    this.sinceMs = subscription.options.replay?.sinceMs
  }

  /** What a durable subscription's next run must know, along with the position. */
  bookmark() {
    const { firstOwedId, beganAtMs, lastExcusedId } = this
    const had = new Set([...this.had, ...this.mayRepeat])
    return { position: this.subscription.position(), had, firstOwedId, beganAtMs, lastExcusedId, clean: false }
  }

  resumeFrom({ had, firstOwedId, beganAtMs, lastExcusedId, clean }) {
    Object.assign(this, { firstOwedId, beganAtMs, lastExcusedId })
    if (clean) this.had = new Set(had)
    else this.mayRepeat = had
  }

  lacks(publication) {
    const { id, data, acknowledged } = publication
    if (!acknowledged || id <= this.lastExcusedId || this.had.has(id) || this.mayRepeat.has(id)) return false
    return (id >= this.firstOwedId || this.#replays(publication)) && this.subscription.filter.matches(data)
  }

  /** Why this event should not have come, if it should not. */
  objectionTo(publication, event, nowMs) {
    if (!this.subscription.filter.matches(publication.data)) return 'does not match'
    if (event.json !== publication.json || event.payload?.length !== publication.payloadBytes) return 'was altered'
    if (event.publisher !== publication.process.peer.name) return 'names another publisher'
    // Only its clock tells a durable subscription how long it was away. In doubt it takes too much, and skips nothing.
    const { options, process, domain } = this.subscription
    if (options.bookmark !== undefined) return undefined
    // For the same reason, history that its publisher dates after the start is not taken for old.
    const datedLater = event.timeMs >= Math.min(this.#beganAtWallMs, this.sinceMs ?? Infinity)
    const keepsHistory = process.schemas.get(domain)?.history !== undefined
    if (datedLater && keepsHistory) return undefined
    // Nor can a holder that has since come back from its disk vouch for the age of what it has.
    const cameBack = (peer) => peer.restoredAtMs > this.beganAtMs
    if (keepsHistory && [...process.world.peers.values()].some(cameBack)) return undefined
    const stale = publication.acknowledgedAtMs < this.beganAtMs - HEAD_START_MS
    if (stale && !this.cuts.touch(publication.publishedAtMs, nowMs)) return 'is older than the subscription'
    return undefined
  }

  #replays(publication) {
    return this.sinceMs !== undefined && publication.timeMs >= this.sinceMs
  }
}
