import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { BlockList, isIP, type Server } from 'node:net'
import { AddressError, ListenError } from '../api/errors.js'
import { LISTEN_FAULTS } from './addresses.js'
import { codeOf, messageOf, quote } from './input-errors.js'

export interface ServerAddress {
  ip: string
  port: number
  /** The host as a URL on this machine would spell it. */
  urlHost: string
}

const OPTIONAL_HOST_AND_PORT = /^(?:\[(?<ip6>[0-9a-f:.]+)\]:|(?<host>[a-z0-9_][a-z0-9_.-]*):)?(?<port>\d{1,5})$/i
const MAX_PORT = 65_535

const loopback = new BlockList()
loopback.addSubnet('127.0.0.0', 8)
loopback.addAddress('::1', 'ipv6')

export function isLoopback(ip: string): boolean {
  return isIP(ip) !== 0 && loopback.check(ip, isIP(ip) === 6 ? 'ipv6' : 'ipv4')
}

function urlHostOf(host: string): string {
  if (host === '0.0.0.0') return '127.0.0.1'
  if (host === '::') return '[::1]'
  return isIP(host) === 6 ? `[${host}]` : host
}

/** Reads `[HOST:]PORT`. A name is looked up once, so the address that is judged is the one that is bound. */
export async function resolveServerAddress(flag: string, text: string, usualPort: number): Promise<ServerAddress> {
  const refuse = (fault: string): AddressError => new AddressError(`bad ${flag} address ${quote(text)}: ${fault}`)
  const { ip6, host = ip6 ?? '127.0.0.1', port } = OPTIONAL_HOST_AND_PORT.exec(text.trim())?.groups ?? {}
  if (port === undefined) throw refuse(`write a port, as in ${usualPort}, or host:port, as in 127.0.0.1:${usualPort}`)
  if (Number(port) > MAX_PORT) throw refuse(`a port is at most ${MAX_PORT}`)
  const name = host.toLowerCase()
  try {
    const ip = name === 'localhost' ? '127.0.0.1' : (await lookup(name)).address
    return { ip, port: Number(port), urlHost: urlHostOf(name) }
  } catch {
    throw refuse('the host name is unknown; give an IP address of this machine')
  }
}

/** Gives the port that was taken. */
export async function listen(
  server: Server,
  { ip, urlHost, port }: ServerAddress,
  protocol: string,
  backlog?: number,
): Promise<number> {
  try {
    await once(server.listen(port, ip, backlog), 'listening')
  } catch (cause) {
    const fault = LISTEN_FAULTS.get(codeOf(cause) ?? '') ?? messageOf(cause)
    throw new ListenError(`cannot serve ${protocol} on ${urlHost}:${port}: ${fault}`, { cause })
  }
  const bound = server.address()
  return typeof bound === 'object' && bound !== null ? bound.port : port
}
