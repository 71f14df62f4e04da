import type { Context } from '../runtime/context.js'
import type { Link } from './link.js'
import type { Links } from './links.js'
import type { ViewSwap } from './view-swap.js'
import type { View } from './view.js'

/**
 * Each newcomer dials into the far buckets of older peers, which would so become hubs. A crowded peer asks some to
 * close their links. It closes none itself, since only the other end knows if that would leave it with an empty bucket.
 */
export class Crowding {
  /** The links that their peers have asked this one to close. */
  private asked: Link[] | undefined

  constructor(
    private readonly context: Context,
    private readonly links: Links,
    private readonly view: View,
    private readonly swap: ViewSwap,
  ) {}

  review(): void {
    if (this.asked !== undefined) this.context.defer('thinLinks', this.closeReplaced)
    if (this.view.size > this.context.settings.maxFullLinks) this.context.defer('thinLinks', this.thin)
  }

  /** The link's peer is crowded. The link goes once it is idle, and its bucket is full without it. */
  onAsked(link: Link): void {
    const { view } = this
    if (view.linkTo(link.peer) !== link || !view.isFar(link.bucket) || link.isSpare) return
    link.spare()
    this.asked = [...(this.asked ?? []), link]
    this.swap.refill(link.bucket)
    this.review()
  }

  /** Gives up the last of these links that is idle. */
  dismissLast(links: Link[]): void {
    const link = links.findLast((each) => !each.isKept)
    if (link !== undefined) dismiss(link)
  }

  private readonly closeReplaced = (): void => {
    const { view } = this
    const waiting = this.asked?.filter((link) => link.open && link.isSpare) ?? []
    this.asked = waiting.length > 0 ? waiting : undefined
    for (const link of waiting) {
      const others = view.linksIn(link.bucket).filter((other) => other.isDirect && !other.isSpare)
      const isReplaced = others.length >= view.widthOf(link.bucket)
      if (isReplaced && !link.isKept) this.links.part(link, 'unneeded')
    }
  }

  /** From the fullest far bucket. Each keeps as many links as it would dial, and as many again for the peers that dial it. */
  private readonly thin = (): void => {
    const { view } = this
    const stays = (link: Link): boolean => !link.isSpare || link.isKept
    const buckets = Array.from({ length: view.farBuckets }, (_, bucket) => {
      const staying = view.linksIn(bucket).filter((link) => !link.isSpare)
      // The longest go first. Of equals the oldest do, since a new one may have been dialled for a join that is still to come.
      const idle = staying
        .filter((link) => !link.isFirstRelease && !link.isKept)
        .sort((a, b) => (a.roundTripMs ?? 0) - (b.roundTripMs ?? 0) || b.id - a.id)
      return { surplus: staying.length - 2 * view.widthOf(bucket), idle }
    })
    for (let excess = view.links().filter(stays).length - this.context.settings.maxFullLinks; excess > 0; excess--) {
      const [fullest] = buckets.filter(({ idle }) => idle.length > 0).sort((a, b) => b.surplus - a.surplus)
      const link = fullest !== undefined && fullest.surplus-- > 0 ? fullest.idle.pop() : undefined
      if (link === undefined) return
      dismiss(link)
    }
  }
}

function dismiss(link: Link): void {
  link.spare()
  link.send({ type: 'crowded' })
}
