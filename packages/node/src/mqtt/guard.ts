import { hash, timingSafeEqual } from 'node:crypto'
import { UsageError } from '../base/input-errors.js'
import { isLoopback } from '../base/server-address.js'

/** Digests have one length, so comparing them says nothing about the password's. */
const digestOf = (password: string | Buffer): Buffer => hash('sha256', password, 'buffer')

/** Keeps out strangers on the network, and the pages that a user's browser has open. */
export class Guard {
  private readonly digest: Buffer | undefined

  constructor(ip: string, password: string | undefined) {
    if (password === undefined && !isLoopback(ip)) {
      throw new UsageError(
        `--mqtt on ${ip} would let the whole network publish and read; add --mqtt-password, or give only a port`,
      )
    }
    if (password === '') throw new UsageError('--mqtt-password is empty; make one with: openssl rand -hex 16')
    this.digest = password === undefined ? undefined : digestOf(password)
  }

  acceptsPassword(password: Buffer | undefined): boolean {
    return this.digest === undefined || (password !== undefined && timingSafeEqual(digestOf(password), this.digest))
  }

  /** Any page can open a WebSocket to loopback. With no password, only those from this machine may. */
  acceptsOrigin(origin: string | undefined): boolean {
    if (origin === undefined || this.digest !== undefined) return true
    const host = URL.canParse(origin) ? new URL(origin).hostname : ''
    return host === 'localhost' || isLoopback(host.replace(/^\[|\]$/g, ''))
  }
}
