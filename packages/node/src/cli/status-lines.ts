import { printable } from '../base/printable.js'
import { paint } from '../output/colour.js'

let isTransientShown = false

function writeLine(line: string): void {
  clearTransient()
  process.stderr.write(`${line}\n`)
}

/** One line on stderr. Whatever the text holds, a terminal only shows it. */
export function printStatus(text: string): void {
  writeLine(printable(text))
}

export function printWarning(text: string): void {
  writeLine(`${paint('yellow', 'warning:', process.stderr)} ${printable(text)}`)
}

export function printError(text: string): void {
  writeLine(`${paint('red', 'error:', process.stderr)} ${printable(text)}`)
}

export function noteNoAudience(domain: string): void {
  printStatus(`note: ${domain} has no subscribers and no history, so these events reach nobody`)
}

/** On a terminal, shows a line that the next one replaces. */
export function printTransient(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return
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
