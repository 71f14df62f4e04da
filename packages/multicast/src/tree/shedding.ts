import { createCache } from '@siftcast/schema'
import { compareDistance } from '../routing/distance.js'
import type { Link } from '../routing/link.js'
import type { View } from '../routing/view.js'
import type { Context } from '../runtime/context.js'
import type { Child } from './child.js'
import type { Tree } from './tree.js'

/** Shares of a capacity. A peer sheds above `high`, down to `low`, and fills no other beyond that. So nothing comes back. */
const SHARE = { high: 0.75, low: 0.6 }
/** Of another peer's room, the part that one round may use, since others may be handing it children too. */
const CLAIM = 0.5
/** A peer that is in the tree already brings no new forwarders, so its room counts this many times. */
const MEMBER_WEIGHT = 4
/** The parent takes a child even with no room, if that saves this many times what it costs. It shortens the tree. */
const BYPASS_GAIN = 4
/** A round is longer than the meter's window, so that the next one sees what this one did. */
const ROUND_HEARTBEATS = 5
const MAX_TRIES_PER_ROUND = 128
/** A child that is still here, or back, could not use that parent, and is not sent there again for so long. */
const RETRY_MS = 300_000
const MAX_REMEMBERED_MOVES = 2048

interface Family {
  readonly tree: Tree
  readonly children: ReadonlyMap<Link, Child>
}

/** What flows through this peer in one tree, in copies a second, as the moves so far will leave it. */
interface Flow {
  readonly tree: Tree
  /** To all branches, local ones too. */
  total: number
  /** To each child, and to each peer that was given one. */
  readonly rates: Map<Link, number>
}

interface Move {
  readonly taker: Link
  /** The copies a second that it adds there, and saves here. */
  readonly cost: number
  readonly saving: number
}

/** It has said that it has no room. */
export function isBusy({ load, capacity }: Link): boolean {
  return load > SHARE.low * capacity
}

/** Hands the busiest children of a peer that is near its capacity to neighbours that have room. */
export class Shedding {
  /** Since when the trees' copies have been counted. Undefined while the load is low. */
  private sinceMs: number | undefined
  private readonly movedMs = createCache<number>(MAX_REMEMBERED_MOVES)
  /** The copies a second that each peer was given in this round, which no heartbeat shows yet. */
  private readonly given = new Map<Link, number>()

  constructor(
    private readonly context: Context,
    private readonly view: View,
  ) {}

  tick(families: Iterable<Family>): void {
    const { load, nowMs, settings } = this.context
    if (load.share <= SHARE.low) return void (this.sinceMs = undefined)
    const elapsedMs = nowMs - (this.sinceMs ?? -Infinity)
    if (elapsedMs < ROUND_HEARTBEATS * settings.heartbeatMs) return
    if (this.sinceMs === undefined || load.share <= SHARE.high) for (const { tree } of families) tree.takeCopies()
    else this.shed(Array.from(families, (family) => flowOf(family, elapsedMs / 1000)))
    this.sinceMs = nowMs
  }

  private shed(flows: Flow[]): void {
    const { load, nowMs } = this.context
    const busiest = flows
      .flatMap((flow) => Array.from(flow.rates, ([child, rate]) => ({ flow, child, rate })))
      .filter(({ child, rate }) => rate > 0 && (child.full || !child.isFirstRelease))
      .map((each) => ({ ...each, hasStayed: this.wasMoved(each.flow, each.child) }))
      // One that can dial no other peer must not keep the rest from their turn.
      .sort((a, b) => Number(a.hasStayed) - Number(b.hasStayed) || b.rate - a.rate)
    let excess = load.copiesPerSecond - SHARE.low * load.capacity
    for (const { flow, child, rate } of busiest.slice(0, MAX_TRIES_PER_ROUND)) {
      if (excess <= 0) break
      // It has just been chosen to take others.
      if (this.given.has(child)) continue
      const move = this.bestMove(flow, child, rate)
      if (move === undefined) continue
      const { taker, cost, saving } = move
      excess -= saving
      flow.total -= saving
      flow.rates.delete(child)
      if (child.full) flow.rates.set(taker, Math.max(rate, flow.rates.get(taker) ?? 0))
      this.given.set(taker, cost + (this.given.get(taker) ?? 0))
      for (const name of [nameOf(flow, child), nameOf(flow, child, taker)]) this.movedMs.set(name, nowMs)
      child.send({ type: 'redirect', cell: flow.tree.cell, sibling: taker.contact })
    }
    this.given.clear()
  }

  private bestMove(flow: Flow, child: Link, rate: number): Move | undefined {
    const { load, settings } = this.context
    // Among few peers, an equal could only add a hop.
    const mustExceed = this.view.size < settings.minPeersForIndices ? load.capacity : 0
    let best: Move | undefined
    let bestScore = 0
    for (const taker of this.view.links()) {
      const move = taker.capacity > mustExceed ? this.moveTo(taker, flow, child, rate) : undefined
      const score = move === undefined ? 0 : this.scoreOf(move, flow)
      if (score <= bestScore || this.wasMoved(flow, child, taker)) continue
      best = move
      bestScore = score
    }
    return best
  }

  private wasMoved(flow: Flow, child: Link, taker?: Link): boolean {
    return this.context.nowMs - (this.movedMs.get(nameOf(flow, child, taker)) ?? -Infinity) < RETRY_MS
  }

  /** Undefined if the child may not go there, or if that would only make its way longer. */
  private moveTo(taker: Link, { tree, total, rates }: Flow, child: Link, rate: number): Move | undefined {
    const { position, load } = this.context
    if (!child.full) return taker.peer === child.peer ? undefined : { taker, cost: 2 * rate, saving: rate }
    if (compareDistance(tree.key, taker.position, child.position) >= 0) return undefined
    // The parent sends twice only what both this peer and the child still want.
    if (taker === tree.parent) return { taker, cost: Math.min(rate, total - rate), saving: rate }
    const shared = Math.min(rate, rates.get(taker) ?? 0)
    const cost = 2 * rate - shared
    if (compareDistance(tree.key, taker.position, position) < 0) return { taker, cost, saving: rate }
    // What it does not get already may well come through this peer. That pays only if it can take more children later.
    return 2 * shared >= rate || taker.capacity > load.capacity ? { taker, cost, saving: shared } : undefined
  }

  /** Above 0 if the taker has room. */
  private scoreOf({ taker, cost, saving }: Move, { tree, rates }: Flow): number {
    const given = cost + (this.given.get(taker) ?? 0)
    if (taker === tree.parent && BYPASS_GAIN * given <= saving) return Infinity
    const room = CLAIM * (SHARE.low * taker.capacity - taker.load) - given
    return taker === tree.parent || rates.has(taker) ? MEMBER_WEIGHT * room : room
  }
}

function flowOf({ tree, children }: Family, seconds: number): Flow {
  const copies = tree.takeCopies()
  const total = [...copies.values()].reduce((sum, count) => sum + count, 0) / seconds
  const rates = new Map(Array.from(children, ([link, child]) => [link, (copies.get(child) ?? 0) / seconds]))
  return { tree, total, rates }
}

function nameOf({ tree }: Flow, child: Link, taker?: Link): string {
  return `${tree.cell.id} ${child.peer} ${taker?.peer ?? ''}`
}
