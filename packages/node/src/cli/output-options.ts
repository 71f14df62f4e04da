import { type Command, Option } from 'commander'
import { EventWriter, type EventWriterInit, type OutputFormat } from '../output/event-writer.js'
import { printWarning } from './status-lines.js'

export interface OutputFlags {
  readonly output: OutputFormat
  readonly meta?: boolean
}

export function addOutputOptions(
  command: Command,
  meta = 'print {id, publisher, time, data, payload}, with the payload in base64',
): Command {
  const output = new Option('--output <format>', 'how events are printed').choices(['ndjson', 'csv', 'table'])
  return command
    .optionsGroup('Output:')
    .addOption(output.default('ndjson'))
    .option('--meta', meta)
    .optionsGroup('Options:')
}

/** A writer to stdout. The command must await its `flush` before it ends. */
export function openOutput(flags: OutputFlags, init: Pick<EventWriterInit, 'columns' | 'live'> = {}): EventWriter {
  return new EventWriter(process.stdout, {
    ...init,
    format: flags.output,
    meta: flags.meta === true,
    warn: printWarning,
  })
}
