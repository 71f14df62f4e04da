import type { Head, PerLog, Span } from '../wire/messages.js'

/** What hangs below a peer in a tree: a child over a link, a tap, or local subscriptions. */
export interface Branch {
  /** Its filters may be other peers', and it sifts again what it is sent. */
  readonly remote?: true
  /** While true, the branch is passed over. It learns what it missed from its next `onJoined`. */
  readonly congested: boolean
  /** The local subscriptions behind it. */
  readonly subscriptions?: number
  /** The branch's steps up to `step` are in force, and the logs stand at `heads`. The first call names them all. */
  onJoined: (step: number, heads: PerLog<Head[]>) => void
  /** Each span starts where the last one of its log, or the open head of the last `onJoined`, ended. */
  onSpan: (log: number, span: Span, progress: boolean) => void
  /** Only in a tapped tree: the empty spans that bring the branch up to date. */
  onProgress?: (spans: PerLog<Span>) => void
  /** A peer above is at a limit, so the branch's steps may stay unanswered. */
  onRefused?: (limit: string) => void
}
