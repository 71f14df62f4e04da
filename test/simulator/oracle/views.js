import { FLEET, VEHICLES } from '../fleet.js'
import { Latest } from './latest.js'

/** Checks the views of the fleet against a record of its writes: the latest per key, and then the filter. */
export class Views {
  #world
  #record
  #cuts
  #beyond
  #latest
  #writes = new Map()
  /** Newest first. */
  #writesByKey = new Map(VEHICLES.map((key) => [key, []]))
  /** Per view, the id that its loop has for each key. */
  #replayed = new Map()

  constructor(world, record, cuts, beyond) {
    this.#world = world
    this.#record = record
    this.#cuts = cuts
    this.#beyond = beyond
    this.#latest = new Latest(world, cuts, this.#writes, beyond)
    world.on('change', (view, change) => this.#onChange(view, change))
    world.on('filterSet', (view, asked) => view.domain === FLEET && this.#onFilterSet(view, asked))
  }

  onPublish({ process, events }, timeMs) {
    const batch = {}
    for (const { data, json, ttlMs } of events) {
      const write = { id: data.id, data, ttlMs, removes: json.startsWith('-'), process, batch, timeMs }
      // `Latest` takes a greater id for a later write.
      this.#writes.set(data.id, {
        ...write,
        id: -data.id,
        publishedAtMs: this.#world.nowMs,
        acknowledgedAtMs: Infinity,
      })
      this.#writesByKey.get(data.kind)?.unshift(this.#writes.get(data.id))
    }
  }

  onPublished({ events, failure }) {
    if (failure === undefined)
      for (const { data } of events) this.#writes.get(data.id).acknowledgedAtMs = this.#world.nowMs
  }

  onSubscribed(view) {
    const [{ askedAtMs }] = view.filters
    if (view.options.fetch || !this.#isClear(view, askedAtMs)) return
    for (const fault of this.#faultsOf(view, askedAtMs)) this.#report(view, fault, 'as it began')
  }

  /** At rest. Where writes overlapped or were lost, only `fetched`, all the latest values, can tell which one stands. */
  check(view, fetched) {
    const replayed = this.#replayed.get(view) ?? new Map()
    const held = idsByKey(view.values())
    const wanted = idsByKey(fetched.events.filter(({ data }) => view.filter.matches(data)))
    const faults = this.#isClear(view, this.#world.nowMs) ? this.#faultsOf(view, this.#world.nowMs) : []
    for (const key of new Set([...held.keys(), ...wanted.keys(), ...replayed.keys()])) {
      const [has, wants] = [held.get(key), wanted.get(key)]
      if (replayed.get(key) !== has) faults.push({ kind: 'unexpected', text: `has ${has} of ${key}, unlike its loop` })
      const isExpiring = [has, wants].includes(undefined) && this.#mayBeExpiring(this.#writes.get(has ?? wants))
      if (has !== wants && !isExpiring)
        faults.push({ kind: has ? 'unexpected' : 'missing', text: `has ${has} of ${key}, and a fetch ${wants}` })
    }
    for (const fault of faults) this.#report(view, fault, 'at rest')
  }

  /** At rest, writes that no view of a peer wants have cost it so many `copies`. */
  checkTraffic(view, copies) {
    if (!this.#isClear(view, this.#world.nowMs)) return
    const report = (text) => this.#report(view, { kind: 'unexpected', text }, 'at rest')
    if (view.process.core.subscriptions.get(view.number).gathers) report('still follows the home logs')
    if (copies > 0) report(`is sent ${copies} writes that are out of view`)
  }

  #onChange(view, { type, event }) {
    const replayed = this.#replayed.get(view) ?? new Map()
    const { id, kind } = event.data
    const write = this.#writes.get(id)
    const report = (text) => this.#report(view, { kind: 'unexpected', text }, `in ${type} ${event.json}`)
    if ((type === 'enter') === replayed.has(kind) || (type === 'update' && replayed.get(kind) === id))
      report('has a change that does not follow')
    if (write.removes || !view.filters.some(({ filter }) => filter.matches(write.data))) report('has no such value')
    if (type === 'leave') replayed.delete(kind)
    else replayed.set(kind, id)
    this.#replayed.set(view, replayed)
  }

  /** A value that an earlier filter matched too may still be on its way down a tree. */
  #onFilterSet(view, { filter, askedAtMs }) {
    if (filter !== view.filter) return
    const stray = view.values().find(({ data }) => !filter.matches(data))
    if (stray !== undefined) this.#report(view, { kind: 'unexpected', text: `has ${stray.json}` }, 'after setFilter')
    const earlier = view.filters.filter((each) => each.filter !== filter && each.askedAtMs <= askedAtMs)
    const before = earlier.slice(
      Math.max(
        0,
        earlier.findLastIndex(({ inForceAtMs }) => inForceAtMs <= askedAtMs),
      ),
    )
    const isNew = ({ candidates }) => !candidates.some(({ data }) => before.some((each) => each.filter.matches(data)))
    const isRepeat = view.filters.filter((each) => each.filter.text === filter.text).length > 1
    if (isRepeat || !this.#isClear(view, askedAtMs)) return
    for (const fault of this.#faultsOf(view, askedAtMs))
      if (fault.kind === 'missing' && isNew(fault)) this.#report(view, fault, 'after setFilter')
  }

  #isClear(view, sinceMs) {
    return !this.#beyond && view.gaps.length === 0 && !this.#cuts.touch(sinceMs, this.#world.nowMs)
  }

  /** For each key, the view must go by a write that none which was acknowledged by `sinceMs` has superseded. */
  #faultsOf(view, sinceMs) {
    const { nowMs } = this.#world
    const latest = this.#latest
    const held = idsByKey(view.values())
    const isHidden = (write) => write.removes || !view.filter.matches(write.data) || latest.mayHaveExpired(write, nowMs)
    return VEHICLES.flatMap((key) => {
      const writes = this.#writesByKey.get(key)
      const sure = writes.filter(({ acknowledgedAtMs }) => acknowledgedAtMs <= sinceMs)
      const mayStand = (write) => !sure.some((other) => latest.supersedes(other, write))
      const shown = this.#writes.get(held.get(key))
      if (shown === undefined)
        return sure.length === 0 || writes.some((write) => isHidden(write) && mayStand(write))
          ? []
          : { kind: 'missing', text: `lacks ${key}`, candidates: writes.filter(mayStand) }
      const isRight = mayStand(shown) && view.filter.matches(shown.data) && !latest.hasExpired(shown, nowMs)
      return isRight ? [] : { kind: 'unexpected', text: `has ${JSON.stringify(shown.data)}` }
    })
  }

  #mayBeExpiring(write) {
    const { nowMs } = this.#world
    return write !== undefined && this.#latest.mayHaveExpired(write, nowMs) && !this.#latest.hasExpired(write, nowMs)
  }

  #report(view, { kind, text }, when) {
    this.#record.breach(kind, `view ${view.name} of "${view.filter.text}" ${text} ${when}`)
  }
}

function idsByKey(events) {
  return new Map(events.map(({ data }) => [data.kind, data.id]))
}
