import { createMatcher, type Matcher } from '@siftcast/schema'
import type { Batch } from '../batch/batch.js'
import type { BatchEvent } from '../batch/event.js'
import type { Want } from '../wire/messages.js'
import { boundedTest, concerns, type Branch } from './branch.js'

interface Group<T> {
  local: Matcher<T>
  remote: Matcher<T>
  /** Those that want everything, for whom no event need be parsed. */
  greedy: Set<T>
}

/** Sorts the events of a batch by who wants them. */
export class Sieve<T extends { branch: Branch }> {
  /** By the index that the wants lack. */
  private readonly groups = new Map<string, Group<T>>()

  get groupCount(): number {
    return this.groups.size
  }

  hasGroup(lacking: string): boolean {
    return this.groups.has(lacking)
  }

  add({ filter, lacking }: Want, taker: T): void {
    let group = this.groups.get(lacking)
    if (group === undefined)
      this.groups.set(lacking, (group = { local: createMatcher(), remote: createMatcher(), greedy: new Set() }))
    if (filter.text === '') group.greedy.add(taker)
    else group[taker.branch.remote ? 'remote' : 'local'].add(filter, taker)
  }

  remove({ filter, lacking }: Want, taker: T): void {
    const group = this.groups.get(lacking)
    if (group === undefined) return
    if (filter.text === '') group.greedy.delete(taker)
    else group[taker.branch.remote ? 'remote' : 'local'].remove(filter, taker)
    if (group.greedy.size + group.local.size + group.remote.size === 0) this.groups.delete(lacking)
  }

  sift(batch: Batch): Map<T, Batch> {
    const shares = new Map<T, Batch>()
    const filtered: Group<T>[] = []
    for (const [lacking, group] of this.groups) {
      if (!concerns(lacking, batch)) continue
      for (const taker of group.greedy) shares.set(taker, batch)
      if (group.local.size + group.remote.size > 0) filtered.push(group)
    }
    if (filtered.length === 0) return shares

    const picks = new Map<T, BatchEvent[]>()
    for (const event of batch.events) {
      const { data } = event
      if (data === undefined) continue
      const pick = (taker: T): void => {
        const picked = picks.get(taker)
        if (picked === undefined) picks.set(taker, [event])
        else if (picked[picked.length - 1] !== event) picked.push(event)
      }
      const test = boundedTest(event)
      for (const { local, remote } of filtered) {
        local.match(data, pick)
        remote.match(data, pick, test)
      }
    }
    for (const [taker, events] of picks) if (!shares.has(taker)) shares.set(taker, batch.subset(events))
    return shares
  }
}
