import { bindFilter, type Filter, HOME_CELLS, type Index, type Plan, planFilter, type Schema } from '@siftcast/schema'
import type { Command } from 'commander'
import { readSchemaFile } from '../input/schema-file.js'
import { counted, printable } from '../output/printable.js'
import { addFilterOptions, type FilterFlags, printFilterWarnings, readFilter, requireFilter } from './filter-options.js'
import { withExamples } from './help.js'
import { addInputOptions, goodEvents, type InputFlags, openInput } from './input-options.js'
import { printText } from './print-text.js'
import { Progress } from './progress.js'
import { schemaOption } from './schema-option.js'
import { indexName, Spread } from './spread.js'

type ExplainFlags = FilterFlags & InputFlags & { readonly schema: string }

export function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .description(
      'show the index, cells and order that a filter gets; with --file, how the events spread over the cells',
    )
    .summary('show the index, cells and order that a filter gets')
    .argument('[filter]', 'such as "mag >= 4.5"')
    .addOption(schemaOption("the domain's schema").makeOptionMandatory())
    .action(explain)
  withExamples(
    addInputOptions(addFilterOptions(command)),
    'siftcast explain "mag >= 4.5" --schema examples/quakes.yaml',
    `siftcast explain "net = 'ak'" --schema examples/quakes.yaml --file examples/earthquakes.csv`,
  )
}

async function explain(filterText: string | undefined, flags: ExplainFlags): Promise<void> {
  requireFilter(filterText, flags)
  const schema = await readSchemaFile(flags.schema)
  const written = await readFilter(filterText, flags, schema)
  printFilterWarnings(written, schema)
  const filter = bindFilter(written, schema)
  const plan = planFilter(filter, schema)
  await printText(`${describePlan(filter, plan, schema).map(printable).join('\n')}\n`)
  if (flags.file === undefined && flags.format === undefined) return

  const spread = new Spread(schema, filter, plan)
  const progress = new Progress('read')
  for await (const events of goodEvents(openInput(flags, schema))) {
    for (const { data } of events) spread.add(data)
    progress.add(events.length)
  }
  progress.stop()
  await printText(spread.describe())
}

function describePlan(filter: Filter, { index, cells }: Plan, schema: Schema): string[] {
  const heading = `filter  ${filter.text || '(matches everything)'}`
  if (cells.length === 0) return [heading, 'index   none: no event can match', 'cells   none']
  if (index === undefined) {
    const reason = schema.indices.length === 0 ? 'the schema has no indices' : 'no index narrows this filter enough'
    return [
      heading,
      `index   home, by publisher: ${reason}`,
      `cells   ${cells.length} of ${HOME_CELLS}`,
      "order   each publisher's events arrive in order",
    ]
  }
  return [
    heading,
    `index   ${indexName(index)}`,
    `cells   ${cells.length} of ${index.cellCount}`,
    ...cells.map((cell) => `          ${index.describeCell(cell)}`),
    `order   ${describeOrder(index, cells)}`,
  ]
}

function describeOrder(index: Index, cells: readonly number[]): string {
  if (cells.length === 1) return "each publisher's events arrive in order, since they share one cell"
  const within = `each publisher's events arrive in order within each of the ${counted(cells.length, 'cell')}`
  return `${within}; --ordered keeps their order throughout, by using the home index instead of ${indexName(index)}`
}
