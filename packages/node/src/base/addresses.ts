import { peerIdFromString } from '@libp2p/peer-id'
import { multiaddr, type Multiaddr } from '@multiformats/multiaddr'
import { AddressError } from '../api/errors.js'

export type AddressUse = 'listen' | 'announce' | 'bootstrap'

const HOST_AND_PORT = /^(?:\[(?<ip6>[0-9a-f:.]+)\]|(?<host>[a-z0-9_][a-z0-9_.-]*)):(?<port>\d{1,5})$/i

function fromHostAndPort(text: string): Multiaddr {
  const { ip6, host, port } = HOST_AND_PORT.exec(text)?.groups ?? {}
  if (port === undefined) throw new Error('neither host:port nor a multiaddr')
  if (host === undefined) return multiaddr(`/ip6/${ip6 ?? ''}/tcp/${port}`)
  if (host.toLowerCase() === 'localhost') return multiaddr(`/ip4/127.0.0.1/tcp/${port}`)
  return multiaddr(`/${/^[\d.]+$/.test(host) ? 'ip4' : 'dns'}/${host}/tcp/${port}`)
}

/** `ws://host` and `wss://host`, with or without a port. A multiaddr has no place for the rest of a URL. */
function fromWebSocketUrl(text: string): Multiaddr {
  const { protocol, hostname, port, href, origin } = new URL(text)
  if (href !== `${origin}/`) throw new Error('more than a host and a port')
  const isSecure = protocol === 'wss:'
  // A certificate is for the name, so `localhost` stays one.
  const isName = isSecure && hostname === 'localhost'
  const tcpPort = port || (isSecure ? '443' : '80')
  const address = isName ? multiaddr(`/dns/localhost/tcp/${tcpPort}`) : fromHostAndPort(`${hostname}:${tcpPort}`)
  return address.encapsulate(isSecure ? '/tls/ws' : '/ws')
}

/** The peer that an address names, if it names one. */
export function peerOf(address: Multiaddr): string | undefined {
  const last = address.getComponents().at(-1)
  return last?.name === 'p2p' && last.value !== undefined ? peerIdFromString(last.value).toString() : undefined
}

export function withoutPeer(address: Multiaddr): Multiaddr {
  const components = address.getComponents()
  return components.at(-1)?.name === 'p2p' ? multiaddr(components.slice(0, -1)) : address
}

export function isRelayed(address: Multiaddr): boolean {
  return withoutPeer(address).getComponents().at(-1)?.name === 'p2p-circuit'
}

/** The peer that carries a connection to this address, unless it is direct. */
export function relayOf(address: Multiaddr): string | undefined {
  return isRelayed(address) ? peerOf(multiaddr(withoutPeer(address).getComponents().slice(0, -1))) : undefined
}

/** A name whose TXT records list addresses. */
export function isDnsaddr(address: Multiaddr): boolean {
  return address.getComponents()[0]?.name === 'dnsaddr'
}

export function needsTls(address: Multiaddr): boolean {
  return address.getComponents().some(({ name }) => name === 'wss' || name === 'tls')
}

function faultOf(address: Multiaddr, use: AddressUse): string | undefined {
  const [host, transport] = address.getComponents()
  if (isDnsaddr(address))
    return use === 'bootstrap' ? undefined : 'a /dnsaddr serves only to join; give one address, with its port'
  if (transport === undefined && host?.name !== 'unix') return 'it has no port; write it as in /ip4/127.0.0.1/tcp/4710'
  if (use === 'listen') {
    return host?.name.startsWith('dns') ? 'it has a host name; give an IP address, or 0.0.0.0 for all' : undefined
  }
  if (transport?.value === '0') return 'port 0 cannot be dialled; give the port that the peer printed'
  return undefined
}

/** Reads `host:port`, a `ws://` or `wss://` URL, or a multiaddr with or without a peer id. */
export function parseAddress(text: string, use: AddressUse): Multiaddr {
  const refuse = (fault: string): AddressError =>
    new AddressError(`bad ${use} address ${JSON.stringify(text)}: ${fault}`)
  let address: Multiaddr
  const isUrl = /^\s*wss?:\/\//i.test(text)
  try {
    const trimmed = text.trim()
    if (isUrl) address = fromWebSocketUrl(trimmed)
    else address = trimmed.startsWith('/') ? multiaddr(trimmed) : fromHostAndPort(trimmed)
    peerOf(address)
  } catch {
    if (isUrl) throw refuse('give the URL only a host and a port, as in ws://127.0.0.1:4711')
    throw refuse('write host:port, as in 127.0.0.1:4710, or a multiaddr, as in /ip4/127.0.0.1/tcp/4710')
  }
  const fault = faultOf(address, use)
  if (fault !== undefined) throw refuse(fault)
  return use === 'bootstrap' ? address : withoutPeer(address)
}

export function parseAddresses(texts: readonly string[] | undefined, use: AddressUse): Multiaddr[] {
  if (typeof texts === 'string') throw new AddressError(`${use} takes a list of addresses; put it in [ ]`)
  return (texts ?? []).map((text) => parseAddress(text, use))
}

/** The readable ones among addresses that came from another peer. */
export function readableAddresses(texts: readonly string[]): Multiaddr[] {
  return texts.flatMap((text) => {
    try {
      return [parseAddress(text, 'bootstrap')]
    } catch {
      return []
    }
  })
}

export const LISTEN_FAULTS = new Map([
  ['EADDRINUSE', 'the port is in use; stop what uses it, or give port 0 for a free one'],
  ['EADDRNOTAVAIL', 'this machine has no such address; give one of its own, or 0.0.0.0 for all'],
  ['EACCES', 'permission denied; give a port above 1023'],
])
