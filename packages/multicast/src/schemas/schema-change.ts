import {
  counted,
  firstFew,
  formatDuration,
  grouped,
  schemaChanges,
  surprisesFor,
  type History,
  type Schema,
} from '@siftcast/schema'
import { hiddenForMs } from '../model/hidden-history.js'
import type { SchemaRecord } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import type { DomainInfo, SchemaChange } from '../runtime/info.js'

/** What the holders keep, and how many of those events the next schema's limits would take. */
type Stock = Pick<DomainInfo, 'events' | 'bytes' | 'unknown'> & { leaving: number }

/** What a history keeps apart from its latest values. */
export function limitsOf({ ageMs, bytes, latestBy }: History, retentionMs: number): { ageMs?: number; bytes?: number } {
  const keptMs = ageMs ?? (latestBy.length > 0 ? retentionMs : undefined)
  return { ...(keptMs !== undefined && { ageMs: keptMs }), ...(bytes !== undefined && { bytes }) }
}

export function mayLoseHistory({ wallMs, retentionMs }: Context, record: SchemaRecord, next: Schema): boolean {
  const kept = record.keptHistory(wallMs)
  if (kept === undefined) return false
  if (next.history === undefined || dropsLatestBy(kept, next.history)) return true
  const [before, after] = [limitsOf(kept, retentionMs), limitsOf(next.history, retentionMs)]
  return (
    (after.ageMs ?? Infinity) < (before.ageMs ?? Infinity) || (after.bytes ?? Infinity) < (before.bytes ?? Infinity)
  )
}

/** With no `stock`, it says nothing of the history that would go or come back. */
export function changeOf(
  context: Context,
  record: SchemaRecord | undefined,
  next: Schema,
  stock?: Stock,
): SchemaChange {
  if (record === undefined) return { differences: [], losses: [], breaks: [] }
  const standing = record.schema
  const kept = record.keptHistory(context.wallMs)
  const readsOldEvents = kept !== undefined && next.history !== undefined
  const returns = stock !== undefined && readsOldEvents && standing.history === undefined
  return {
    differences: [...schemaChanges(standing, next), ...(returns ? [returnOf(stock)] : [])],
    losses: kept && stock && mayLoseHistory(context, record, next) ? lossesOf(record, kept, next.history, stock) : [],
    breaks: [
      ...surprisesFor(standing, next).map((text) => `for readers typed by version ${standing.version}, ${text}`),
      ...(readsOldEvents ? surprisesFor(next, standing) : []).map(
        (text) => `for readers typed by version ${next.version}, in stored events ${text}`,
      ),
    ],
  }
}

/** None for a change that harms nothing. */
export function warningsOf({ name, version }: Schema, { differences, losses, breaks }: SchemaChange): string[] {
  if (losses.length + breaks.length === 0) return []
  const harms = [...losses, ...(breaks.length === 0 ? [] : [firstFew(breaks)])]
  return [`it changes ${firstFew(differences)}`, ...harms].map((text) => `version ${version} of ${name}: ${text}`)
}

function returnOf({ events, unknown }: Stock): string {
  return `the hidden history comes back: ${unknown.length > 0 ? 'at least ' : ''}${counted(events, 'event')}`
}

function dropsLatestBy(kept: History, next: History): boolean {
  return kept.latestBy.length > 0 && JSON.stringify(kept.latestBy) !== JSON.stringify(next.latestBy)
}

function lossesOf({ hidden }: SchemaRecord, kept: History, next: History | undefined, stock: Stock): string[] {
  const { events, bytes, leaving, unknown } = stock
  const doubts = unknown
    .slice(0, 1)
    .map(({ reason }) => `what goes from ${counted(unknown.length, 'cell')} is unknown: ${reason}`)
  if (next === undefined) {
    const values = kept.latestBy.length > 0 ? ', latest values included' : ''
    const time = hidden ? `until ${new Date(hidden.untilMs).toISOString()}` : `for ${formatDuration(hiddenForMs(kept))}`
    const amount =
      events === 0 && unknown.length > 0 ? '' : `: ${counted(events, 'event')} in ${counted(bytes, 'byte')}`
    const remedy = `Holders keep it hidden ${time}, and a higher version with history brings it back`
    const caveat = unknown.length === 0 ? '' : ', unless they are of the first release'
    return [`all history goes${values}${amount}. ${remedy}${caveat}`, ...doubts]
  }
  const spared = next.latestBy.length > 0 ? ', except for latest values' : ''
  return [
    ...(leaving > 0 ? [`up to ${grouped(leaving)} of ${counted(events, 'event')} go for good${spared}`] : []),
    ...(dropsLatestBy(kept, next) ? [`the latest values by ${kept.latestBy.join(', ')} are no longer kept`] : []),
    ...doubts,
  ]
}
