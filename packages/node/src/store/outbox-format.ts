// The files of an outbox. docs/library.md describes them, and every later release must read them.
import { hash } from 'node:crypto'
import { crc32 } from 'node:zlib'
import type { OutboxFile, Parcel, ParcelEvent } from './outbox-store.js'

const NAME = /^(\d{16})-([0-9a-f]{16})-([0-9a-f]{16})-(\d+)-(\d+)-[0-9a-f]{8}(?=\.(\w+)$)/
const STATES = ['draft', 'waiting', 'sending', 'sent', 'notice'] as const

/** The first line. Each further line is one event's JSON, so that a person can read them and publish them anew. */
interface Header extends Omit<Parcel, 'events'> {
  events: { sequence: number; payload?: string; sealed?: string; ttlMs?: number; refusal?: string }[]
}

export const shortHash = (content: string | Uint8Array): string => hash('sha256', content).slice(0, 16)
const checksumOf = (content: Uint8Array): string => crc32(content).toString(16).padStart(8, '0')

/** Undefined for a file that is none of ours. */
export function parseFileName(name: string): OutboxFile | undefined {
  const [stem, stamp, domainHash = '', group = '', events, bytes, ending] = NAME.exec(name) ?? []
  const state = STATES.find((known) => known === ending)
  if (stem === undefined || state === undefined) return undefined
  return { stem, state, stamp: Number(stamp), domainHash, group, events: Number(events), bytes: Number(bytes) }
}

export function encodeParcel(parcel: Parcel, stamp: number): { stem: string; content: Buffer } {
  const { domain, schema, run, events } = parcel
  const described = events.map(({ sequence, payload, isSealed, ttlMs, refusal }) => ({
    sequence,
    [isSealed ? 'sealed' : 'payload']: payload && Buffer.from(payload).toString('base64'),
    ttlMs,
    refusal,
  }))
  const lines = [JSON.stringify({ domain, schema, run, events: described }), ...events.map(({ json }) => json)]
  const content = Buffer.from(`${lines.join('\n')}\n`)
  // Refused events are a group of their own, so that once moved back they are not taken for part of a sent batch.
  const group = events.some(({ refusal }) => refusal !== undefined) ? shortHash(content) : run
  const parts = [String(stamp).padStart(16, '0'), shortHash(domain), group, events.length, content.length]
  return { stem: [...parts, checksumOf(content)].join('-'), content }
}

/** Undefined if the content is not what the file's name says. */
export function decodeParcel(stem: string, content: Buffer): Parcel | undefined {
  if (!stem.endsWith(`-${content.length}-${checksumOf(content)}`)) return undefined
  const [firstLine = '', ...lines] = content.toString().split('\n')
  const header = JSON.parse(firstLine) as Header
  const events = header.events.map(({ sequence, payload, sealed, ttlMs }, at): ParcelEvent => {
    const base64 = sealed ?? payload
    const bytes = base64 === undefined ? undefined : Buffer.from(base64, 'base64')
    return { sequence, json: lines[at] ?? '', payload: bytes, isSealed: sealed !== undefined, ttlMs }
  })
  return { ...header, events }
}
