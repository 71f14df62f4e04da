import { domainsOf, filterToReview, filterWarnings, LIMITS, parseQuery } from '@siftcast/schema'
import type { ParsedQuery, Schemas } from '@siftcast/schema'
import { UsageError } from '../base/input-errors.js'
import { readSmallFile } from '../input/small-file.js'
import { bestReading, readArguments, unusedArguments, type Faults } from './filter-arguments.js'
import { printWarning } from './status-lines.js'

export interface QueryTextFlags {
  readonly queryFile?: string
  readonly arg?: readonly string[]
}

/** A valid query whose `--arg` values take their types from schemas, which may be known only later. */
export type OpenQuery = (schemas?: Schemas) => ParsedQuery

export async function openQuery(argument: string | undefined, flags: QueryTextFlags): Promise<OpenQuery> {
  const text = await queryText(argument, flags.queryFile)
  const readings = readArguments(flags.arg ?? [])
  const faultsUnder =
    (schemas?: Schemas): Faults =>
    (args) => {
      const query = parseQuery(text, args)
      return domainsOf(query).flatMap((domain) => filterWarnings(filterToReview(query, domain), schemas?.(domain)))
    }
  const open: OpenQuery = (schemas) => parseQuery(text, bestReading(readings, faultsUnder(schemas)).args)
  open()
  for (const name of unusedArguments(readings, faultsUnder()))
    printWarning(`--arg ${name} is unused: the query has no :${name}`)
  return open
}

async function queryText(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument !== undefined && file !== undefined)
    throw new UsageError('there is both a query and a --query-file; give only one')
  if (argument !== undefined) return argument
  if (file === undefined) throw new UsageError('give a query such as "SELECT mag FROM quakes", or --query-file')
  return readSmallFile(file, { chars: LIMITS.filterBytes + 1, name: 'the query size limit of 64 KiB (filterBytes)' })
}
