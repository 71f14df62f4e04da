import { styleText } from 'node:util'
import { printable } from '../base/printable.js'

let isTransientShown = false

/** https://no-color.org: any value but the empty one turns colour off. */
function paint(colour: 'red' | 'yellow', text: string): string {
  const isWanted = process.stderr.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb'
  return isWanted ? styleText(colour, text, { validateStream: false }) : text
}

function writeLine(line: string): void {
  clearTransient()
  process.stderr.write(`${line}\n`)
}

/** One line on stderr. Whatever the text holds, a terminal only shows it. */
export function printStatus(text: string): void {
  writeLine(printable(text))
}

export function printWarning(text: string): void {
  writeLine(`${paint('yellow', 'warning:')} ${printable(text)}`)
}

export function printError(text: string): void {
  writeLine(`${paint('red', 'error:')} ${printable(text)}`)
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
