import { obtain } from '@siftcast/schema'
import type { Digest } from '../base/cryptography.js'
import type { Neighbours } from '../format/generated/siftcast.js'
import type { Cell } from '../model/cell.js'
import { replicasOf, type KnownSchemas } from '../model/schema-record.js'
import { compareDistance } from '../routing/distance.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import { usable, type Detours } from './detours.js'
import { inquire, type Addressee, type Inquiry } from './inquiries.js'
import type { Statement } from './statements.js'

/** The peers that are asked at a time on one informant's word, so that a list of made-up names holds up no other. */
const PROBES = 2
const FIRST_REST_MS = 1000
const MAX_REST_MS = 4000
/** How long a witness's word on its neighbours counts. */
const NEIGHBOURS_MS = 60_000
/** Of the peers that have answered, the closest so many are remembered. */
const MAX_PROVEN = 24
const NOTHING_KNOWN = new Uint8Array(0)

interface Member extends Addressee {
  readonly position: Digest
  /** It has signed the answer to its last inquiry. */
  isProven: boolean
  failures: number
  nextProbeMs: number
  neighbours: Neighbours | undefined
  heardMs: number
  /** Those that name it. */
  informants: string[]
  /** By how many it is named as a peer of the first release. This peer's own link counts for all. */
  firstReleaseVotes: number
}

export interface PanelParts {
  readonly context: Context
  readonly schemas: KnownSchemas
  readonly overlay: Overlay
  readonly requests: Requests
  readonly detours: Detours
}

/**
 * The witnesses of one cell: the peers closest to its key, found as in Kademlia by asking each for its neighbours. It goes
 * by all their lists together, so one honest peer near the key is enough, and counts only those that sign, so a made-up
 * name takes no one's place.
 */
export class Panel {
  usedMs = 0
  /** The closest first. */
  private members: Member[] = []
  /** The informant of each peer that is being asked for the first time. */
  private readonly probes = new Map<Member, string>()

  constructor(
    private readonly parts: PanelParts,
    private readonly cell: Cell,
  ) {}

  get replicas(): number {
    return replicasOf(this.parts.schemas, this.cell.domain, this.parts.context.settings)
  }

  /** The root, the other holders, and the peer that would stand in for one. */
  get witnesses(): string[] {
    return this.proven.map(({ peer }) => peer)
  }

  /** The closest witness, unless a closer peer has yet to answer. */
  get root(): string | undefined {
    const [closest] = this.credible
    return closest?.isProven === true ? closest.peer : undefined
  }

  /** The first hop by which the root has last answered, unless that is the usual one. */
  get hopToRoot(): Link | undefined {
    const { root } = this
    return root === undefined ? undefined : usable(this.find(root)?.hop)
  }

  /** No peer that has yet to answer would be a witness. */
  get isWhole(): boolean {
    return this.credible.slice(0, this.replicas + 1).every(({ isProven }) => isProven)
  }

  /** Those among the holders that cannot testify. */
  get firstReleaseHolders(): string[] {
    if (this.probes.size > 0) return []
    const votesNeeded = Math.min(2, this.members.filter((member) => !isOfFirstRelease(member)).length)
    const present = this.members.filter(
      (member) => member.isProven || (member.firstReleaseVotes >= Math.max(1, votesNeeded) && !this.isDisowned(member)),
    )
    return present.slice(0, this.replicas).flatMap((member) => (member.isProven ? [] : member.peer))
  }

  /** One from each holder. A peer that stays silent is left out, but the root's word alone is never enough. */
  get receiptsNeeded(): number {
    const { members } = this
    const answering = members.filter(({ failures }) => failures < 2).length
    const holders = Math.min(this.replicas, Math.max(1, answering, Math.min(2, members.length)))
    return holders - this.firstReleaseHolders.length
  }

  /** A closer peer that is silent may be the root or a holder, and then `witness` has another role than it seems to. */
  isRankKnown(witness: string): boolean {
    const { credible } = this
    const mayHold = (member: Member): boolean =>
      credible.includes(member) || this.parts.overlay.book.lost.get(member.peer)?.gone === false
    return this.members.filter(mayHold).find(({ peer, isProven }) => peer === witness || !isProven)?.peer === witness
  }

  /** Whether `witness` has said that it has a link to `peer`. */
  isLinked(witness: string, peer: string): boolean {
    return this.find(witness)?.neighbours?.peers.includes(peer) === true
  }

  ask(
    peer: string,
    about: Partial<Pick<Inquiry, 'batches' | 'check' | 'tree'>>,
    done: (said?: Statement) => void,
  ): void {
    const member = this.find(peer) ?? this.newMember(peer)
    const known = member.neighbours
    const inquiry = { batches: [], ...about, knownNeighbours: known?.digest ?? NOTHING_KNOWN }
    inquire(this.parts, this.cell, member, inquiry, (statement) => {
      const { nowMs } = this.parts.context
      const isNews = statement?.neighbours !== undefined || member.isProven !== (statement !== undefined)
      member.isProven = statement !== undefined
      member.failures = member.isProven ? 0 : member.failures + 1
      member.nextProbeMs = nowMs + Math.min(MAX_REST_MS, FIRST_REST_MS * 2 ** (member.failures - 1))
      member.neighbours = statement && (statement.neighbours ?? known)
      member.heardMs = nowMs
      if (isNews) this.explore()
      done(statement)
    })
  }

  /** Asks those that are named as closer than its witnesses. */
  explore(): void {
    this.gather()
    const { nowMs } = this.parts.context
    const last = this.proven[this.replicas]
    for (const member of this.members) {
      if (member === last) return
      if (member.isProven || member.nextProbeMs > nowMs || member.firstReleaseVotes === Infinity) continue
      const busy = [...this.probes.values()]
      const informant = member.informants.find((peer) => busy.filter((each) => each === peer).length < PROBES)
      if (informant === undefined) continue
      member.nextProbeMs = Infinity
      if (member.failures === 0) this.probes.set(member, informant)
      this.ask(member.peer, {}, () => {
        this.probes.delete(member)
        this.explore()
      })
    }
  }

  private get proven(): Member[] {
    return this.members.filter(({ isProven }) => isProven).slice(0, this.replicas + 1)
  }

  /** Those that have answered, or that this peer or two others know. */
  private get credible(): Member[] {
    const { peer } = this.parts.context
    return this.members.filter(
      ({ isProven, informants }) => isProven || informants.includes(peer) || new Set(informants).size > 1,
    )
  }

  /**
   * It is known only by hearsay, and a witness that would have a link to it names none. That is one with no more than
   * `replicas` closer neighbours: a peer farther off has links to just a few of those near the key.
   */
  private isDisowned({ peer, firstReleaseVotes }: Member): boolean {
    if (firstReleaseVotes === Infinity) return false
    const { context } = this.parts
    const key = context.keyOf(this.cell)
    return this.proven.some(({ position, neighbours }) => {
      if (neighbours === undefined || neighbours.firstRelease.includes(peer)) return false
      const isCloser = (other: string): boolean =>
        compareDistance(key, context.cryptography.positionOf(other), position) < 0
      return [...neighbours.peers, ...neighbours.firstRelease].filter(isCloser).length <= this.replicas
    })
  }

  private gather(): void {
    const { context, overlay } = this.parts
    const key = context.keyOf(this.cell)
    const named = new Map<string, Member>()
    const name = (peer: string, informant: string, firstReleaseVotes = 0): void => {
      const member = obtain(named, peer, () => Object.assign(this.find(peer) ?? this.newMember(peer), unnamed()))
      member.informants.push(informant)
      member.firstReleaseVotes += firstReleaseVotes
    }
    if (overlay.role === 'full') name(context.peer, context.peer)
    const links = overlay.view.byDistance(key)
    const later = links.filter((link) => !link.isFirstRelease)
    for (const link of [links, later].flatMap((some) => some.slice(0, this.replicas + 1)))
      name(link.peer, context.peer, link.isFirstRelease ? Infinity : 0)
    for (const { peer, neighbours, heardMs } of this.members.filter(({ isProven }) => isProven).slice(0, MAX_PROVEN)) {
      if (peer !== context.peer) name(peer, peer)
      if (context.nowMs - heardMs > NEIGHBOURS_MS) continue
      for (const other of neighbours?.peers ?? []) name(other, peer)
      for (const other of new Set(neighbours?.firstRelease)) name(other, peer, 1)
    }
    this.members = [...named.values()].sort((a, b) => compareDistance(key, a.position, b.position))
  }

  private find(peer: string): Member | undefined {
    return this.members.find((member) => member.peer === peer)
  }

  private newMember(peer: string): Member {
    const position = this.parts.context.cryptography.positionOf(peer)
    const unasked = { isProven: false, failures: 0, nextProbeMs: 0, hop: undefined, neighbours: undefined, heardMs: 0 }
    return { peer, position, ...unasked, ...unnamed() }
  }
}

function unnamed(): Pick<Member, 'informants' | 'firstReleaseVotes'> {
  return { informants: [], firstReleaseVotes: 0 }
}

function isOfFirstRelease({ isProven, firstReleaseVotes }: Member): boolean {
  return !isProven && firstReleaseVotes > 0
}
