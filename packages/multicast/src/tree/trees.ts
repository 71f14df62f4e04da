import type { Context } from '../core/context.js'
import type { Cell } from '../domain/cell.js'
import { compareDistance } from '../routing/distance.js'
import { eventsIn, type Link } from '../routing/link.js'
import type { Overlay, Route } from '../routing/overlay.js'
import type { Contact, Head, TreeMessage, Want } from '../wire/messages.js'
import type { Branch } from './branch.js'
import { Child } from './child.js'
import { Tree } from './tree.js'

const REFUSED_RETRY_MS = 500

/** A tree, with its links to other peers. */
export interface Place {
  readonly tree: Tree
  readonly children: Map<Link, Child>
  /** The sibling that a crowded parent handed this peer to. It holds while the next hop is one of `insteadOf`. */
  detour: { peer: string; insteadOf: Route[] } | undefined
}

/** All the trees that this peer is in. It keeps each attached toward its key, and prunes those with no branch. */
export class Trees {
  private readonly places = new Map<string, Place>()

  constructor(
    private readonly context: Context,
    private readonly overlay: Overlay,
    private readonly headsAsRoot: (cell: Cell) => Head[],
  ) {}

  all(): Iterable<Place> {
    return this.places.values()
  }

  get(cell: Cell): Tree | undefined {
    return this.places.get(cell.id)?.tree
  }

  /** The parent and the children. */
  linksOf(cell: Cell): Link[] {
    const place = this.places.get(cell.id)
    if (place === undefined) return []
    return [...place.children.keys(), ...(place.tree.parent === undefined ? [] : [place.tree.parent])]
  }

  /** Adds a local branch, or replaces its wants. */
  join(cell: Cell, branch: Branch, wants: Want[]): void {
    const { tree } = this.placeOf(cell)
    tree.update(branch, this.context.nextId(), wants, tree.wantsOf(branch))
  }

  leave(cell: Cell, branch: Branch): void {
    const place = this.places.get(cell.id)
    if (place === undefined) return
    place.tree.remove(branch)
    this.prune(place)
  }

  onMessage(link: Link, message: TreeMessage): void {
    if (message.type === 'join') return this.onJoin(link, message)
    const place = this.places.get(message.cell.id)
    if (place === undefined) return
    if (message.type === 'leave') return this.dropChild(place, link)
    if (place.tree.parent !== link) return
    switch (message.type) {
      case 'joined':
        return place.tree.onJoined(message.step, message.heads)
      case 'span':
        this.context.counters.copiesReceived += eventsIn(message.span)
        return place.tree.onSpanFromParent(message.span, message.progress)
      case 'redirect':
        return this.onRedirect(place, link, message.sibling)
    }
  }

  onLinkEnded(link: Link): void {
    for (const place of this.places.values()) {
      if (place.detour?.peer === link.peer) place.detour = undefined
      this.dropChild(place, link)
    }
  }

  onRelieved(link: Link): void {
    for (const { tree, children } of this.places.values()) {
      const child = children.get(link)
      if (child !== undefined) tree.resume(child)
    }
  }

  reroute(): void {
    for (const place of this.places.values()) {
      if (this.overlay.role !== 'full') for (const link of place.children.keys()) this.dropChild(place, link)
      if (place.tree.size > 0) this.attach(place)
    }
  }

  tick(): void {
    for (const { tree } of this.places.values()) tree.parent?.keep()
  }

  private placeOf(cell: Cell): Place {
    let place = this.places.get(cell.id)
    if (place === undefined) {
      place = { tree: new Tree(this.context, cell), children: new Map(), detour: undefined }
      this.places.set(cell.id, place)
      this.attach(place)
    }
    return place
  }

  private attach(place: Place): void {
    const { tree } = place
    const nextHop = this.overlay.route(tree.key)
    if (place.detour?.insteadOf.includes(nextHop) === false) place.detour = undefined
    const sibling = place.detour && this.overlay.view.linkTo(place.detour.peer)
    const route = sibling ?? nextHop
    const current = tree.isRoot ? 'root' : (tree.parent ?? 'none')
    // While the sibling is being dialled, the parent that handed us on keeps serving.
    if (route === current || (place.detour && !sibling && tree.parent?.open && tree.parent.full)) return
    if (current !== 'none') this.context.counters.repairs++
    if (route === 'root') tree.becomeRoot(this.headsAsRoot(tree.cell))
    else if (route === 'none') tree.detach()
    else tree.attach(route)
  }

  private onJoin(link: Link, { cell, step, fresh, added, removed }: Extract<TreeMessage, { type: 'join' }>): void {
    let place = this.places.get(cell.id)
    let child = place?.children.get(link)
    if (fresh) {
      child?.leave()
      place?.children.delete(link)
      if (!this.accepts(link, cell)) {
        if (place !== undefined) this.prune(place)
        return link.send({ type: 'redirect', cell, sibling: undefined })
      }
      place = this.placeOf(cell)
      place.children.set(link, (child = new Child(this.context, place.tree, link)))
      this.boundFanOut(place)
    }
    child?.update(step, added, removed)
  }

  /** A parent is strictly closer to the key than a full child, so no race can form a loop. */
  private accepts(link: Link, cell: Cell): boolean {
    const { settings, position, quotas } = this.context
    if (this.overlay.role !== 'full' || !quotas.children.allows(link.peer, 1)) return false
    if (!this.places.has(cell.id) && this.places.size >= settings.maxTrees) return false
    return !link.full || compareDistance(this.context.keyOf(cell), position, link.position) < 0
  }

  /**
   * Hands the child farthest from the key to the closer siblings in turn. Those are seldom handed on themselves, where
   * a far one soon would be, with all that it had adopted, and the tree would grow long chains.
   */
  private boundFanOut({ tree, children }: Place): void {
    if (children.size <= this.context.settings.maxFullChildren) return
    const full = [...children.values()].filter((child) => child.link.full && !child.redirected)
    if (full.length <= this.context.settings.maxFullChildren) return
    const [farthest, ...siblings] = full.sort((a, b) => compareDistance(tree.key, b.link.position, a.link.position))
    if (farthest === undefined) return
    const [sibling] = siblings.slice(siblings.length >>> 1).sort((a, b) => a.adopted - b.adopted)
    if (sibling !== undefined) sibling.adopted++
    farthest.redirected = true
    farthest.link.send({ type: 'redirect', cell: tree.cell, sibling: sibling?.link.contact })
  }

  private onRedirect(place: Place, parent: Link, sibling: Contact | undefined): void {
    const { tree } = place
    if (sibling === undefined) {
      place.detour = undefined
      tree.detach()
      return this.context.after(REFUSED_RETRY_MS, () => {
        if (tree.size > 0) this.attach(place)
      })
    }
    const { cryptography, position } = this.context
    if (compareDistance(tree.key, cryptography.positionOf(sibling.peer), position) >= 0) return
    place.detour = { peer: sibling.peer, insteadOf: [this.overlay.route(tree.key), parent] }
    this.overlay.dialler.reach(sibling)
    this.attach(place)
  }

  private dropChild(place: Place, link: Link): void {
    const child = place.children.get(link)
    if (child === undefined) return
    place.children.delete(link)
    child.leave()
    this.prune(place)
  }

  private prune({ tree }: Place): void {
    if (tree.size > 0) return
    tree.detach()
    this.places.delete(tree.cell.id)
  }
}
