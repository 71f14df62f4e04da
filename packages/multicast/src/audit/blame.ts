import type { Check, Parent } from '../format/generated/siftcast.js'
import { nameOfBatch, type Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { Trees } from '../tree/trees.js'
import type { AuditParts } from './parts.js'

const MAX_HOPS = 12

/** A `batch` of `cell` that `witness` holds, and that did not come down `tree`. `check` asks for its entry. */
interface Complaint {
  readonly cell: Cell
  readonly tree: Cell
  readonly witness: string
  readonly batch: Batch
  readonly check: Check
}

/** The peer from which this one gets the log of `home`, as a member of `tree`. */
export function parentIn(trees: Trees, tree: Cell, home: Cell): Parent | undefined {
  const own = trees.get(tree)?.parent
  const parent = own ?? trees.get(home)?.parent
  return parent && { peer: parent.peer, isInHomeTree: own === undefined }
}

/** A root that denies the batch is the suspect. Otherwise any peer on its way may be, since spans are not signed. */
export function blame(parts: AuditParts, { cell, tree, witness, batch, check }: Complaint): void {
  const { trees, suspicions, panelOf } = parts
  const panel = panelOf(cell)
  const finding = `events of ${cell.domain} were withheld from this peer, and were fetched from their holder ${witness}`
  const way: string[] = []
  const climb = (parent: Parent | undefined, from: Cell): void => {
    if (parent === undefined || way.length === MAX_HOPS) {
      const peers = [...new Set(way)].filter((peer) => peer !== parts.context.peer)
      const suspect = peers.length > 1 ? `one of ${peers.join(', ')}, which were to pass them down` : peers[0]
      return suspicions.name(finding, suspect ?? 'a peer on the way to the root')
    }
    way.push(parent.peer)
    const next = parent.isInHomeTree ? cell : from
    panel.ask(parent.peer, { tree: next }, (statement) => climb(statement?.parent, next))
  }
  const { root } = panel
  const first = parentIn(trees, tree, cell)
  if (root === undefined || root === witness) return climb(first, tree)
  panel.ask(root, { check }, (statement) => {
    const entries = statement?.stretches.flatMap((stretch) => stretch.entries)
    if (entries?.every((entry) => nameOfBatch(entry.batch) !== nameOfBatch(batch)) !== true) climb(first, tree)
    else suspicions.name(finding, `the root ${root}, which denies having them`)
  })
}
