import { obtain } from '@siftcast/schema'

/** What a queued message takes beside its bytes, which for a short one is nearly all. */
export const MESSAGE_OVERHEAD_BYTES = 128
/** A domain with more than this waiting sends faster than the link carries. */
export const LIGHT_BYTES = 256 * 1024

/** What one domain has waiting. */
interface Flow {
  readonly domain: string | undefined
  footprint: number
  first: Queued | undefined
  last: Queued | undefined
}

export interface Queued {
  readonly bytes: Uint8Array
  readonly flow: Flow
  next: Queued | undefined
}

/** Messages that may leave in any order that keeps each domain's. One with no domain keeps its place among all. */
export class FairLane {
  private readonly queued = new Set<Queued>()
  private readonly flows = new Map<string | undefined, Flow>()
  /** In the order of their turns. */
  private readonly light = new Set<Flow>()
  private readonly heavy = new Set<Flow>()

  get oldest(): Queued | undefined {
    return this.queued.values().next().value
  }

  /** Whether a message with no domain is waiting. */
  get hasBarrier(): boolean {
    return this.flows.has(undefined)
  }

  /** The next message of a domain that has little waiting. */
  get overtaker(): Queued | undefined {
    return this.hasBarrier ? undefined : this.light.values().next().value?.first
  }

  /** The domains that have much waiting, each with how much. */
  backlogs(): { domain: string; footprint: number }[] {
    return [...this.heavy].flatMap(({ domain, footprint }) => (domain === undefined ? [] : { domain, footprint }))
  }

  push(bytes: Uint8Array, domain: string | undefined): void {
    const flow = obtain(this.flows, domain, () => ({ domain, footprint: 0, first: undefined, last: undefined }))
    const message = { bytes, flow, next: undefined }
    if (flow.last === undefined) flow.first = message
    else flow.last.next = message
    flow.last = message
    flow.footprint += MESSAGE_OVERHEAD_BYTES + bytes.length
    this.queued.add(message)
    this.classify(flow)
  }

  /** Only for the `oldest` or the `overtaker`. */
  remove(message: Queued): void {
    const { flow, bytes, next } = message
    this.queued.delete(message)
    flow.first = next
    flow.footprint -= MESSAGE_OVERHEAD_BYTES + bytes.length
    this.light.delete(flow)
    this.heavy.delete(flow)
    if (next === undefined) this.flows.delete(flow.domain)
    else this.classify(flow)
  }

  private classify(flow: Flow): void {
    if (flow.footprint <= LIGHT_BYTES) return void this.light.add(flow)
    this.light.delete(flow)
    this.heavy.add(flow)
  }
}
