import type { Digest } from '../base/cryptography.js'
import { isLaterCell, type Cell } from '../model/cell.js'
import type { Context } from '../runtime/context.js'
import { bucketOf, compareDistance } from './distance.js'
import { preferDirect, type Link } from './link.js'
import { nearestToward } from './proximity.js'
import type { Search } from './search.js'
import type { View } from './view.js'

/** Where a key's messages go: over a link, to this peer as the root, or for now nowhere. */
export type Route = Link | 'root' | 'none'

interface RouterParts {
  readonly view: View
  readonly search: Search
  readonly role: 'light' | 'full' | 'leaving'
}

/** Chooses the way to a key. */
export class Router {
  /** The one full peer that this one routes through, unless it is full itself. */
  gateway: Link | undefined

  constructor(
    private readonly context: Context,
    private readonly parts: RouterParts,
    private readonly routesChanged: () => void,
  ) {}

  route(key: Digest): Route {
    const { role, view, search } = this.parts
    if (role !== 'full') return this.gateway ?? 'none'
    const closest = view.closestTo(key)
    if (closest === undefined) return search.knowsCloser(key) ? 'none' : 'root'
    return this.hasChoice(key, closest) ? nearestToward(key, closest, view.routesIn(closest.bucket)) : closest
  }

  /** Among full peers, the way to a domain's servers leads around the first release. */
  routeTo(cell: Cell): Route {
    const { context } = this
    const { role, view } = this.parts
    const key = context.keyOf(cell)
    const route = this.route(key)
    if (!isLaterCell(cell) || role !== 'full' || typeof route !== 'object' || !route.isFirstRelease) return route
    const closest = view.byDistance(key).find((link) => !link.isFirstRelease)
    return closest !== undefined && compareDistance(key, closest.position, context.position) < 0 ? closest : 'root'
  }

  /** Only in the key's own bucket is every peer closer to it. Beyond the far ones, the closest is likely to be the root. */
  private hasChoice(key: Digest, { bucket }: Link): boolean {
    return this.parts.view.isFar(bucket) && bucket === bucketOf(this.context.position, key)
  }

  /** Or the role has. */
  viewChanged(): void {
    const { role, view } = this.parts
    const hasGateway = this.gateway !== undefined && view.linkTo(this.gateway.peer) === this.gateway
    if (role === 'full') this.gateway = undefined
    else if (!hasGateway) this.gateway = preferDirect(view.neighbours())
    this.reroute()
  }

  readonly reroute = (): void => this.context.defer('reroute', this.routesChanged)
}
