import { type Command, InvalidArgumentError, Option } from 'commander'
import { parseDurationFlag } from '../flags.js'
import { repeatable } from '../input-options.js'

/** Where `node` listens, and where other commands look for it. */
export const DEFAULT_ADDRESS = '127.0.0.1:4710'

/** The flags for connecting to a peer. */
export interface DialFlags {
  readonly bootstrap?: readonly string[]
  readonly discover?: boolean
  readonly networkKey?: string
  readonly connectTimeout?: number
}

/** The flags for running a peer. */
export interface NetworkFlags extends DialFlags {
  readonly listen?: readonly string[]
  readonly announce?: readonly string[]
  readonly dataDir?: string
  readonly identity?: string
  readonly payloadKey?: string
  readonly audit?: boolean
  readonly http?: string
  readonly httpToken?: string
  readonly tlsCert?: string
  readonly tlsKey?: string
  readonly peerLimit?: readonly string[]
}

/** An option such as `--data-dir` that `SIFTCAST_DATA_DIR` can also set. */
export function optionWithVariable(flags: string, description: string): Option {
  const option = new Option(flags, description)
  return option.env(`SIFTCAST_${option.name().toUpperCase().replaceAll('-', '_')}`)
}

/** Scripts and container files often set a variable to nothing, and mean that it is not set. */
export function forgetEmptyVariables(): void {
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith('SIFTCAST_') && value === '') Reflect.deleteProperty(process.env, name)
  }
  // Commander would take any value for "on".
  for (const name of ['SIFTCAST_DISCOVER', 'SIFTCAST_AUDIT']) {
    if (/^(0|false|no|off)$/i.test(process.env[name] ?? '')) Reflect.deleteProperty(process.env, name)
  }
}

export function addDialOptions(
  command: Command,
  { bootstrap = 'join through this peer', timeout = '10s' } = {},
): Command {
  return command
    .optionsGroup('Network:')
    .addOption(addressOption('--bootstrap <addr>', `${bootstrap}: host:port or a multiaddr`))
    .addOption(optionWithVariable('--discover', 'find peers on the local network, with no address'))
    .addOption(optionWithVariable('--network-key <file>', 'the key of a closed network'))
    .addOption(
      optionWithVariable(
        '--connect-timeout <time>',
        `give up on the network after this (default: ${timeout})`,
      ).argParser(parsePositiveDuration),
    )
    .optionsGroup('Options:')
}

export function addNetworkOptions(command: Command, { timeout = '10s', mayListen = true } = {}): Command {
  addDialOptions(command, { timeout }).optionsGroup('Network:')
  if (mayListen) {
    command
      .addOption(addressOption('--listen <addr>', 'be a full peer at this address; port 0 picks a free one'))
      .addOption(addressOption('--announce <addr>', 'have others dial this address, as with port forwarding'))
  }
  return command
    .addOption(optionWithVariable('--data-dir <dir>', 'keep the identity, known peers, history and positions here'))
    .addOption(optionWithVariable('--identity <file>', 'sign with this key'))
    .addOption(optionWithVariable('--payload-key <file>', 'encrypt and decrypt payloads with this key'))
    .addOption(optionWithVariable('--audit', 'check with the holders that no peer withholds events'))
    .addOption(optionWithVariable('--http <[host:]port>', 'serve a dashboard, metrics and an HTTP gateway'))
    .addOption(optionWithVariable('--http-token <token>', 'what HTTP clients must present; needed beyond loopback'))
    .addOption(optionWithVariable('--tls-cert <file>', 'serve the gateways and wss addresses with this certificate'))
    .addOption(optionWithVariable('--tls-key <file>', "the certificate's private key"))
    .addOption(
      optionWithVariable(
        '--peer-limit <name=value>',
        'set a limit, as in maxHistoryBytes=20GiB (repeatable)',
      ).argParser(repeatable),
    )
    .optionsGroup('Options:')
}

function addressOption(flags: string, description: string): Option {
  return optionWithVariable(flags, `${description} (repeatable)`).argParser(addAddresses)
}

/** A variable cannot be repeated, so one value may hold several addresses. */
function addAddresses(text: string, earlier: readonly string[] | undefined): string[] {
  const addresses = text.match(/[^\s,]+/g)
  if (addresses === null) throw new InvalidArgumentError(`Give an address such as ${DEFAULT_ADDRESS}`)
  return [...(earlier ?? []), ...addresses]
}

export function parsePositiveDuration(text: string): number {
  const ms = parseDurationFlag(text)
  if (ms === 0) throw new InvalidArgumentError('Give a duration above 0')
  return ms
}
