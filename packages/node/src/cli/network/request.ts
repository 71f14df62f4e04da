import { formatDuration } from '@siftcast/schema'
import { WIRE_LIMITS } from '@siftcast/multicast'
import { type Command, InvalidArgumentError } from 'commander'
import { eventOfArguments } from '../../input/argument-events.js'
import { withExamples } from '../flags.js'
import { addOutputOptions, openOutput, type OutputFlags } from '../output-options.js'
import { addDomainOptions, type DomainFlags, schemaOfFlags } from './domain-options.js'
import { addNetworkOptions, type NetworkFlags, parsePositiveDuration } from './network-options.js'
import { readPayloadFile } from './payload-file.js'
import { withPeer } from './with-peer.js'

const FORMS = 'pairs such as currency=EUR, or one quoted JSON object'

interface RequestFlags extends NetworkFlags, DomainFlags, OutputFlags {
  readonly payload?: string
  readonly timeout?: number
}

export function addRequestCommand(program: Command): void {
  const command = program
    .command('request')
    .summary('ask a server, and print its reply')
    .description('send an event to one of the servers whose filter matches it, and print the reply')
    .argument('<domain>', 'the name that the servers serve')
    .argument('<event...>', `'{"a":1}', or pairs such as a=1 b=x`)
    .option('--payload <file>', "send this file's bytes with it; - is stdin")
    .option('--timeout <time>', 'wait this long for the reply (default: 10s)', parseTimeout)
    .action(request)
  withExamples(
    addNetworkOptions(addDomainOptions(addOutputOptions(command))),
    'siftcast request prices currency=EUR',
    `siftcast request thumbnails '{"width":200}' --payload gate.jpg --timeout 1m --meta`,
  )
}

function parseTimeout(text: string): number {
  const timeoutMs = parsePositiveDuration(text)
  if (timeoutMs <= WIRE_LIMITS.requestTimeoutMs) return timeoutMs
  throw new InvalidArgumentError(`Give ${formatDuration(WIRE_LIMITS.requestTimeoutMs)} at most`)
}

async function request(name: string, words: readonly string[], flags: RequestFlags): Promise<void> {
  const schema = await schemaOfFlags(name, flags)
  // Checked now so that a typo fails before joining, and again below with the network's schema.
  eventOfArguments(words, { schema }, FORMS)
  const payload = flags.payload === undefined ? undefined : await readPayloadFile(flags.payload)
  await withPeer(flags, {
    async work(peer, signal) {
      const domain = await peer.domain(schema ?? name, { payloadKey: flags.payloadKey, signal })
      const { json } = eventOfArguments(words, { schema: domain.schema }, FORMS)
      const reply = await domain.request(json, { payload, timeoutMs: flags.timeout, signal })
      const output = await openOutput(flags, { columns: () => [], live: false })
      await output.writeAll([[reply]])
      await output.flush()
    },
  })
}
