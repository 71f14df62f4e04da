import { filterOfAny, type Filter, type JsonObject } from '@siftcast/schema'
import type { Cell } from '../model/cell.js'
import type { Branch } from '../tree/branch.js'
import type { Entry, Head, PerLog, Span } from '../wire/messages.js'
import type { FeedParts } from './feed.js'
import { FollowedKeys } from './followed-keys.js'
import { LatestSource, type SourceOwner } from './latest-source.js'

/** The view, as its followers see it. */
export interface FollowerOwner {
  readonly filter: Filter
  /** A read is under way, which may yet bring values older than those that have left. */
  readonly isReading: boolean
  isShown: (key: string) => boolean
  onForgotten: (key: string) => void
  /** The tree may have passed over later writes to the entry's keys from position `from` on. */
  onEntry: (follower: KeyFollower, entry: Entry, from: number) => void
  /** The log has changed in a way that only a new read can make sense of. */
  onUpset: () => void
  onJoined: () => void
  onRefused: (limit: string) => void
}

/** Writes that the tree may have passed over, from a position of the open segment on. */
interface Doubt {
  from: number
  /** With none, it is about all that the view wants. */
  keys: string[] | undefined
}

/**
 * A view's place in the tree of one key cell. It asks for what the filter matches, and for every write to a key in view.
 * A wider want takes a while to come into force, so it then pulls the latest values of the stretch that passed meanwhile.
 */
export class KeyFollower implements Branch {
  readonly congested = false
  readonly subscriptions = 1
  /** Undefined until it has joined. The open one moves on with the spans. */
  heads: Head[] | undefined
  /** Where it stood when the view's last read began. */
  readFrom = 0
  readonly keys: FollowedKeys
  private wants = new Map<string, Filter>()
  /** It waits for the next step to be sent, and then in `stepped` for that to be in force. */
  private doubt: Doubt | undefined
  private stepped: { doubt: Doubt; step: number } | undefined
  private check: (SourceOwner & { isOver: boolean }) | undefined
  private lastStep = 0
  private stepInForce = 0
  private isClosed = false

  constructor(
    private readonly parts: FeedParts,
    private readonly owner: FollowerOwner,
    readonly cell: Cell,
    latestBy: readonly string[],
  ) {
    this.keys = new FollowedKeys(latestBy, parts.context.settings.maxNamedKeys)
    this.advanceSoon()
  }

  get position(): number {
    return this.openHead?.length ?? 0
  }

  private get openHead(): Head | undefined {
    return this.heads?.find(({ open }) => open)
  }

  follow(key: string, data: JsonObject, from: number): void {
    if (this.keys.has(key)) return
    this.keys.add(key, data)
    this.doubt ??= { from, keys: [] }
    this.doubt.from = Math.min(this.doubt.from, from)
    this.doubt.keys?.push(key)
    this.advanceSoon()
  }

  doubtAll(from: number): void {
    this.doubt = { from: Math.min(from, this.doubt?.from ?? from), keys: undefined }
    this.advanceSoon()
  }

  onJoined(step: number, [heads]: PerLog<Head[]>): void {
    const { heads: before, position } = this
    this.stepInForce = step
    this.advanceSoon()
    if (heads === undefined) return
    this.heads = heads
    if (before !== undefined && areAlike(before, heads))
      return this.position > position ? this.doubtAll(position) : undefined
    // Positions in another segment mean nothing here. The next read finds all that came before this one.
    this.stopChecking()
    this.readFrom = this.position
    this.doubt = { from: this.position, keys: undefined }
    this.owner.onUpset()
    if (before === undefined) this.owner.onJoined()
  }

  onSpan(_log: number, { to, entries }: Span): void {
    const { openHead } = this
    if (openHead !== undefined) openHead.length = to
    for (const entry of entries) this.owner.onEntry(this, entry, entry.position + 1)
    if (entries.length > 0) this.advanceSoon()
  }

  onRefused(limit: string): void {
    this.owner.onRefused(limit)
  }

  close(): void {
    this.isClosed = true
    this.stopChecking()
    this.parts.trees.leave(this.cell, this)
  }

  advanceSoon(): void {
    this.parts.context.defer('followKeys', this.advance)
  }

  /** Only while no page is on its way can a key that has left be forgotten. */
  tidy(): void {
    const { keys, owner } = this
    if (this.check !== undefined || owner.isReading || !keys.isUntidy) return
    for (const key of keys.keepOnly((each) => owner.isShown(each))) owner.onForgotten(key)
    this.advanceSoon()
  }

  /** One doubt is dealt with at a time, and later ones gather behind it. */
  private readonly advance = (): void => {
    if (this.isClosed) return
    this.tidy()
    const { stepped, check } = this
    if (stepped !== undefined && check === undefined && stepped.step <= this.stepInForce) this.settle(stepped.doubt)
    this.sendWants()
    if (this.stepped !== undefined || this.doubt === undefined) return
    this.stepped = { doubt: this.doubt, step: this.lastStep }
    this.doubt = undefined
    this.advanceSoon()
  }

  private sendWants(): void {
    const before = this.wants
    const wants = (this.wants = new Map([this.owner.filter, ...this.keys.wants()].map((want) => [want.text, want])))
    const added = [...wants.values()].filter(({ text }) => !before.has(text))
    const removed = [...before.values()].filter(({ text }) => !wants.has(text))
    if (added.length + removed.length === 0) return
    this.lastStep = this.parts.context.nextId()
    this.parts.trees.update(this.cell, this, this.lastStep, added, removed)
  }

  private settle({ from, keys }: Doubt): void {
    const { openHead: head, owner, position, parts } = this
    const filters = keys === undefined ? [...this.wants.values()] : this.keys.filtersOf(keys)
    if (head === undefined || from >= position || filters.length === 0) return this.stopChecking()
    const check = (this.check = {
      isOver: false,
      elapsedMs: 0,
      onEntry: (_source: LatestSource, entry: Entry) => owner.onEntry(this, entry, position),
      onGap: () => owner.onUpset(),
      onDenied: () => {
        this.stopChecking()
        this.doubtAll(this.position)
        owner.onUpset()
      },
      onProgress: () => undefined,
    })
    new LatestSource(parts.context, parts.requests, check, this.cell).readStretch(
      head,
      from,
      filterOfAny(filters),
      () => {
        if (check !== this.check) return
        this.stopChecking()
        this.advanceSoon()
      },
    )
  }

  private stopChecking(): void {
    if (this.check !== undefined) this.check.isOver = true
    this.check = this.stepped = undefined
  }
}

/** They differ in nothing but the length of the open segment. */
function areAlike(a: readonly Head[], b: readonly Head[]): boolean {
  const isAlike = ({ epoch, open, length }: Head, other: Head | undefined): boolean =>
    other?.epoch === epoch && other.open === open && (open || other.length === length)
  return a.length === b.length && a.every((head, at) => isAlike(head, b[at]))
}
