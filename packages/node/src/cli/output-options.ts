import type { Path } from '@siftcast/schema'
import { type Command, Option } from 'commander'
import { printable } from '../base/printable.js'
import { EventWriter, type EventWriterInit, LAYOUTS, outputFailure } from '../output/event-writer.js'
import { printWarning } from './status-lines.js'

export interface OutputFlags {
  readonly output: keyof typeof LAYOUTS
  readonly meta?: boolean
}

export function addOutputOptions(
  command: Command,
  meta = 'print {id, publisher, time, data, payload}, with the payload in base64',
): Command {
  const output = new Option('--output <format>', 'how events are printed').choices(Object.keys(LAYOUTS))
  return command
    .optionsGroup('Output:')
    .addOption(output.default('ndjson'))
    .option('--meta', meta)
    .optionsGroup('Options:')
}

/** A writer to stdout. The command must await its `flush` before it ends. */
export async function openOutput(
  flags: OutputFlags,
  init: Pick<EventWriterInit, 'columns' | 'live'>,
): Promise<EventWriter> {
  const layout = await LAYOUTS[flags.output]()
  return new EventWriter(process.stdout, { ...init, layout, meta: flags.meta === true, warn: printWarning })
}

/** The output columns of attributes. An array is one column, whatever is declared inside it. */
export function columnNames(attributes: readonly { readonly path: Path }[] = []): string[] {
  return attributes.flatMap(({ path }) => (path.every((step) => typeof step === 'string') ? path.join('.') : []))
}

/** Writes a command's result to stdout. It throws if that fails, unless the reader has merely gone. */
export async function printText(text: string): Promise<void> {
  const error = await new Promise<Error | null | undefined>((resolve) => process.stdout.write(text, resolve))
  const failure = error ? outputFailure(error) : undefined
  if (failure !== undefined) throw failure
}

export function printLines(lines: readonly string[]): Promise<void> {
  return printText(`${lines.map(printable).join('\n')}\n`)
}
