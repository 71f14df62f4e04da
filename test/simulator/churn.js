import { randomFilter, randomReading, schemaOf } from './domain.js'
import { Random } from './world/random.js'

/** The share by which the network grows at once. */
const WAVE = 0.25
/** The addresses that a newcomer is given, of peers that are there as it starts. */
const BOOTSTRAPS = 3
/** Twice the recovery window. By then an event has come or has a gap, so a peer that stays this long is owed it. */
const OWED_AFTER_MS = 120_000
const JOIN_WITHIN_MS = 60_000
const POLL = { everyMs: 100 }

/**
 * A network of a steady size whose peers lose power at random, each to be replaced by a stranger. Every peer subscribes
 * as soon as it can, and any may publish. `trial` must be one with `beyond`, since all holders of an event may go at once.
 */
export class Churn {
  departures = 0
  /** Peers with no subscription in force, though they had had `JOIN_WITHIN_MS` for it. */
  stranded = 0
  /** Of the events that subscriptions were owed, by the record. Those of a peer that went count up to `OWED_AFTER_MS` before. */
  stayed = { delivered: 0, gap: 0, forgotten: 0, missing: 0 }
  went = { delivered: 0, gap: 0, forgotten: 0, missing: 0 }
  #trial
  #random
  /** Apart, so that the same peers leave at the same times whatever the protocol does. */
  #stays
  #medianStayMs
  #subscriptions = new Map()

  constructor(trial, { peers, replicas }) {
    this.#trial = trial
    this.#random = new Random(`churn ${trial.seed}`)
    this.#stays = new Random(`stays ${trial.seed}`)
    trial.open([trial.join()], schemaOf({ replicas, indices: ['kind', 'level'] }))
    while (trial.peers.size < peers) {
      const size = Math.min(peers - trial.peers.size, Math.ceil(WAVE * trial.peers.size))
      const wave = Array.from({ length: size }, () => trial.add({ bootstrap: this.#someOf(BOOTSTRAPS) }))
      trial.until(() => wave.every((peer) => peer.active), { what: 'new peers are ready', ...POLL })
    }
    trial.on('ready', ({ peer }) => trial.clock.after(0, () => peer.open(trial.domain)))
    trial.on('opened', ({ process: { peer }, failure }) => {
      if (failure === undefined) this.#subscriptions.set(peer, peer.subscribe(trial.domain, randomFilter(this.#random)))
    })
    for (const peer of trial.livePeers) peer.open(trial.domain)
    const isSubscribed = (peer) => this.#subscriptions.get(peer)?.done
    trial.until(() => trial.livePeers.every(isSubscribed), { what: 'all have subscribed', ...POLL })
  }

  /** From now on, stays are distributed exponentially. */
  begin(medianStayMs) {
    this.#medianStayMs = medianStayMs
    for (const peer of this.#trial.livePeers) this.#limitStay(peer)
  }

  /** Runs for `durationMs`, while peers that are drawn at random publish an event each. */
  publish({ durationMs, everyMs }) {
    const trial = this.#trial
    for (let ranMs = 0; ranMs < durationMs; ranMs += everyMs) {
      trial.send(this.#random.pick([...this.#subscriptions.keys()]), [randomReading(this.#random)])
      trial.run(everyMs)
    }
  }

  /** Lets peers go on leaving until nothing is owed or the time for it is up, and counts what those that stayed got. */
  finish() {
    const trial = this.#trial
    const isIdle = ({ process }) => ![...process.calls.values()].some((call) => call.events !== undefined)
    const isPaid = () => trial.livePeers.every(isIdle) && trial.record.debts().length === 0
    trial.reaches(isPaid, { withinMs: OWED_AFTER_MS, everyMs: 5000 })
    for (const peer of trial.livePeers) this.#count(peer, Infinity, this.stayed)
  }

  #limitStay(peer) {
    const stayMs = -this.#medianStayMs * Math.log2(1 - this.#stays.fraction())
    this.#trial.clock.after(stayMs, () => this.#replace(peer))
  }

  #replace(peer) {
    const trial = this.#trial
    this.#count(peer, trial.nowMs - OWED_AFTER_MS, this.went)
    this.#subscriptions.delete(peer)
    peer.crash({ silent: true })
    this.departures++
    this.#limitStay(trial.add({ bootstrap: this.#someOf(BOOTSTRAPS) }))
  }

  #someOf(count) {
    const peers = this.#trial.livePeers.filter((peer) => peer.active)
    return this.#random.sample(peers, Math.min(count, peers.length))
  }

  #count(peer, untilMs, tally) {
    const { record, nowMs } = this.#trial
    const subscription = this.#subscriptions.get(peer)
    const isInForce = subscription?.done && subscription.live
    if (!isInForce && nowMs - peer.process.startedAtMs > JOIN_WITHIN_MS) this.stranded++
    if (subscription === undefined) return
    const account = record.accounts.get(subscription)
    for (const publication of record.publications.values()) {
      const { id, data, acknowledgedAtMs } = publication
      if (acknowledgedAtMs >= untilMs || id < account.firstOwedId || !subscription.filter.matches(data)) continue
      if (account.had.has(id)) tally.delivered++
      else if (account.covered.has(id)) tally.gap++
      else tally[record.excuseFor({ subscription, publication }) ?? 'missing']++
    }
  }
}
