import { obtain, type Schema } from '@siftcast/schema'
import type { DomainInfo } from '../../api/domain.js'
import { counted, grouped } from '../../base/printable.js'
import { alignRows } from '../../output/table.js'

const timeOf = (ms: number): string => new Date(ms).toISOString()

/** A domain's figures for people. */
export function infoReport(info: DomainInfo, schema: Schema | undefined): string {
  const { schemaVersion, hiddenUntil, replicas, lacking, unknown } = info
  const short = lacking.map(({ cell, holders }) => ({ cell, reason: `${counted(holders, 'holder')} of ${replicas}` }))
  const allHeld = unknown.length === 0 ? 'no cell' : 'none of the cells that were counted'
  return alignRows([
    ['schema', schemaVersion === undefined ? 'none is announced; check the name' : `version ${schemaVersion}`],
    ...(hiddenUntil === undefined ? [] : [['history', `hidden until ${timeOf(hiddenUntil)}`]]),
    ...(hiddenUntil === undefined && schema?.history === undefined ? [['history', 'none']] : figures(info)),
    ...(short.length === 0 ? [allHeld] : byReason(short)).map((text) => ['lacks a holder', text]),
    ...byReason(unknown).map((text) => ['unknown', text]),
  ])
}

function figures({ events, bytes, oldest, newest, unknown }: DomainInfo): string[][] {
  const amount = (count: number): string =>
    unknown.length === 0 ? grouped(count) : count === 0 ? 'unknown' : `at least ${grouped(count)}`
  const ofPart = unknown.length === 0 ? '' : ', of those counted'
  const time = (name: string, ms: number | undefined): string[][] =>
    ms === undefined ? [] : [[name, timeOf(ms) + ofPart]]
  return [['events', amount(events)], ['bytes', amount(bytes)], ...time('oldest', oldest), ...time('newest', newest)]
}

function byReason(cells: DomainInfo['unknown']): string[] {
  const names = new Map<string, string[]>()
  for (const { cell, reason } of cells) obtain(names, reason, () => []).push(cell)
  return Array.from(names, ([reason, list]) => `${list.join(', ')}: ${reason}`)
}
