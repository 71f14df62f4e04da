import { HOME_CELLS, type Filter } from '@siftcast/schema'
import { Rate } from '../base/rate.js'
import { homeCells, isAllHomes, shardOf, type Cell } from '../model/cell.js'
import { eventsIn } from '../routing/link.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Branch } from './branch.js'
import { Source } from './source.js'
import type { Tree } from './tree.js'
import { Wants } from './wants.js'

/** An index tree asks the home trees for a rough outline of its wants, so no home root has to hold them all. */
const OUTLINE_FILTERS = 8
const OUTLINE_BYTES = 4096

/** The trees of one peer, as a local branch sees them. */
export interface Forest {
  update: (cell: Cell, branch: Branch, step: number, added: Filter[], removed: Filter[]) => void
  leave: (cell: Cell, branch: Branch) => void
  /** This peer is in the tree, and has no source there. */
  isCutOff: (cell: Cell) => boolean
}

/** `step` is the last one in force in that home tree. */
type HomeBranch = Branch & { readonly cell: Cell; step: number }

/** The source of a tapped tree at its root: a branch in each home tree. It keeps no event, so any peer can be one. */
export class Tap extends Source {
  private readonly branches: HomeBranch[]
  /** The logs whose progress the tree has yet to hear of. */
  private readonly unreported = new Set<number>()
  /** Only an index tree that could split counts them. */
  private readonly events: Rate | undefined

  constructor(
    context: Context,
    private readonly forest: Forest,
    private readonly requests: Requests,
    readonly tree: Tree,
  ) {
    const maxFilters = Math.min(OUTLINE_FILTERS, context.settings.maxLinkFilters)
    const bounds = isAllHomes(tree.cell) ? [] : [maxFilters, OUTLINE_BYTES]
    super(context, new Wants(context, tree.flushSoon, ...bounds))
    if (!isAllHomes(tree.cell) && shardOf(tree.cell) === 0) this.events = new Rate(context.settings.heartbeatMs)
    this.branches = homeCells(tree.cell.domain, shardOf(tree.cell)).map((cell) => this.branchIn(cell))
  }

  /** An index tree splits as the home cells do, so a hot root asks those to. */
  override tick(): void {
    const { events, context } = this
    events?.tick(context.nowMs)
    if (events === undefined || !context.load.isHotFrom(events.perSecond * (1 + this.tree.size))) return
    for (const { cell } of this.branches)
      this.requests.ask(cell, { type: 'relieve', share: context.load.share }, () => undefined)
  }

  leave(): void {
    this.unreported.clear()
    for (const branch of this.branches) this.forest.leave(branch.cell, branch)
  }

  private branchIn(cell: Cell): HomeBranch {
    const { tree } = this
    const home = cell.number % HOME_CELLS
    const branch: HomeBranch = {
      cell,
      step: 0,
      remote: true,
      congested: false,
      onJoined: (step, [heads]) => {
        branch.step = step
        tree.setHeads(this.branches.map((_, log) => (log === home ? heads : undefined)))
        // A step is in force once it is so in every home tree.
        const inForce = Math.min(...this.branches.map((each) => each.step))
        if (inForce > this.acknowledgedStep) tree.onJoined(inForce, [])
      },
      onSpan: (_log, span, progress) => {
        this.events?.add(eventsIn(span))
        tree.spread(home, span, false)
        if (progress) this.onProgress(home)
      },
      onRefused: (limit) => tree.refuse(limit),
    }
    return branch
  }

  /** An index tree waits a little, to report all home logs in one message. A second call for one log ends the wait. */
  private onProgress(home: number): void {
    const { context, unreported } = this
    if (isAllHomes(this.tree.cell) || unreported.has(home)) context.defer('reportProgress', this.report)
    else if (unreported.size === 0) context.after('gatherProgress', context.settings.progressMs / 2, this.report)
    unreported.add(home)
  }

  protected send(added: Filter[], removed: Filter[]): void {
    for (const branch of this.branches) this.forest.update(branch.cell, branch, this.lastStep, added, removed)
  }

  private readonly report = (): void => {
    if (this.unreported.size === 0) return
    this.unreported.clear()
    this.tree.reportProgress()
  }
}
