// Checks of the fields that need no cryptography. Each gives its value, or throws.
import { checkDomainName } from '@siftcast/schema'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'
import * as wire from '../format/generated/siftcast.js'
import {
  cellAt,
  FIXED_INDICES,
  HOME_INDEX,
  inShard,
  isAllHomes,
  logCountOf,
  MAX_HOME_LOGS,
  MAX_SHARDS,
  shardOf,
  type Cell,
} from '../model/cell.js'
import { isEpoch } from '../model/epoch.js'
import type { Answer, Head, PerLog, Question, Trim } from './messages.js'

const INDEX_ID = /^[0-9a-f]{16}$/
const MAX_REASON_LENGTH = 512
/** Thousands of years, and small enough that a holder can add its own time. */
export const MAX_AGE_MS = 2 ** 48

export function check(holds: boolean, fault: string): asserts holds {
  if (!holds) throw new ProtocolError(fault)
}

export function present<T>(field: T | undefined): T {
  check(field !== undefined, 'a message lacks a field')
  return field
}

export function cellOf({ domain, index, number, tapped }: wire.Cell): Cell {
  checkDomainName(domain)
  const cell = cellAt(domain, index, number, tapped)
  const count = tapped ? undefined : FIXED_INDICES.get(index)
  const exists = isAllHomes(cell)
    ? inShard(cell, 0).number === 0
    : count === undefined
      ? INDEX_ID.test(index)
      : number < count
  check(exists && shardOf(cell) <= MAX_SHARDS, 'a cell does not exist')
  return cell
}

export function auditOf({ audit }: wire.Request): Question | undefined {
  if (audit === undefined) return undefined
  const { towardBytes, inquiryBytes } = WIRE_LIMITS
  check(audit.toward.length === towardBytes && audit.inquiry.length <= inquiryBytes, 'an audit is malformed')
  // Copies, so that they do not keep their frame alive.
  return { type: 'audit', toward: new Uint8Array(audit.toward), inquiry: new Uint8Array(audit.inquiry) }
}

export function testimonyOf({ statement, signature }: wire.Testimony): Answer {
  check(statement.length + signature.length <= WIRE_LIMITS.spanReach, 'a testimony is too large')
  return { type: 'testimony', statement, signature }
}

export function homeLogOf(number: number): number {
  check(number < MAX_HOME_LOGS, 'a cell does not exist')
  return number
}

export function shardQuestion(
  { shardReport, seal, relieve, rollCall }: wire.Request,
  cell: Cell,
): Question | undefined {
  const isShard = shardOf(cell) > 0
  const isRightShard = rollCall !== undefined || isShard === (seal !== undefined)
  const isRightCell = cell.index === HOME_INDEX && !cell.tapped && isRightShard
  check(isRightCell || !(shardReport ?? seal ?? relieve ?? rollCall), 'a question about shards is for another cell')
  if (rollCall) return { type: 'rollCall' }
  if (seal) return { type: 'seal', ...seal, sharding: shardingIn(present(seal.sharding)) }
  if (relieve) return { type: 'relieve', share: amountOf(relieve.share) }
  if (!shardReport) return undefined
  check(shardReport.shard > 0 && shardReport.shard <= MAX_SHARDS, 'a cell does not exist')
  return {
    type: 'shardReport',
    ...shardReport,
    sharding: shardingIn(present(shardReport.sharding)),
    eventsPerSecond: amountOf(shardReport.eventsPerSecond),
  }
}

export function shardingIn(sharding: wire.Sharding): wire.Sharding {
  const { generation, shards, widest, mergeBelow } = sharding
  check(shards <= widest && widest <= MAX_SHARDS, 'a cell has too many shards')
  return Object.assign(sharding, { generation: Math.min(generation, MAX_AGE_MS), mergeBelow: amountOf(mergeBelow) })
}

function amountOf(value: number): number {
  check(value >= 0 && Number.isFinite(value), 'an amount is out of range')
  return value
}

export function logOf(cell: Cell, home: number): number {
  check(home < logCountOf(cell), 'a tree does not carry that log')
  return home
}

export function perLog<Item extends { home: number }, T>(
  cell: Cell,
  items: Item[],
  read: (item: Item) => T,
): PerLog<T> {
  const list = new Array<T | undefined>(logCountOf(cell)).fill(undefined)
  for (const item of items) list[logOf(cell, item.home)] = read(item)
  return list
}

export function reasonOf(text: string): string {
  return text.slice(0, MAX_REASON_LENGTH).replace(/\p{C}/gu, ' ')
}

/** Within what a `Date` can show. */
export function dateOf(timeMs: number | undefined): number | undefined {
  return timeMs && Math.min(timeMs, MAX_AGE_MS)
}

export function epochOf(epoch: string): string {
  check(isEpoch(epoch), 'an epoch is malformed')
  return epoch
}

export function fromOf({ from }: wire.Survey): wire.Survey {
  return from === undefined ? {} : { from: from && epochOf(from) }
}

export function placeOf(text: string): string {
  check(/^[!-~]{0,256}$/.test(text), 'a place is malformed')
  return text
}

export function unreadOf(unread: wire.Unread | undefined): wire.Unread | undefined {
  return unread && { ...unread, epoch: epochOf(unread.epoch) }
}

export function headsOf(heads: wire.Head[]): Head[] {
  let previous = ''
  for (const { epoch, length, follows, sharding } of heads) {
    if (sharding) shardingIn(sharding)
    check(epochOf(epoch) > previous && Number.isSafeInteger(length) && isEnd(follows), 'heads are malformed')
    previous = epoch
  }
  return heads
}

function isEnd(end: wire.LogEnd | undefined): boolean {
  return end === undefined || ((end.epoch === '' || isEpoch(end.epoch)) && Number.isSafeInteger(end.length))
}

export function trimOf(field: wire.Trim | undefined): Trim {
  const { ageMs, restoredAgeMs, quietMs, ...rest } = present(field)
  if (rest.sharding) shardingIn(rest.sharding)
  check(
    isEnd(rest.follows) &&
      (rest.fed === undefined || (INDEX_ID.test(rest.fed.index) && Number.isSafeInteger(rest.fed.to))),
    'a trim is malformed',
  )
  return {
    ...rest,
    ageMs: Math.min(ageMs, MAX_AGE_MS),
    restoredAgeMs: restoredAgeMs && Math.min(restoredAgeMs, MAX_AGE_MS),
    quietMs: quietMs && Math.min(quietMs, MAX_AGE_MS),
  }
}

/** Only printable ASCII, so that an address is safe to show, and a full view fits in a frame. */
export function addressesOf(addresses: string[]): string[] {
  return addresses.filter((address) => address.length <= WIRE_LIMITS.addressLength && /^[ -~]*$/.test(address))
}
