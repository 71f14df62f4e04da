import type { Attendee } from './attendee.js'
import type { Ledger, Lot } from './ledger.js'

/** With this many jobs ready, entries go whole where they can, since a part of a batch needs a proof. */
const MIN_JOBS_FOR_WHOLE_LOTS = 512

/** Deals the ready jobs out by the members' credit: first those that came back, and first to the member with the fewest. */
export function deal(ledger: Ledger, present: Attendee[], maxAttempts: number, nowMs: number): void {
  let turn = Math.max(0, ...present.map(({ lastTurn }) => lastTurn))
  const share =
    ledger.counts.ready < MIN_JOBS_FOR_WHOLE_LOTS ? Math.ceil(ledger.counts.ready / present.length) : Infinity
  const dealLot = (lot: Lot): void => {
    if ((lot.batch?.expiresMs ?? Infinity) <= nowMs) for (const job of lot.ready) ledger.finish(job)
    for (let most = share, taken = 1; taken > 0 && lot.ready.size > 0; most = Infinity) {
      taken = 0
      for (const member of present.sort((a, b) => a.jobs.size - b.jobs.size || a.lastTurn - b.lastTurn)) {
        const count = member.hasRoom ? member.take(ledger, lot, most, maxAttempts, nowMs) : 0
        if (count > 0) member.lastTurn = ++turn
        taken += count
      }
    }
  }
  const hasTaker = (): boolean => present.some(({ credit, hasRoom }) => credit > 0 && hasRoom)
  const hasDeadLetter = ({ ready }: Lot): boolean => [...ready].some(({ attempts }) => attempts >= maxAttempts)
  for (const lot of ledger.returned) {
    if (!hasTaker() && !hasDeadLetter(lot)) continue
    dropMissing(ledger, lot)
    dealLot(lot)
  }
  for (const lot of ledger.fresh) {
    if (!hasTaker()) break
    dealLot(lot)
  }
  for (const member of present) member.sendLease()
}

/** A log that keeps only latest values may have kept only part of the batch, and a member may have named any place. */
function dropMissing(ledger: Ledger, { batch, ready }: Lot): void {
  const places = new Set(batch?.events.map(({ place }) => place))
  for (const job of ready) if (!places.has(job.place)) ledger.finish(job)
}
