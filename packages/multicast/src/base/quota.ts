/** The last part of a quota is kept for the peers that hold little of it, so that the greedy cannot shut them out. */
const RESERVED = 1 / 4
const MODEST = 1 / 16

/** How much of something other peers make this one keep. It counts by peer, so more links get a peer no more. */
export class Quota {
  used = 0
  private readonly shares = new Map<string, number>()

  constructor(
    private readonly total: number,
    private readonly perPeer = total,
  ) {}

  shareOf(peer: string): number {
    return this.shares.get(peer) ?? 0
  }

  allows(peer: string, amount: number): boolean {
    if (amount <= 0) return true
    const share = this.shareOf(peer) + amount
    const ceiling = share <= MODEST * this.total ? this.total : (1 - RESERVED) * this.total
    return share <= this.perPeer && this.used + amount <= ceiling
  }

  /** A negative amount gives back. */
  add(peer: string, amount: number): void {
    const share = this.shareOf(peer) + amount
    if (share === 0) this.shares.delete(peer)
    else this.shares.set(peer, share)
    this.used += amount
  }
}
