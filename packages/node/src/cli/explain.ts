import { DEFAULT_SETTINGS } from '@siftcast/multicast'
import {
  bindFilter,
  type Filter,
  grouped,
  HOME_CELLS,
  lookUpOf,
  type Plan,
  planFilter,
  rendezvousOf,
  type Schema,
  utf8Length,
} from '@siftcast/schema'
import type { Command } from 'commander'
import { readSchemaFile } from '../input/schema-file.js'
import { counted } from '../base/printable.js'
import { addFilterOptions, type FilterFlags, openFilter, printFilterWarnings, requireFilter } from './filter-options.js'
import { schemaOption, withExamples } from './flags.js'
import { addInputOptions, type InputFlags, openInput, readInto } from './input-options.js'
import { printLines, printText } from './output-options.js'
import { indexName, Spread } from './spread.js'

/** Words and trigrams take a few steps for each byte. Far more means that something is read again and again. */
const ORDINARY_SCAN_COST = 16

type ExplainFlags = FilterFlags & InputFlags & { readonly schema: string }

export function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .description(
      'show the index, cells and trees that a filter gets, and what it costs; with --file, how the events spread over the cells',
    )
    .summary('show where a filter goes, and what it costs')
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
  const written = (await openFilter(filterText, flags))(schema)
  printFilterWarnings(written, schema)
  const filter = bindFilter(written, schema)
  const plan = planFilter(filter, schema)
  await printLines(describePlan(filter, plan, schema))
  if (flags.file === undefined && flags.format === undefined) return

  const spread = new Spread(schema, filter, plan)
  await readInto(spread, openInput(flags, schema))
  await printText(await spread.describe())
}

function describePlan(filter: Filter, plan: Plan, schema: Schema): string[] {
  const { index, cells } = plan
  const heading = `filter  ${filter.text || '(matches everything)'}`
  if (cells.length === 0) return [heading, 'index   none: no event can match', 'cells   none']
  const misfit = schema.order === 'total' ? 'a total order uses no index' : 'no index narrows this filter enough'
  const reason = schema.indices.length === 0 ? 'the schema has no indices' : misfit
  return [
    heading,
    `index   ${index === undefined ? `home, by publisher: ${reason}` : indexName(index)}`,
    `cells   ${cells.length} of ${index?.cellCount ?? HOME_CELLS}`,
    ...(index === undefined ? [] : cells.map((cell) => `          ${index.describeCell(cell)}`)),
    "order   each publisher's events arrive in order",
    `trees   ${describeTrees(plan)}`,
    `cost    ${describeMatching(filter)}`,
    `        ${counted(utf8Length(filter.text), 'byte')} on each link up the tree, unless a wider filter is there already`,
    '        nothing for publishers, which send each event once whoever subscribes',
  ]
}

function describeTrees(plan: Plan): string {
  const homes = `the ${HOME_CELLS} home trees`
  const cell = rendezvousOf(plan)
  if (plan.index === undefined) return homes
  if (cell === undefined) return `${homes}: its cells hold too many of the events for one tree`
  const from = `from ${DEFAULT_SETTINGS.minPeersForIndices} full neighbours on`
  return `1, that of ${plan.index.describeCell(cell)}, ${from}; in a smaller network, ${homes}`
}

function describeMatching(filter: Filter): string {
  if (filter.text === '') return 'no matching: events pass unread'
  const steps = `up to ${counted(filter.cost, 'step')}${describeScan(filter)}`
  switch (lookUpOf(filter)) {
    case 'exact':
      return 'a look-up per event, shared with all other filters'
    case 'partial':
      return `a shared look-up per event, then ${steps} for the events that pass it`
    case 'none':
      return `${steps} for every event; an =, a range, a tag, a word or a circle joined by AND would spare most of them`
  }
}

function describeScan({ scanCost }: Filter): string {
  if (scanCost > ORDINARY_SCAN_COST) return ` and ${grouped(Math.ceil(scanCost))} for each byte of the event`
  return scanCost > 0 ? ' and a scan of the text or array' : ''
}
