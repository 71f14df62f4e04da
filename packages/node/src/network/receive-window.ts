/** The window that yamux starts with, and the largest that it grants. */
const MIN_BYTES = 256 * 1024
const MAX_BYTES = 16 * 1024 * 1024
/** Long enough to bridge the pauses of a busy process. */
const MIN_PERIOD_MS = 300

/**
 * How much a peer may send ahead: what its link carries in a short period. That is enough to keep the link full. Any more
 * would only wait in socket buffers and routers, where the sender's queue can let nothing overtake it.
 */
export class ReceiveWindow {
  private roundTripMs = Infinity
  private periodStartMs = -Infinity
  private bytes = 0
  private bytesBefore = 0
  private lastPieceBytes = 0

  get size(): number {
    // A piece counts only once it is whole, and those of the first release are as large as the window.
    return Math.min(MAX_BYTES, Math.max(MIN_BYTES, this.bytes, this.bytesBefore) + this.lastPieceBytes)
  }

  /** The shortest counts, since the others include the wait that this window causes. */
  onRoundTrip(ms: number): void {
    this.roundTripMs = Math.min(this.roundTripMs, ms)
  }

  onReceived(bytes: number, nowMs: number): void {
    // Within two round trips, a link that has room carries two windows, so the window doubles.
    const periodMs = Math.max(MIN_PERIOD_MS, this.roundTripMs === Infinity ? 0 : 2 * this.roundTripMs)
    const elapsedMs = nowMs - this.periodStartMs
    if (elapsedMs >= periodMs) {
      this.bytesBefore = Math.floor((this.bytes * periodMs) / elapsedMs)
      this.bytes = 0
      this.periodStartMs = nowMs
    }
    this.bytes += bytes
    this.lastPieceBytes = bytes
  }
}
