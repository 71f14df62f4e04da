import { checkDomainName, formatDuration, type Schema, schemaOf } from '@siftcast/schema'
import type { Command } from 'commander'
import { quote, UsageError } from '../../base/input-errors.js'
import { readSchemaFile } from '../../input/schema-file.js'
import { repeatable } from '../input-options.js'
import { schemaOption } from '../flags.js'
import { printWarning } from '../status-lines.js'
import { optionWithVariable, parsePositiveDuration } from './network-options.js'

export interface DomainFlags {
  readonly schema?: string
  readonly history?: number
  readonly latestBy?: readonly string[]
}

export function addDomainOptions(command: Command): Command {
  const history = optionWithVariable('--history <time>', 'announce a schema that only keeps events for this long')
  const latestBy = optionWithVariable('--latest-by <name>', 'with --history: also keep the newest event per value')
  return command
    .optionsGroup('Domain:')
    .addOption(schemaOption('announce this schema; without one, follow the one that others announce'))
    .addOption(history.argParser(parsePositiveDuration))
    .addOption(latestBy.argParser(repeatable))
    .optionsGroup('Options:')
}

/** Checks the domain's name, and gives the schema that the flags bring for it. */
export async function schemaOfFlags(name: string, flags: DomainFlags): Promise<Schema | undefined> {
  checkDomainName(name)
  if (/[=<>{]| (LIKE|IN|IS|BETWEEN|MATCHES) /.test(name)) {
    printWarning(
      `${quote(name)} is taken as the domain; if it is a filter or an event, put the domain's name before it`,
    )
  }
  const { schema: file, history, latestBy } = flags
  if (file !== undefined && (history ?? latestBy) !== undefined) {
    throw new UsageError('--history and --latest-by stand in for a schema; with --schema, put history in its file')
  }
  if (history !== undefined) return schemaOf({ name, history: { age: formatDuration(history), latestBy } })
  if (latestBy !== undefined) throw new UsageError('--latest-by needs a history; add one, as in --history 24h')
  if (file === undefined) return undefined
  const schema = await readSchemaFile(file)
  if (schema.name === name) return schema
  throw new UsageError(`${file} is the schema of ${quote(schema.name)}, not of ${quote(name)}; change one of the names`)
}
