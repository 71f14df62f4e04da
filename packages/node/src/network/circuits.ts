import type { Stream } from '@libp2p/interface'
import { obtain } from '@siftcast/schema'
import { Uint8ArrayList } from 'uint8arraylist'
import type { NodeCounters } from '../api/internal.js'
import { holdBackWindowUpdates, narrowWindow } from './patches.js'

const MiB = 1024 * 1024
export const MAX_CIRCUITS_PER_PEER = 64
/** A hub carries about 25 for each of 300 spokes. */
const MAX_CIRCUITS = 8192
/** How far a sender may run ahead of the relay. It allows 10 MB/s at a round trip of 100 ms. */
const WINDOW_BYTES = MiB
/** For the window that was granted before the circuit stood. */
const READ_BUFFER_BYTES = 16 * MiB
const MAX_BACKLOG = 256 * MiB
/** A peer's circuits take turns in slices that cost this much of its budget, so that a busy one starves no other. */
const SLICE_MS = 20
const MAX_SLICE_BYTES = 256 * 1024
/** How much unused budget a peer may save up. */
const BURST_MS = 100
const CHECK_MS = 1000
/** After one end has closed, the other has this long to follow. */
const CLOSE_TIMEOUT_MS = 5000

export interface CircuitEnd {
  peer: string
  stream: Stream
}

interface Account {
  circuits: number
  /** When all that was relayed from and to the peer is paid for. */
  paidMs: number
}

interface FlowContext {
  sliceBytes: number
  /** Gives the time to wait before the next slice. */
  charge: (bytes: number) => number
  abort: (error: Error) => void
}

/** One direction of a circuit. The sender is paused while the budget or the receiver holds its bytes up. */
class Flow {
  endedMs = Infinity
  private readonly waiting = new Uint8ArrayList()
  private timer: ReturnType<typeof setTimeout> | undefined
  private resuming = false

  constructor(
    private readonly from: Stream,
    private readonly to: Stream,
    private readonly context: FlowContext,
  ) {
    from.maxReadBufferLength = READ_BUFFER_BYTES
    narrowWindow(from, WINDOW_BYTES)
    holdBackWindowUpdates(from)
    from.addEventListener('message', ({ data }) => {
      this.waiting.append(data)
      this.pump()
    })
    from.addEventListener('end', this.pump)
    // The stream first writes out what it has queued itself, in a microtask.
    to.addEventListener('drain', () => queueMicrotask(this.pump))
    queueMicrotask(this.pump)
  }

  get backlog(): number {
    return this.from.readBufferLength + this.waiting.length + this.to.writeBufferLength
  }

  stop(): void {
    clearTimeout(this.timer)
    this.waiting.consume(this.waiting.length)
  }

  private readonly pump = (): void => {
    if (this.resuming) return
    try {
      while (this.waiting.length > 0 && this.timer === undefined && !this.to.writableNeedsDrain) this.sendSlice()
      if (this.waiting.length > 0) {
        if (this.from.readStatus === 'readable') this.from.pause()
      } else if (this.from.readableEnded) this.end()
      else if (this.from.readStatus === 'paused') this.resume()
    } catch (cause) {
      this.context.abort(new Error('the circuit broke', { cause }))
    }
  }

  private sendSlice(): void {
    const slice = this.waiting.sublist(0, Math.min(this.waiting.length, this.context.sliceBytes))
    this.waiting.consume(slice.length)
    const waitMs = this.context.charge(slice.length)
    this.to.send(slice)
    if (waitMs <= 0) return
    this.timer = setTimeout(() => {
      this.timer = undefined
      this.pump()
    }, waitMs)
  }

  /** libp2p hands over its buffer before it reopens the window, which would undo a pause made in between. */
  private resume(): void {
    this.resuming = true
    this.from.resume()
    this.resuming = false
    this.pump()
  }

  private end(): void {
    this.endedMs = Math.min(this.endedMs, performance.now())
    this.to.close().catch((cause: unknown) => this.context.abort(new Error('the circuit did not close', { cause })))
  }
}

interface Circuit {
  flows: Flow[]
  abort: (error: Error) => void
}

const backlogOf = ({ flows }: Circuit): number => flows.reduce((sum, flow) => sum + flow.backlog, 0)

/** The circuits that this peer carries as a relay. Each byte counts against the budgets of both ends. */
export class Circuits {
  private readonly open = new Set<Circuit>()
  private readonly accounts = new Map<string, Account>()
  private timer: ReturnType<typeof setInterval> | undefined

  constructor(
    private readonly bytesPerSecond: number,
    private readonly counters: Pick<NodeCounters, 'bytesRelayed'>,
  ) {}

  hasRoomFor(...peers: string[]): boolean {
    const hasRoom = (peer: string): boolean => (this.accounts.get(peer)?.circuits ?? 0) < MAX_CIRCUITS_PER_PEER
    return this.open.size < MAX_CIRCUITS && peers.every(hasRoom)
  }

  join(one: CircuitEnd, other: CircuitEnd): void {
    const ends = [one, other]
    if (!this.hasRoomFor(one.peer, other.peer) || ends.some(({ stream }) => stream.status !== 'open')) {
      for (const { stream } of ends) stream.abort(new Error('the circuit cannot be carried'))
      return
    }
    const accounts = ends.map(({ peer }) => obtain(this.accounts, peer, () => ({ circuits: 0, paidMs: 0 })))
    for (const account of accounts) account.circuits++
    const context: FlowContext = {
      sliceBytes: Math.min(Math.ceil((this.bytesPerSecond * SLICE_MS) / 1000), MAX_SLICE_BYTES),
      charge: (bytes) => this.charge(accounts, bytes),
      abort: (error) => {
        if (!this.open.delete(circuit)) return
        for (const flow of circuit.flows) flow.stop()
        for (const { stream } of ends) stream.abort(error)
        for (const account of accounts) account.circuits--
      },
    }
    const flows = [new Flow(one.stream, other.stream, context), new Flow(other.stream, one.stream, context)]
    const circuit = { flows, abort: context.abort }
    this.open.add(circuit)
    for (const { stream } of ends) {
      stream.addEventListener('close', ({ error }) => {
        if (error === undefined && ends.some((end) => end.stream.status === 'open')) return
        circuit.abort(error ?? new Error('the circuit has closed'))
      })
    }
    this.timer ??= setInterval(() => this.check(), CHECK_MS)
  }

  stop(): void {
    clearInterval(this.timer)
    for (const circuit of this.open) circuit.abort(new Error('the relay stops'))
  }

  private charge(accounts: readonly Account[], bytes: number): number {
    const nowMs = performance.now()
    this.counters.bytesRelayed += bytes
    for (const account of accounts) {
      account.paidMs = Math.max(account.paidMs, nowMs - BURST_MS) + (1000 * bytes) / this.bytesPerSecond
    }
    return Math.max(...accounts.map(({ paidMs }) => paidMs)) - nowMs
  }

  /** Ends circuits that are stuck half closed, and the fullest while all together hold too much. */
  private check(): void {
    const nowMs = performance.now()
    let backlog = 0
    for (const circuit of [...this.open].sort((a, b) => backlogOf(a) - backlogOf(b))) {
      backlog += backlogOf(circuit)
      const isStuck = circuit.flows.some(({ endedMs }) => nowMs - endedMs > CLOSE_TIMEOUT_MS)
      if (isStuck || backlog > MAX_BACKLOG) circuit.abort(new Error('an end of the circuit does not keep up'))
    }
    for (const [peer, { circuits, paidMs }] of this.accounts) {
      if (circuits === 0 && paidMs < nowMs) this.accounts.delete(peer)
    }
  }
}
