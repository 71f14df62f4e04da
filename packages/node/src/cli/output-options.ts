import type { Path } from '@siftcast/schema'
import { type Command, Option } from 'commander'
import { raceSignal } from 'race-signal'
import { UsageError } from '../base/input-errors.js'
import { printable } from '../base/printable.js'
import { EventWriter, type EventWriterInit, LAYOUTS, outputFailure } from '../output/event-writer.js'
import { printWarning } from './status-lines.js'

export interface OutputFlags {
  readonly output: keyof typeof LAYOUTS
  readonly bom?: boolean
  readonly meta?: boolean
  readonly cursor?: boolean
}

const abandoning = new AbortController()

/** Aborts when a command that was told to stop waits no longer for the readers of its stdout and stderr. */
export const outputAbandoned = abandoning.signal

/** Every wait for stdout throws `reason` from now on. */
export function abandonOutput(reason: Error): void {
  if (process.stdout.writableLength > 0) printWarning('nothing is reading the output, so the rest of it is not written')
  abandoning.abort(reason)
}

export function addFormatOptions(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .addOption(
      new Option('--output <format>', 'how events are printed').choices(Object.keys(LAYOUTS)).default('ndjson'),
    )
    .option('--bom', 'start CSV with a byte-order mark, by which Excel knows UTF-8')
    .hook('preAction', () => {
      const { output, bom } = command.opts<OutputFlags>()
      if (bom === true && output !== 'csv') throw new UsageError('--bom is for CSV; add --output csv')
    })
}

export function addOutputOptions(
  command: Command,
  meta = 'print {id, publisher, time, data, payload}, with the payload in base64',
): Command {
  return addFormatOptions(command).option('--meta', meta).optionsGroup('Options:')
}

/** A writer to stdout. The command must await its `flush` before it ends. */
export async function openOutput(
  flags: OutputFlags,
  init: Pick<EventWriterInit, 'columns' | 'live' | 'changes'>,
): Promise<EventWriter> {
  const layout = await LAYOUTS[flags.output]()
  const cursor = flags.cursor === true
  const meta = flags.meta === true || cursor
  return new EventWriter(process.stdout, {
    ...init,
    layout,
    meta,
    cursor,
    bom: flags.bom,
    warn: printWarning,
    signal: outputAbandoned,
  })
}

/** The output columns of attributes. An array is one column, whatever is declared inside it. */
export function columnNames(attributes: readonly { readonly path: Path }[] = []): string[] {
  return attributes.flatMap(({ path }) => (path.every((step) => typeof step === 'string') ? path.join('.') : []))
}

/** Writes a command's result to stdout. It throws if that fails, unless the reader has merely gone. */
export async function printText(text: string): Promise<void> {
  const written = new Promise<Error | null | undefined>((resolve) => process.stdout.write(text, resolve))
  const error = await raceSignal(written, outputAbandoned)
  const failure = error ? outputFailure(error) : undefined
  if (failure !== undefined) throw failure
}

export function printLines(lines: readonly string[]): Promise<void> {
  return printText(`${lines.map(printable).join('\n')}\n`)
}
