import { ATTRIBUTE_TYPES, type JsonObject, type Schema } from '@siftcast/schema'
import { type Command, InvalidArgumentError, Option } from 'commander'
import type { InputFlags, InputOptions } from '../input/options.js'
import { type InputEvent, type InputRow, readEvents } from '../input/read-events.js'
import { EXIT } from './failure.js'
import { Progress } from './progress.js'
import { printError, printStatus, printWarning } from './status-lines.js'

export type { InputFlags }

/** The flags of `InputFlags`. A command that takes its file as an argument leaves `--file` out. */
export function addInputOptions(command: Command, { withFile = true } = {}): Command {
  const choice = (flags: string, description: string, ...choices: string[]): Option =>
    new Option(flags, description).choices(choices)
  command.optionsGroup('Input:')
  if (withFile) command.option('--file <file>', 'read events from this file, gzipped or not; - is stdin')
  return command
    .addOption(
      choice(
        '--format <format>',
        'the format, where it is not told right; lines is plain text',
        'ndjson',
        'json',
        'csv',
        'lines',
      ),
    )
    .option('--type <name=type>', `a column's type: ${ATTRIBUTE_TYPES.join(', ')} (repeatable)`, addType)
    .option('--missing <text>', 'a CSV cell that means "no value", such as NA (repeatable)', repeatable)
    .option('--delimiter <char>', 'what separates CSV cells: one character, or "tab"', parseDelimiter)
    .option('--header-line <n>', 'the line that names the CSV columns', parseLineNumber)
    .addOption(choice('--decimal <mark>', 'the decimal mark of numbers', 'point', 'comma'))
    .addOption(choice('--date-order <order>', 'how to read a date like 01/02/2024', 'dmy', 'mdy'))
    .option('--encoding <name>', 'the text encoding, such as windows-1251')
    .optionsGroup('Options:')
}

/** Collects the values of a flag that may be given many times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value]
}

function addType(pair: string, earlier: InputFlags['type']): InputFlags['type'] {
  const equals = pair.lastIndexOf('=')
  const written = pair.slice(equals + 1).trim()
  const type = ATTRIBUTE_TYPES.find((name) => name === written.toLowerCase())
  if (equals < 1 || type === undefined) {
    throw new InvalidArgumentError(`Write NAME=TYPE, where TYPE is one of ${ATTRIBUTE_TYPES.join(', ')}`)
  }
  return new Map([...(earlier ?? []), [pair.slice(0, equals).trim(), type]])
}

function parseDelimiter(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t'
  if (!/^[^"\r\n]$/.test(text)) throw new InvalidArgumentError('Give one character, or "tab"')
  return text
}

function parseLineNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a line number, counted from 1')
  return Number(text)
}

/** The rows of `--file`, or else of stdin. What is guessed on the way is printed on stderr. */
export function openInput(
  flags: InputFlags,
  schema: Schema | undefined,
  more: Pick<InputOptions, 'onColumns' | 'signal' | 'hasEnvelopes'> = {},
): AsyncGenerator<InputRow[]> {
  if (flags.file === undefined && process.stdin.isTTY) printStatus('reading events from the keyboard; Ctrl-D ends')
  return readEvents({ ...flags, schema, note: printStatus, warn: printWarning, ...more })
}

/** Prints a row's line and cause, and makes the command exit 1 when it ends. */
export function reportBadRow({ line, reason }: { line: number; reason: string }): void {
  printError(`line ${line}: ${reason}`)
  process.exitCode = EXIT.badData
}

/** The events alone, with the bad rows reported on the way. No array is empty. */
export async function* goodEvents(input: AsyncIterable<InputRow[]> | InputRow[][]): AsyncGenerator<InputEvent[]> {
  for await (const rows of input) {
    const events: InputEvent[] = []
    for (const row of rows) {
      if (row.kind === 'bad') reportBadRow(row)
      else events.push(row)
    }
    if (events.length > 0) yield events
  }
}

/** Hands each good event to `tally` while it shows the progress, and gives their number. */
export async function readInto(
  tally: { add(data: JsonObject): void },
  input: AsyncIterable<InputRow[]>,
): Promise<number> {
  const progress = new Progress('read')
  for await (const events of goodEvents(input)) {
    for (const { data } of events) tally.add(data)
    progress.add(events.length)
  }
  progress.stop()
  return progress.count
}
