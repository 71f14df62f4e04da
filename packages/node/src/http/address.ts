import { lookup } from 'node:dns/promises'
import { BlockList, isIP } from 'node:net'
import { AddressError } from '../api/errors.js'
import { quote } from '../base/input-errors.js'

export interface HttpAddress {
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
export async function resolveHttpAddress(text: string): Promise<HttpAddress> {
  const refuse = (fault: string): AddressError => new AddressError(`bad --http address ${quote(text)}: ${fault}`)
  const { ip6, host = ip6 ?? '127.0.0.1', port } = OPTIONAL_HOST_AND_PORT.exec(text.trim())?.groups ?? {}
  if (port === undefined) throw refuse('write a port, as in 8080, or host:port, as in 127.0.0.1:8080')
  if (Number(port) > MAX_PORT) throw refuse(`a port is at most ${MAX_PORT}`)
  const name = host.toLowerCase()
  try {
    const ip = name === 'localhost' ? '127.0.0.1' : (await lookup(name)).address
    return { ip, port: Number(port), urlHost: urlHostOf(name) }
  } catch {
    throw refuse('the host name is unknown; give an IP address of this machine')
  }
}
