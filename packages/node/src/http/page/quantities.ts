const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 })
const short = new Intl.NumberFormat('en', { maximumFractionDigits: 1 })

export const count = (value: number): string => whole.format(value)

export const measure = (value: number): string => (value < 10 ? short : whole).format(value)

export const counted = (value: number, noun: string, plural = `${noun}s`): string =>
  `${count(value)} ${value === 1 ? noun : plural}`

export function scaleBytes(bytes: number): [amount: string, unit: string] {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  return [measure(bytes / 1024 ** power), ['B', 'KiB', 'MiB', 'GiB', 'TiB'][power] ?? 'B']
}

export const size = (bytes: number): string => scaleBytes(bytes).join(' ')

export const base64Bytes = (base64: string): number =>
  (base64.length * 3) / 4 - base64.slice(-2).replace(/[^=]/g, '').length

/** In UTC. A publisher's clock may give a number that is no date. */
export function instant(epochMs: number): string {
  const date = new Date(epochMs)
  return Number.isNaN(date.getTime()) ? String(epochMs) : date.toISOString()
}

/** In local time, with the date unless it is today. */
export function moment(epochMs: number): string {
  const date = new Date(epochMs)
  if (Number.isNaN(date.getTime())) return String(epochMs)
  const time = date.toTimeString().slice(0, 8)
  if (date.toDateString() === new Date().toDateString()) return time
  const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0'))
  return `${day.join('-')} ${time}`
}
