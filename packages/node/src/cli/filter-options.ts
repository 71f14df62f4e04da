import { type Filter, filterWarnings, LIMITS, type Schema } from '@siftcast/schema'
import { type Command, Option } from 'commander'
import { UsageError } from '../base/input-errors.js'
import { readSmallFile } from '../input/small-file.js'
import { faultsOfFilter, fillFilter, readArguments, unusedArguments } from './filter-arguments.js'
import { repeatable } from './input-options.js'
import { printWarning } from './status-lines.js'

export interface FilterFlags {
  readonly filterFile?: string
  readonly arg?: readonly string[]
}

/** A valid filter whose `--arg` values take their types from a schema, which may be known only later. */
export type OpenFilter = (schema: Schema | undefined) => Filter

export function argumentOption(): Option {
  const description = 'fill in :name, with no quoting; name:string=5 forces text (repeatable)'
  return new Option('--arg <name=value>', description).argParser(repeatable)
}

export function addFilterOptions(command: Command): Command {
  return command
    .optionsGroup('Filter:')
    .option('--filter-file <file>', 'read the filter from this file')
    .addOption(argumentOption())
    .optionsGroup('Options:')
}

/** Reads and checks the filter of a command line. With neither a text nor a file, it matches everything. */
export async function openFilter(argument: string | undefined, flags: FilterFlags): Promise<OpenFilter> {
  const text = await filterText(argument, flags.filterFile)
  const readings = readArguments(flags.arg ?? [])
  fillFilter(text, readings, undefined)
  for (const name of unusedArguments(readings, faultsOfFilter(text)))
    printWarning(`--arg ${name} is unused: the filter has no :${name}`)
  return (schema) => fillFilter(text, readings, schema)
}

/** For commands that are pointless with no filter, where leaving it out is a slip. */
export function requireFilter(argument: string | undefined, flags: FilterFlags): void {
  if (argument !== undefined || flags.filterFile !== undefined) return
  throw new UsageError(`give a filter such as "mag >= 4", or --filter-file; "" matches everything`)
}

export function printFilterWarnings(filter: Filter, schema?: Schema): void {
  for (const warning of filterWarnings(filter, schema)) printWarning(warning)
}

async function filterText(argument: string | undefined, file: string | undefined): Promise<string> {
  if (file === undefined) return argument ?? ''
  if (argument !== undefined) throw new UsageError('there is both a filter and a --filter-file; give only one')
  const limit = { chars: LIMITS.filterBytes + 1, name: 'the filter size limit of 64 KiB (filterBytes)' }
  const text = (await readSmallFile(file, limit)).trim()
  if (text === '') printWarning(`${file} is empty, so the filter matches everything`)
  return text
}
