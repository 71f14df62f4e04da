import { checkDomainName, closestName } from '@siftcast/schema'
import type { Command } from 'commander'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { quote, UsageError } from '../base/input-errors.js'
import { sinceMsOf } from '../domain/replay.js'
import { NAMES } from '../store/layout.js'
import type { DurableEntry, DurableStores } from '../store/store.js'
import { withExamples } from './flags.js'
import { optionWithVariable } from './network/network-options.js'
import { printText } from './output-options.js'
import { printStatus } from './status-lines.js'
import { userDirectory } from './user-directory.js'

interface DurableFlags {
  readonly dataDir?: string
}

const EXAMPLES = {
  list: 'siftcast durable list',
  reset: 'siftcast durable reset logs alerts --since 2h',
  remove: 'siftcast durable remove logs alerts --data-dir ./worker',
}

export function addDurableCommands(program: Command): void {
  const durable = program.command('durable').description('list, reset or remove the positions of durable subscriptions')
  withExamples(durable, ...Object.values(EXAMPLES))
  const add = (name: keyof typeof EXAMPLES, description: string): Command =>
    withExamples(durable.command(name), EXAMPLES[name])
      .description(description)
      .addOption(
        optionWithVariable('--data-dir <dir>', "where the positions are kept (default: this user's directory)"),
      )
  const named = (command: Command): Command =>
    command.argument('<domain>', 'the name of the stream of events').argument('<name>', 'as given to sub --durable')

  add('list', 'print the durable names on this disk').action(list)
  named(add('reset', 'make a durable name resume from another time'))
    .requiredOption('--since <time>', 'an age such as 10m, a date-time, or all')
    .action(reset)
  named(add('remove', "forget a durable name's position")).action(remove)
}

/** Undefined if there is nothing in the directory, which is then left as it is. */
async function openStores({ dataDir }: DurableFlags): Promise<{ path: string; stores: DurableStores | undefined }> {
  if (dataDir !== undefined && !existsSync(dataDir))
    throw new UsageError(`there is no directory ${dataDir}; check the path`)
  const path = dataDir ?? userDirectory()
  const { openDataDirectory } = await import('../store/data-directory.js')
  return {
    path,
    stores: existsSync(join(path, NAMES.durable)) ? (await openDataDirectory(path)).durables : undefined,
  }
}

async function storesWith(domain: string, name: string, flags: DurableFlags): Promise<DurableStores> {
  checkDomainName(domain)
  const { path, stores } = await openStores(flags)
  if (stores?.has(domain, name)) return stores
  const names = ((await stores?.list()) ?? []).flatMap((entry) => (entry.domain === domain ? (entry.name ?? []) : []))
  const meant = closestName(name, names)
  const remedy = meant === undefined ? 'check siftcast durable list, and --data-dir' : `did you mean ${quote(meant)}?`
  throw new UsageError(`${domain} has no durable name ${quote(name)} in ${path}; ${remedy}`)
}

async function list(flags: DurableFlags): Promise<void> {
  const { path, stores } = await openStores(flags)
  const entries = (await stores?.list()) ?? []
  if (entries.length === 0) return printStatus(`note: there are no durable names in ${path}`)
  const { alignRows } = await import('../output/table.js')
  await printText(alignRows([['domain', 'name', 'last used'], ...entries.map(rowOf).sort()]))
  if (entries.every(({ name }) => name !== undefined)) return
  printStatus(
    'note: an earlier release kept no names, so ? stands for one until it is next used; reset and remove take it',
  )
}

function rowOf({ domain = '?', name, path, usedMs }: DurableEntry): string[] {
  return [domain, name ?? '?', new Date(usedMs).toISOString(), name === undefined ? path : '']
}

async function reset(domain: string, name: string, flags: DurableFlags & { readonly since: string }): Promise<void> {
  const sinceMs = sinceMsOf(flags.since)
  const stores = await storesWith(domain, name, flags)
  const { positionSince } = await import('@siftcast/multicast')
  const { SavedPosition } = await import('../domain/saved-position.js')
  const saved = await SavedPosition.open(await stores.open(domain, name, 'stop its subscriber first'))
  await saved.save(positionSince(sinceMs, Date.now())).finally(() => saved.close())
}

async function remove(domain: string, name: string, flags: DurableFlags): Promise<void> {
  await (await storesWith(domain, name, flags)).remove(domain, name)
}
