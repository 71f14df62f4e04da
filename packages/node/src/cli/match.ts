import type { Filter } from '@siftcast/schema'
import type { Command } from 'commander'
import { pipe } from 'it-pipe'
import { stat } from 'node:fs/promises'
import type { ColumnInfo } from '../input/options.js'
import type { InputEvent } from '../input/read-events.js'
import { readSchemaFile } from '../input/schema-file.js'
import { counted, grouped } from '../base/printable.js'
import { settleFilter } from './apparent-schema.js'
import { addFilterOptions, type FilterFlags, openFilter, printFilterWarnings, requireFilter } from './filter-options.js'
import { schemaOption, withExamples } from './flags.js'
import { addInputOptions, goodEvents, type InputFlags, openInput } from './input-options.js'
import { addOutputOptions, columnNames, openOutput, type OutputFlags } from './output-options.js'
import { Progress } from './progress.js'
import { printStatus, printWarning } from './status-lines.js'

type MatchFlags = FilterFlags & InputFlags & OutputFlags & { readonly schema?: string }

export function addMatchCommand(program: Command): void {
  const command = program
    .command('match')
    .description('print the events of a file or of stdin that match a filter, with no network')
    .argument('[filter]', 'such as "mag >= 4.5"; "" matches everything')
    .addOption(schemaOption('type and check the events by this schema'))
    .action(match)
  addOutputOptions(addInputOptions(addFilterOptions(command)), 'print {line, data}')
  withExamples(
    command,
    `siftcast match "mag >= 4.5 AND net = 'us'" --file examples/earthquakes.csv --output table`,
    `siftcast match "place LIKE :end" --arg "end=%Hawaii" --file examples/earthquakes.csv`,
    `tail -f app.ndjson | siftcast match "level = 'error'"`,
  )
}

async function match(filterText: string | undefined, flags: MatchFlags): Promise<void> {
  requireFilter(filterText, flags)
  const open = await openFilter(filterText, flags)
  if (flags.file === undefined && filterText !== undefined && (await isPlainFile(filterText))) {
    printWarning(
      `${filterText} is taken as the filter, and stdin as the input; to read that file, write "" --file before it`,
    )
  }
  const schema = flags.schema === undefined ? undefined : await readSchemaFile(flags.schema)
  let columns: readonly ColumnInfo[] | undefined
  // Events from a file are held back for a while, so that a header can take in the columns of many.
  const output = await openOutput(flags, {
    columns: () => columnNames(columns ?? schema?.attributes),
    live: flags.output === 'ndjson' || !(await isPlainFile(flags.file)),
  })
  const input = openInput(flags, schema, { signal: output.closed, onColumns: (found) => (columns = found) })

  const progress = new Progress('read')
  let matches = 0
  async function* select(batches: AsyncIterable<InputEvent[]>): AsyncGenerator<InputEvent[]> {
    let filter: Filter | undefined
    for await (const events of batches) {
      filter ??= settleFilter(open, schema, { events, columns, type: flags.type })
      const settled = filter
      if (!process.stdout.isTTY) progress.add(events.length)
      const matching = events.filter(({ data }) => settled.matches(data))
      matches += matching.length
      yield matching
    }
    if (filter === undefined) printFilterWarnings(open(schema), schema)
  }
  try {
    if (!(await pipe(input, goodEvents, select, (batches) => output.writeAll(batches)))) return
  } finally {
    progress.stop()
    await output.flush()
  }
  if (process.stderr.isTTY && matches === 0) printStatus('no event matches')
  else if (process.stderr.isTTY && progress.count > 0) {
    printStatus(`${grouped(matches)} of ${counted(progress.count, 'event')} match`)
  }
}

async function isPlainFile(path: string | undefined): Promise<boolean> {
  return path !== undefined && (await stat(path).catch(() => undefined))?.isFile() === true
}
