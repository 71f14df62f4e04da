import type { LaunchedPeer } from '../api/internal.js'
import { quote } from '../base/input-errors.js'
import { dashboardFile, overviewOf } from './dashboard.js'
import { send, sendJson, type Exchange } from './exchange.js'
import { HttpError } from './failure.js'
import { GatewayDomains } from './gateway/domains.js'
import { Intake } from './gateway/intake.js'
import { Streams } from './gateway/streams.js'
import type { Guard } from './guard.js'
import { METRICS_TYPE, renderMetrics } from './metrics.js'

const EVENTS_PATH = /^\/domains\/([^/]+)\/events$/

function allow({ request, response }: Exchange, ...methods: string[]): void {
  if (methods.includes(request.method ?? '')) return
  response.setHeader('Allow', methods.join(', '))
  throw new HttpError('ERR_METHOD', `this route does not take ${request.method ?? ''}; use ${methods.join(' or ')}`)
}

function decodeName(encoded: string): string {
  try {
    return decodeURIComponent(encoded)
  } catch {
    throw new HttpError('ERR_USAGE', `the domain ${quote(encoded)} is not percent-encoded UTF-8; write % as %25`)
  }
}

/** Which guards a request must pass, and who answers it. */
export class Routes {
  private readonly intake: Intake
  private readonly streams: Streams

  constructor(
    private readonly peer: LaunchedPeer,
    private readonly guard: Guard,
  ) {
    const domains = new GatewayDomains(peer)
    this.intake = new Intake(domains)
    this.streams = new Streams(domains)
  }

  async serve(exchange: Exchange): Promise<void> {
    const { request, response, path } = exchange
    const { headers } = request
    this.guard.checkHost(headers)
    // A link on any page may lead to the dashboard, which does nothing until its user acts.
    if (path !== '/' || headers['sec-fetch-dest'] !== 'document') this.guard.checkOrigin(headers)
    if (path !== '/healthz') this.guard.checkToken(headers)

    const [, domain] = EVENTS_PATH.exec(path) ?? []
    if (domain !== undefined) {
      allow(exchange, 'GET', 'POST')
      return (request.method === 'POST' ? this.intake : this.streams).serve(exchange, decodeName(domain))
    }
    const { status, type, body } = await this.read(path)
    allow(exchange, 'GET', 'HEAD')
    if (type === undefined) sendJson(response, status, body)
    else send(response, status, type, body)
  }

  private async read(path: string): Promise<Answer> {
    switch (path) {
      case '/healthz': {
        const { ready, online } = this.peer.status()
        const health = ready ? (online ? 'ok' : 'offline') : 'joining'
        return { status: health === 'ok' ? 200 : 503, body: { status: health } }
      }
      case '/metrics':
        return { status: 200, type: METRICS_TYPE, body: await renderMetrics(this.peer.status(), this.streams.size) }
      case '/dashboard/overview':
        return { status: 200, body: overviewOf(this.peer.status()) }
    }
    const file = await dashboardFile(path)
    if (file !== undefined) return { status: 200, ...file }
    const known = '/, /metrics, /healthz and /domains/NAME/events'
    throw new HttpError('ERR_NOT_FOUND', `there is nothing at ${quote(path)}; the routes are ${known}`)
  }
}

/** JSON, unless it names a type. */
type Answer = { status: number } & ({ type?: undefined; body: object } | { type: string; body: string | Buffer })
