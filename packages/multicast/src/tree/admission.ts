import { Quota } from '../base/quota.js'
import type { Cell } from '../model/cell.js'
import { compareDistance } from '../routing/distance.js'
import type { Link } from '../routing/link.js'
import { regionsBetween } from '../routing/proximity.js'
import type { Context } from '../runtime/context.js'
import { treesFor, type Child, type ChildQuotas } from './child.js'
import { isBusy } from './shedding.js'
import type { Tree } from './tree.js'

/** In an index tree, those that send the most take only these shares of the children that a peer may have. */
const SHARES = { root: 1 / 2, homeRoot: 1 / 4 }

/** Time for a child to dial the sibling that it was handed to. */
const HANDING_MS = 3000

/** How many children this peer takes: in all, from one peer, and in one tree. */
export class Admission implements ChildQuotas {
  readonly children: Quota
  readonly filterWeight: Quota
  /** The children that were lately handed on, each with what to do if it stays. */
  private readonly handed = new Map<Child, { atMs: number; handAgain: () => void }>()

  constructor(private readonly context: Pick<Context, 'peer' | 'settings' | 'load' | 'nowMs'>) {
    const { settings } = context
    this.children = new Quota(settings.maxChildren, settings.maxChildrenPerPeer)
    this.filterWeight = new Quota(settings.maxFilterWeight, settings.maxFilterWeightPerPeer)
  }

  /** The bound that leaves no room for another child, if one does. `trees` is how many this peer is in, if the child adds one. */
  limitFor(link: Link, cell: Cell, trees: number | undefined): string | undefined {
    const { settings, peer } = this.context
    const more = treesFor(cell)
    const atLimit = (name: 'maxTrees' | 'maxChildren' | 'maxChildrenPerPeer', what: string): string =>
      `${peer} is at its limit of ${settings[name]} ${what} (${name}); use fewer domains, or more peers`
    if (trees !== undefined && trees + more > settings.maxTrees) return atLimit('maxTrees', 'trees')
    if (this.children.allows(link.peer, more)) return undefined
    return this.children.shareOf(link.peer) + more > settings.maxChildrenPerPeer
      ? atLimit('maxChildrenPerPeer', 'places in trees for one peer')
      : atLimit('maxChildren', 'places in trees')
  }

  /**
   * Hands the child farthest from the key to the closer siblings in turn. Those are seldom handed on themselves, where
   * a far one soon would be, with all that it had adopted, and the tree would grow long chains.
   */
  boundFanOut(tree: Tree, children: ReadonlyMap<Link, Child>, isHomeRoot: boolean, failed?: Child): void {
    const share = !tree.cell.tapped ? 1 : isHomeRoot ? SHARES.homeRoot : tree.isRoot ? SHARES.root : 1
    const bound = Math.max(2, share * this.context.settings.maxFullChildren)
    if (children.size <= bound) return
    const full = [...children.values()].filter((child) => child.link.full && !child.redirected)
    if (full.length <= bound) return
    const [farthest, ...siblings] = full.sort((a, b) => compareDistance(tree.key, b.link.position, a.link.position))
    if (farthest === undefined) return
    // One that states no capacity counts as an equal.
    const burdenOf = ({ adopted, link }: Child): number => (adopted + 1) / (link.capacity || this.context.load.capacity)
    const detourOf = ({ link }: Child): number => regionsBetween(link, farthest.link)
    const [sibling] = siblings
      .filter((child) => child !== failed)
      .slice((siblings.length - Number(failed !== undefined)) >>> 1)
      .sort(
        (a, b) =>
          Number(isBusy(a.link)) - Number(isBusy(b.link)) || detourOf(a) - detourOf(b) || burdenOf(a) - burdenOf(b),
      )
    if (sibling !== undefined) sibling.adopted++
    farthest.redirected = true
    farthest.link.send({ type: 'redirect', cell: tree.cell, sibling: sibling?.link.contact })
    const handAgain = (): void => {
      farthest.redirected = false
      if (children.get(farthest.link) === farthest) this.boundFanOut(tree, children, isHomeRoot, sibling)
    }
    this.handed.set(farthest, { atMs: this.context.nowMs, handAgain })
  }

  /** A child that is still here could not reach its sibling, or was turned away there. */
  tick(): void {
    for (const [child, { atMs, handAgain }] of [...this.handed]) {
      if (this.context.nowMs - atMs < HANDING_MS) continue
      this.handed.delete(child)
      handAgain()
    }
  }
}
