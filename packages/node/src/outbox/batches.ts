import { WIRE_LIMITS } from '@siftcast/multicast'
import type { OutboxFile } from '../store/outbox-store.js'

/** Cuts items into stretches that each fit one batch, and in which each item `follows` the one before. */
export function cutIntoBatches<Item>(
  items: readonly Item[],
  measure: (item: Item) => { events: number; bytes: number },
  follows: (item: Item, previous: Item) => boolean,
): [Item, ...Item[]][] {
  const batches: [Item, ...Item[]][] = []
  let total = { events: 0, bytes: 0 }
  let previous: Item | undefined
  for (const item of items) {
    const { events, bytes } = measure(item)
    total = { events: total.events + events, bytes: total.bytes + bytes }
    const fits = total.events <= WIRE_LIMITS.batchEvents && total.bytes <= WIRE_LIMITS.batchBytes
    if (previous !== undefined && fits && follows(item, previous)) batches.at(-1)?.push(item)
    else {
      batches.push([item])
      total = { events, bytes }
    }
    previous = item
  }
  return batches
}

/**
 * One domain's files as batches. A batch that was under way at a crash comes first, and is just as it was: a root knows
 * a resend by its first event and its length, and then does not store it again.
 */
export function batchesOf(files: readonly OutboxFile[]): OutboxFile[][] {
  const marked = files.find(({ state }) => state !== 'waiting')
  const wasUnderWay = (file: OutboxFile): boolean => file.group === marked?.group && file.stamp <= marked.stamp
  const rest = cutIntoBatches(
    files.filter((file) => !wasUnderWay(file)),
    (file) => file,
    (file, previous) => file.group === previous.group,
  )
  return marked === undefined ? rest : [files.filter(wasUnderWay), ...rest]
}
