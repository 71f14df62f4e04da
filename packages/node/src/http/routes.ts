import type { LaunchedPeer } from '../api/internal.js'
import { quote } from '../base/input-errors.js'
import { dashboardFile } from './dashboard/files.js'
import { dashboardRoutes } from './dashboard/routes.js'
import { diskMeter } from './disk-use.js'
import { type Answer, type Exchange, jsonAnswer, send } from './exchange.js'
import { HttpError } from './failure.js'
import { GatewayDomains } from './gateway/domains.js'
import { Audience } from './gateway/audience.js'
import { serveHistory } from './gateway/history.js'
import { Intake } from './gateway/intake.js'
import { serveEvents } from './gateway/streams.js'
import { serveView } from './gateway/views.js'
import type { Guard } from './guard.js'
import { METRICS_TYPE, renderMetrics } from './metrics.js'
import { allow, decodeName } from './request-checks.js'

const DOMAIN_PATH = /^\/domains\/([^/]+)\/(events|history|view)$/

/** Which guards a request must pass, and who answers it. */
export function routesOf(
  peer: LaunchedPeer,
  guard: Guard,
  dataDir: string | undefined,
  closing: AbortSignal,
): (exchange: Exchange) => Promise<void> {
  const domains = new GatewayDomains(peer)
  const intake = new Intake(domains)
  const audience = new Audience(domains)
  const answerPage = dashboardRoutes(peer, audience, closing)
  const measureDisk = dataDir === undefined ? undefined : diskMeter(dataDir)

  async function read(path: string): Promise<Answer> {
    switch (path) {
      case '/healthz': {
        const { ready, online } = peer.status()
        const health = ready ? (online ? 'ok' : 'offline') : 'joining'
        return jsonAnswer({ status: health }, health === 'ok' ? 200 : 503)
      }
      case '/metrics':
        return { type: METRICS_TYPE, body: await renderMetrics(peer.status(), audience.size, await measureDisk?.()) }
    }
    const file = await dashboardFile(path)
    if (file !== undefined) return file
    const known = '/, /metrics, /healthz, /domains/NAME/events, /domains/NAME/history and /domains/NAME/view'
    throw new HttpError('ERR_NOT_FOUND', `there is nothing at ${quote(path)}; the routes are ${known}`)
  }

  return async (exchange) => {
    const { request, response, path } = exchange
    const { headers } = request
    guard.checkHost(headers)
    // A link on any page may lead to the dashboard, which opens no unknown domain until its user acts.
    if (path !== '/' || headers['sec-fetch-dest'] !== 'document') guard.checkOrigin(headers)
    if (path !== '/healthz') guard.checkToken(headers)

    const [, domain = '', route] = DOMAIN_PATH.exec(path) ?? []
    if (route === 'events') {
      allow(exchange, 'GET', 'POST')
      if (request.method === 'POST') return intake.serve(exchange, decodeName(domain))
      return audience.admit(() => serveEvents(audience, exchange, decodeName(domain)))
    }
    if (route !== undefined) {
      allow(exchange, 'GET')
      return audience.admit(() => (route === 'view' ? serveView : serveHistory)(audience, exchange, decodeName(domain)))
    }
    const forPage = answerPage(exchange)
    if (forPage !== undefined) return send(response, jsonAnswer(forPage))
    const answer = await read(path)
    allow(exchange, 'GET', 'HEAD')
    send(response, answer)
  }
}
