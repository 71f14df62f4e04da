import { checkDomainName, filter, pathOfName, readPath, spellPath, type JsonObject } from '@siftcast/schema'
import type { Command } from 'commander'
import type { BulkDomain } from '../../api/internal.js'
import { printable } from '../../base/printable.js'
import { schemaOfKey } from '../../domain/removal.js'
import { eventOfArguments } from '../../input/argument-events.js'
import { withExamples } from '../flags.js'
import { printStatus } from '../status-lines.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

const FORMS = 'pairs such as id=bus7, or one quoted JSON object'

export function addRemoveCommand(program: Command): void {
  const command = program
    .command('remove')
    .summary("remove a key's latest value")
    .description("remove a key's latest value, and wait until that is acknowledged; earlier events stay")
    .argument('<domain>', 'the name of the stream of events')
    .argument('<key...>', `its latestBy attributes: pairs such as id=bus7, or '{"id":"bus7"}'`)
    .action(remove)
  withExamples(addNetworkOptions(command), 'siftcast remove fleet id=bus7', `siftcast remove orders '{"id":"0042"}'`)
}

async function remove(name: string, words: readonly string[], flags: NetworkFlags): Promise<void> {
  checkDomainName(name)
  // Read now so that a typo fails before joining, and again below with the types of the network's schema.
  eventOfArguments(words, {}, FORMS)
  await withPeer(flags, {
    // The only filter is that of `lacksValue`.
    omitsWarning: 'filter',
    async work(peer, signal) {
      const domain = await peer.domain(name, { signal })
      const { json, data } = eventOfArguments(words, { schema: schemaOfKey(name, domain.schema) })
      const hadNone = await lacksValue(domain, data, signal)
      await domain.remove(json, { signal })
      if (hadNone) printStatus(printable(`note: ${name} had no latest value for ${json}; check its spelling and type`))
    },
  })
}

/** False in doubt, and for a key that one look-up cannot find. */
async function lacksValue(domain: BulkDomain, key: JsonObject, signal: AbortSignal): Promise<boolean> {
  const conditions: string[] = []
  for (const path of domain.schema?.history?.latestBy.map(pathOfName) ?? []) {
    const value = readPath(key, path)
    if (value === undefined || typeof value === 'object') return false
    if (typeof value === 'number' && !Number.isSafeInteger(value)) return false
    conditions.push(`${spellPath(path)} = ${filter`${value}`}`)
  }
  let isWhole = true
  const found = await domain.openFetch(conditions.join(' AND '), {
    latest: true,
    signal,
    onGap: () => (isWhole = false),
  })
  try {
    return (await found.read()) === undefined && isWhole
  } finally {
    await found.close()
  }
}
