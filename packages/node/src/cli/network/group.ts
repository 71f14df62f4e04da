import { checkDomainName, closestName } from '@siftcast/schema'
import type { Command } from 'commander'
import type { BulkDomain } from '../../api/internal.js'
import type { GroupInfo } from '../../api/work.js'
import { quote, UsageError } from '../../base/input-errors.js'
import { grouped } from '../../base/printable.js'
import { groupNameOf } from '../../domain/group-options.js'
import { sinceMsOf } from '../../domain/replay.js'
import { withExamples } from '../flags.js'
import { printText } from '../output-options.js'
import { printStatus } from '../status-lines.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

const EXAMPLES = {
  list: 'siftcast group list images',
  reset: 'siftcast group reset images resize --since 2h',
  remove: 'siftcast group remove images resize',
}

export function addGroupCommands(program: Command): void {
  const group = program.command('group').description("list, reset or remove the groups that share a domain's events")
  withExamples(group, ...Object.values(EXAMPLES))
  const add = (name: keyof typeof EXAMPLES, description: string): Command =>
    withExamples(group.command(name), EXAMPLES[name])
      .description(description)
      .argument('<domain>', 'the name of the stream of events')
  const named = (command: Command): Command => command.argument('<name>', 'as given to sub --group')
  const commands = [
    add('list', "print each group's members, backlog, jobs in hand and retries")
      .option('--json', 'print one JSON object for each group')
      .action(list),
    named(add('reset', 'make a group start again from another time'))
      .requiredOption('--since <time>', 'an age such as 10m, a date-time, or all')
      .action(reset),
    named(add('remove', 'forget a group, and end its members')).action(remove),
  ]
  commands.forEach((command) => addNetworkOptions(command))
}

function withDomain(
  name: string,
  flags: NetworkFlags,
  work: (domain: BulkDomain, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  checkDomainName(name)
  return withPeer(flags, { work: async (peer, signal) => work(await peer.domain(name, { signal }), signal) })
}

function list(name: string, flags: NetworkFlags & { readonly json?: boolean }): Promise<void> {
  return withDomain(name, flags, async (domain, signal) => {
    const groups = await domain.groups({ signal })
    if (groups.length === 0) return printStatus(`note: ${name} has no groups`)
    if (flags.json) return printText(groups.map((each) => `${JSON.stringify(each)}\n`).join(''))
    const { alignRows } = await import('../../output/table.js')
    await printText(alignRows([['group', 'members', 'backlog', 'in hand', 'retries', 'filter'], ...groups.map(rowOf)]))
  })
}

function rowOf({ name, members, backlog, isCounting, inHand, retries, filter }: GroupInfo): string[] {
  return [name, grouped(members), grouped(backlog) + (isCounting ? '+' : ''), grouped(inHand), grouped(retries), filter]
}

function reset(name: string, group: string, flags: NetworkFlags & { readonly since: string }): Promise<void> {
  const since = sinceMsOf(flags.since)
  return change(name, group, flags, (domain, signal) => domain.resetGroup(group, { since, signal }))
}

function remove(name: string, group: string, flags: NetworkFlags): Promise<void> {
  return change(name, group, flags, (domain, signal) => domain.removeGroup(group, { signal }))
}

function change(
  name: string,
  group: string,
  flags: NetworkFlags,
  act: (domain: BulkDomain, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  groupNameOf(group)
  return withDomain(name, flags, (domain, signal) =>
    act(domain, signal).catch(async (error: unknown) => {
      if (!(error instanceof Error) || error.name !== 'UsageError') throw error
      const meant = closestName(
        group,
        (await domain.groups({ signal })).map((each) => each.name),
      )
      throw new UsageError(
        `${error.message}; ${meant === undefined ? 'see siftcast group list' : `did you mean ${quote(meant)}?`}`,
      )
    }),
  )
}
