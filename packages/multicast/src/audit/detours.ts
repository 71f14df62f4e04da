import { createCache } from '@siftcast/schema'
import type { Cell } from '../model/cell.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'

/** The full peers that a light one keeps links to, so that it does not depend on its gateway alone. */
const LIGHT_LINKS = 3
/** After this, the shortest way is tried again. */
const DETOUR_MS = 600_000
const MAX_DETOURS = 4096
/** A peer of the first release is no way round, and is not dialled again until it may have been upgraded. */
const FIRST_RELEASE_MS = 600_000
const MAX_FIRST_RELEASE = 4096

/** Other ways to a peer or a root. They differ in the first hop, and from there on are routed as usual. */
export class Detours {
  private readonly byCell = createCache<{ hop: Link; untilMs: number } | undefined>(MAX_DETOURS)
  private readonly skippedUntilMs = createCache<number>(MAX_FIRST_RELEASE)

  constructor(
    private readonly context: Context,
    private readonly overlay: Overlay,
  ) {}

  /** The first hop toward a cell's root, unless it is the usual one. */
  to(cell: Cell): Link | undefined {
    const { hop, untilMs = 0 } = this.byCell.get(cell.id) ?? {}
    return this.context.nowMs < untilMs && this.overlay.routeTo(cell) !== 'root' ? usable(hop) : undefined
  }

  /** The peer that a question to the cell's root goes to first. */
  firstPeerTo(cell: Cell): string | undefined {
    const hop = this.to(cell) ?? this.overlay.routeTo(cell)
    return typeof hop === 'object' ? hop.peer : undefined
  }

  change(cell: Cell, hop = this.draw(this.firstPeerTo(cell))): void {
    this.byCell.set(cell.id, hop && { hop, untilMs: this.context.nowMs + DETOUR_MS })
  }

  /** Any first hop but `avoided`. */
  draw(avoided: string | undefined): Link | undefined {
    const links = this.overlay.view.neighbours().filter((link) => !link.isFirstRelease && link.peer !== avoided)
    return links[parseInt(this.context.draw().slice(0, 6), 16) % links.length]
  }

  tick(): void {
    const { role, ready, view, book, dialler } = this.overlay
    if (role !== 'light' || !ready) return
    const { nowMs } = this.context
    for (const link of view.links())
      if (link.isFirstRelease) this.skippedUntilMs.set(link.peer, nowMs + FIRST_RELEASE_MS)
    const links = view.links().filter((link) => !link.isFirstRelease)
    for (const link of links.slice(0, LIGHT_LINKS)) link.keep()
    if (links.length >= LIGHT_LINKS || dialler.busy) return
    const due = [...book.heard.values(), ...book.lost.values()].filter(
      ({ peer, nextDialMs }) => Math.max(nextDialMs, this.skippedUntilMs.get(peer) ?? -Infinity) <= nowMs,
    )
    due.sort((a, b) => a.backoffMs - b.backoffMs || a.affinity - b.affinity)
    for (const known of due.slice(0, LIGHT_LINKS - links.length)) {
      book.dialled(known, false)
      dialler.reach({ peer: known.peer, addresses: known.addresses }, false)
    }
  }
}

export function usable(hop: Link | undefined): Link | undefined {
  return hop?.open === true && hop.full ? hop : undefined
}
