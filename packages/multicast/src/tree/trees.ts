import type { Filter } from '@siftcast/schema'
import { homeCells, isAllHomes, shardOf, type Cell } from '../model/cell.js'
import { PATIENCE_MS } from '../routing/dialler.js'
import { compareDistance } from '../routing/distance.js'
import { eventsIn, type Link } from '../routing/link.js'
import type { Overlay, Route } from '../routing/overlay.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Contact, Head, TreeMessage } from '../wire/messages.js'
import { Admission } from './admission.js'
import type { Branch } from './branch.js'
import { Child } from './child.js'
import { Seats } from './seats.js'
import { Shedding } from './shedding.js'
import { Uplink } from './source.js'
import { Tap, type Forest } from './tap.js'
import { Tree } from './tree.js'
import { Wants } from './wants.js'

const REFUSED_RETRY_MS = 500
/** The first release refuses a join without a reason. After this many in a row, it can only be at a limit. */
const MAX_SILENT_REFUSALS = 8
const WARNING_SPACING_MS = 60_000

/** A tree, with its links to other peers. */
export interface Place {
  readonly tree: Tree
  readonly children: Map<Link, Child>
  /** The parent that this peer was handed to. It holds in that `role`, while the next hop is one of `insteadOf`, if that is given. */
  detour: { peer: string; role: Overlay['role']; insteadOf: Route[] | undefined } | undefined
  /** It has asked for a seat, and takes no other parent for now. */
  awaitsSeat: boolean
  refusals: number
}

/** All the trees that this peer is in. It keeps each attached toward its key, and prunes those with no branch. */
export class Trees implements Forest {
  readonly seats: Seats
  readonly admission: Admission
  private readonly shedding: Shedding
  private readonly places = new Map<string, Place>()
  private warnedMs = -Infinity

  constructor(
    private readonly context: Context,
    private readonly overlay: Overlay,
    private readonly requests: Requests,
    private readonly headsAsRoot: (cell: Cell) => Head[],
  ) {
    this.admission = new Admission(context)
    this.shedding = new Shedding(context, overlay.view)
    this.seats = new Seats(context, overlay.view)
  }

  all(): Iterable<Place> {
    return this.places.values()
  }

  get(cell: Cell): Tree | undefined {
    return this.places.get(cell.id)?.tree
  }

  isCutOff(cell: Cell): boolean {
    const tree = this.get(cell)
    return tree !== undefined && !tree.isRoot && !tree.isAttached
  }

  /** The parent and the children. */
  linksOf(cell: Cell): Link[] {
    const place = this.places.get(cell.id)
    if (place === undefined) return []
    return [...place.children.keys(), ...(place.tree.parent === undefined ? [] : [place.tree.parent])]
  }

  /** One step of a local branch's wants. The first makes it a member. */
  update(cell: Cell, branch: Branch, step: number, added: Filter[], removed: Filter[]): void {
    this.placeOf(cell, true).tree.update(branch, step, added, removed)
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
        place.refusals = 0
        return place.tree.onJoined(message.step, message.heads)
      case 'span':
        this.context.counters.copiesReceived += eventsIn(message.span)
        return place.tree.onSpanFromParent(message.log, message.span, message.progress)
      case 'progress':
        return place.tree.onProgressFromParent(message.spans)
      case 'redirect':
        if (message.sibling === undefined) return this.onRefused(place, link, message.limit)
        return this.handTo(place, message.sibling, [this.overlay.routeTo(place.tree.cell), link])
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
      if (place.tree.size > 0 && !this.staysPut(place)) this.attach(place)
    }
  }

  tick(): void {
    for (const { tree } of this.places.values()) tree.tick()
    this.admission.tick()
    this.shedding.tick(this.all())
  }

  /** A peer that a full child has come to is on the way to the key already, and needs no seat. */
  private placeOf(cell: Cell, wantsSeat: boolean): Place {
    let place = this.places.get(cell.id)
    if (place === undefined) {
      const tree = new Tree(this.context, cell)
      place = { tree, children: new Map(), detour: undefined, awaitsSeat: false, refusals: 0 }
      this.places.set(cell.id, place)
      if (wantsSeat && cell.tapped) this.askForSeat(place)
      this.attach(place)
    }
    return place
  }

  /** A seat takes a link of its own, so a peer with many links does without. */
  private askForSeat(place: Place): void {
    const { context, overlay } = this
    const { tree } = place
    if (overlay.role !== 'full' || overlay.links.size >= context.settings.maxLinks / 2) return
    if (this.routeOf(place) === 'root' || !this.seats.isNeededIn(tree.cell)) return
    place.awaitsSeat = true
    const stopWaiting = (): void => {
      if (!place.awaitsSeat) return
      place.awaitsSeat = false
      if (tree.size > 0) this.attach(place)
    }
    context.after('awaitSeat', PATIENCE_MS, stopWaiting)
    this.requests.ask(tree.cell, { type: 'locate' }, (answer) => {
      if (answer.type === 'located' && place.awaitsSeat && tree.size > 0) this.handTo(place, answer.root)
      if (place.detour === undefined) stopWaiting()
    })
  }

  /** A split domain has hundreds of trees. If each took every better hop, one move would bring on the next without end. */
  private staysPut({ tree: { cell, parent }, detour }: Place): boolean {
    if (shardOf(cell) === 0 || parent === undefined || this.overlay.role !== 'full') return false
    if ((detour !== undefined && detour.peer !== parent.peer) || this.overlay.view.linkTo(parent.peer) !== parent)
      return false
    return compareDistance(this.context.keyOf(cell), parent.position, this.context.position) < 0
  }

  private routeOf(place: Place): Route {
    const { overlay } = this
    const { cell } = place.tree
    if (isAllHomes(cell) && overlay.role === 'full') return 'root'
    const nextHop = overlay.routeTo(cell)
    const { detour } = place
    if (detour?.role !== overlay.role || detour.insteadOf?.includes(nextHop) === false) place.detour = undefined
    const route = (place.detour && overlay.view.linkTo(place.detour.peer)) ?? nextHop
    if (typeof route !== 'object') return route
    // Short of a peer that has no tapped trees, this one taps the home trees itself.
    if (cell.tapped && route.isFirstRelease) return 'root'
    return route.canKeep(cell) ? route : 'none'
  }

  private attach(place: Place): void {
    const { context } = this
    const { tree } = place
    const route = this.routeOf(place)
    const current = tree.isRoot ? 'root' : (tree.parent ?? 'none')
    const isDialling = place.detour !== undefined && this.overlay.view.linkTo(place.detour.peer) === undefined
    if (place.awaitsSeat && (place.detour === undefined || isDialling)) return
    place.awaitsSeat = false
    // While the sibling is being dialled, the parent that handed us on keeps serving.
    if (route === current || (isDialling && tree.parent?.open && tree.parent.full)) return
    if (current !== 'none') context.counters.repairs++
    if (route === 'none') tree.detach()
    else if (route !== 'root') tree.attach(new Uplink(context, new Wants(context, tree.flushSoon), tree.cell, route))
    else if (tree.cell.tapped) tree.attach(new Tap(context, this, this.requests, tree))
    else tree.becomeRoot(this.headsAsRoot(tree.cell))
  }

  private onJoin(link: Link, { cell, step, fresh, added, removed }: Extract<TreeMessage, { type: 'join' }>): void {
    let place = this.places.get(cell.id)
    let child = place?.children.get(link)
    if (fresh) {
      child?.leave()
      place?.children.delete(link)
      const limit = this.admission.limitFor(link, cell, place ? undefined : this.places.size)
      if (limit !== undefined || !this.mayParent(link, cell)) {
        if (place !== undefined) this.prune(place)
        return link.send({ type: 'redirect', cell, sibling: undefined, limit })
      }
      place = this.placeOf(cell, !link.full)
      place.children.set(link, (child = new Child(this.admission, place.tree, link)))
      const isRootOf = (home: Cell): boolean => this.overlay.route(this.context.keyOf(home)) === 'root'
      const isHomeRoot = cell.tapped && homeCells(cell.domain, shardOf(cell)).some(isRootOf)
      this.admission.boundFanOut(place.tree, place.children, isHomeRoot)
    }
    child?.update(step, added, removed)
  }

  /** A parent is strictly closer to the key than a full child, so no race can form a loop. */
  private mayParent(link: Link, cell: Cell): boolean {
    if (this.overlay.role !== 'full') return false
    return !link.full || compareDistance(this.context.keyOf(cell), this.context.position, link.position) < 0
  }

  private onRefused(place: Place, parent: Link, given: string | undefined): void {
    const { context } = this
    const { tree } = place
    // A parent that passes on a refusal from above still serves what it can.
    if (given === undefined || !tree.isAttached) {
      place.detour = undefined
      tree.detach()
      context.after('joinAgain', REFUSED_RETRY_MS, () => {
        if (tree.size > 0) this.attach(place)
      })
    }
    if (given === undefined && ++place.refusals < MAX_SILENT_REFUSALS) return
    const limit =
      given ?? `${parent.peer} takes no more subscriptions (maxChildrenPerPeer or maxTrees); use fewer domains`
    tree.refuse(limit)
    if (context.nowMs - this.warnedMs < WARNING_SPACING_MS) return
    this.warnedMs = context.nowMs
    context.warn('limit', `cannot follow ${tree.cell.domain} for now: ${limit}`)
  }

  private handTo(place: Place, parent: Contact, insteadOf?: Route[]): void {
    const { cryptography, position } = this.context
    const { key, cell } = place.tree
    const { role } = this.overlay
    // A light peer has no children, so any parent is safe for it.
    if (role !== 'light' && compareDistance(key, cryptography.positionOf(parent.peer), position) >= 0) return
    // In an index tree a parent stays for as long as its link does, since the next hop would only add forwarders.
    place.detour = { peer: parent.peer, role, insteadOf: cell.tapped ? undefined : insteadOf }
    this.overlay.dialler.reach(parent)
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
    this.places.delete(tree.cell.id)
    this.seats.clear(tree.cell)
    tree.detach()
  }
}
