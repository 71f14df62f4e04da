import { describeValue } from './display.js'
import { SchemaError } from './errors.js'

/** Each unit's size, largest first. */
type Units = Readonly<Record<string, number>>

const MILLISECONDS: Units = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 }
const BYTES: Units = { TiB: 2 ** 40, TB: 1e12, GiB: 2 ** 30, GB: 1e9, MiB: 2 ** 20, MB: 1e6, KiB: 1024, kB: 1000, B: 1 }

/** Reads `500ms`, `30s`, `10m`, `1.5h` or `7d` as milliseconds. Case matters, since `1M` may mean a month. */
export function parseDuration(text: string): number {
  const ms = text.trim() === '0' ? 0 : parseQuantity(text, MILLISECONDS, (unit) => unit)
  if (ms !== undefined) return ms
  throw new SchemaError(`${describeValue(text)} is not a duration: write it like 500ms, 30s, 10m, 2h or 7d`)
}

/** Reads `4096`, `64KiB`, `256MiB` or `1.5GB` as bytes. */
export function parseBytes(text: string): number {
  const bytes = parseQuantity(text, BYTES, (unit) => unit.toLowerCase() || 'b')
  if (bytes !== undefined) return bytes
  throw new SchemaError(`${describeValue(text)} is not a size: write it like 4096, 64KiB, 256MiB or 2GB`)
}

export function formatDuration(ms: number): string {
  return formatQuantity(ms, MILLISECONDS)
}

export function formatBytes(bytes: number): string {
  return formatQuantity(bytes, BYTES)
}

function parseQuantity(text: string, units: Units, normalise: (unit: string) => string): number | undefined {
  const [, amount, typed = ''] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/i.exec(text.trim()) ?? []
  const size = Object.entries(units).find(([unit]) => normalise(unit) === normalise(typed))?.[1]
  const quantity = Math.round(Number(amount) * Number(size))
  return Number.isSafeInteger(quantity) ? quantity : undefined
}

function formatQuantity(quantity: number, units: Units): string {
  const [unit, size] = Object.entries(units).find(([, size]) => quantity % size === 0) ?? ['', 1]
  return `${quantity / size}${unit}`
}
