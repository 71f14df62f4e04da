import { printable as escapeControls } from '@siftcast/schema'

const SHORT_ESCAPES = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
])

/** Text on one line that a terminal shows and does not obey. The escapes are JSON's. */
export function printable(text: string): string {
  return escapeControls(text.replace(/[\n\r\t]/g, (char) => SHORT_ESCAPES.get(char) ?? char))
}

/** `1,707 events`, whatever the locale. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`
}

export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',')
}
