import type { Warning } from '../api/peer.js'
import { printable } from '../base/printable.js'
import { paint } from '../output/colour.js'

export const LOG_FORMATS = ['text', 'json']

type Level = 'info' | 'warning' | 'error'

const COLOURS = { warning: 'yellow', error: 'red' } as const
/** Status lines that tell of trouble under a word of their own. */
const TROUBLE = /^(gap|offline):/

let isJson = false
let isTransientShown = false

export function setLogFormat(format: string | undefined): void {
  isJson = format === 'json'
}

function writeLine(line: string): void {
  clearTransient()
  process.stderr.write(`${line}\n`)
}

function writeJson(level: Level, message: string, details?: object): void {
  writeLine(printable(JSON.stringify({ time: new Date().toISOString(), level, message, ...details })))
}

function printLabelled(level: keyof typeof COLOURS, text: string, details: object): void {
  if (isJson) writeJson(level, text, details)
  else writeLine(`${paint(COLOURS[level], `${level}:`, process.stderr)} ${printable(text)}`)
}

/** One line on stderr. Whatever the text holds, a terminal only shows it. */
export function printStatus(text: string): void {
  if (isJson) writeJson(TROUBLE.test(text) ? 'warning' : 'info', text)
  else writeLine(printable(text))
}

export function printWarning(text: string): void {
  printLabelled('warning', text, {})
}

export function printPeerWarning({ kind, message }: Warning): void {
  printLabelled('warning', message, { kind })
}

export function printError(text: string): void {
  printLabelled('error', text, {})
}

/** `caret` is the part of a filter around its fault, and a `^` under that. */
export function printFailure(text: string, details: { code: string | undefined; caret: string | undefined }): void {
  printLabelled('error', text, details)
  if (!isJson) for (const line of details.caret?.split('\n') ?? []) printStatus(`  ${line}`)
}

export function noteNoAudience(domain: string): void {
  printStatus(`note: ${domain} has no subscribers and no history, so these events reach nobody`)
}

/** On a terminal, shows a line that the next one replaces. */
export function printTransient(text: string): void {
  if (isJson || !process.stderr.isTTY || process.env.TERM === 'dumb') return
  clearTransient()
  process.stderr.write(printable(text).slice(0, (process.stderr.columns || 80) - 1))
  isTransientShown = true
}

export function clearTransient(): void {
  if (!isTransientShown) return
  process.stderr.cursorTo(0)
  process.stderr.clearLine(1)
  isTransientShown = false
}
