import { hash, timingSafeEqual, X509Certificate } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'
import { isIP } from 'node:net'
import { hostname } from 'node:os'
import { UsageError } from '../api/errors.js'
import { quote } from '../base/input-errors.js'
import { isLoopback, type ServerAddress } from '../base/server-address.js'
import { HttpError } from './failure.js'

const HOST_HEADER = /^(?:\[(?<ip6>[0-9a-f:.]+)\]|(?<name>[a-z0-9_.-]+))(?::\d+)?$/
const NAME_IN_MULTIADDR = /^\/dns[46]?\/([^/]+)/

/** Digests have one length, so comparing them says nothing about the token's. */
const digestOf = (token: string): Buffer => hash('sha256', token, 'buffer')

function tokenIn(authorization = ''): string {
  const [scheme = '', credentials = ''] = authorization.split(/ +/)
  if (scheme.toLowerCase() === 'bearer') return credentials
  if (scheme.toLowerCase() !== 'basic') return ''
  const userAndPassword = Buffer.from(credentials, 'base64').toString()
  return userAndPassword.slice(userAndPassword.indexOf(':') + 1)
}

/** Keeps out strangers on the network, and the pages that a user's browser has open. Each check throws or passes. */
export class Guard {
  private readonly tokenDigest: Buffer | undefined
  private readonly certificate: X509Certificate | undefined

  constructor(
    private readonly address: ServerAddress,
    token: string | undefined,
    private readonly peerAddresses: () => string[],
    certificatePem?: string,
  ) {
    if (token === undefined && !isLoopback(address.ip)) {
      throw new UsageError(
        `--http on ${address.ip} would let the whole network publish and read; add --http-token, or give only a port`,
      )
    }
    if (token !== undefined && !/^[!-~]+$/.test(token)) {
      throw new UsageError('--http-token must be ASCII text without spaces; make one with: openssl rand -hex 16')
    }
    this.tokenDigest = token === undefined ? undefined : digestOf(token)
    this.certificate = certificatePem === undefined ? undefined : new X509Certificate(certificatePem)
  }

  /** A site can point its own name at this address, and would then count as the same origin. */
  checkHost({ host = '' }: IncomingHttpHeaders): void {
    const { ip6, name = ip6 ?? '' } = HOST_HEADER.exec(host.toLowerCase())?.groups ?? {}
    if (this.answersTo(name)) return
    const remedy = 'use the IP address in the URL, or give that name to --http'
    throw new HttpError('ERR_HOST', `this server does not answer to the host ${quote(host)}; ${remedy}`)
  }

  checkOrigin({ host = '', origin, 'sec-fetch-site': site }: IncomingHttpHeaders): void {
    // The browser's own verdict also holds behind a proxy that rewrites Host.
    if (site === 'same-origin') return
    const isOwn = origin === undefined || origin.replace(/^https?:\/\//, '') === host.toLowerCase()
    if (isOwn && (site === undefined || site === 'none')) return
    throw new HttpError('ERR_ORIGIN', 'pages of other origins are refused; let such a page run a peer of its own')
  }

  checkToken({ authorization }: IncomingHttpHeaders): void {
    if (this.tokenDigest === undefined || timingSafeEqual(digestOf(tokenIn(authorization)), this.tokenDigest)) return
    const remedy = 'send "Authorization: Bearer TOKEN", or give it as the password in a browser'
    throw new HttpError('ERR_TOKEN', `the token is ${authorization === undefined ? 'missing' : 'wrong'}; ${remedy}`)
  }

  /** Ignores the port, since tunnels and containers change it. */
  private answersTo(name: string): boolean {
    if (name === 'localhost' || name === this.address.urlHost || isLoopback(name)) return true
    // OpenSSL takes a leading dot for "any name below".
    if (/^\w/.test(name) && this.certificate?.checkHost(name) !== undefined) return true
    if (isLoopback(this.address.ip)) return false
    const announced = this.peerAddresses().map((address) => NAME_IN_MULTIADDR.exec(address)?.[1])
    return isIP(name) !== 0 || [hostname(), ...announced].some((each) => each?.toLowerCase() === name)
  }
}
