import type { LaunchedPeer } from '../../api/internal.js'
import type { Exchange } from '../exchange.js'
import type { Audience } from '../gateway/audience.js'
import { allow, decodeName } from '../request-checks.js'
import { KnownDomains } from './known-domains.js'
import { type Overview, overviewOf } from './overview.js'
import { serveReading } from './readings.js'
import { DomainReports } from './reports.js'
import { Spools } from './spools.js'

const OPENING_PATH = /^\/dashboard\/domains\/([^/]+)\/(events|history|view)$/
const SPOOL_PATH = /^\/dashboard\/spools\/([\w-]+)$/
const MAX_REPORTED = 16

/** What the page's script asks for. Each answer comes at once, and is undefined if the path is not one of these. */
export function dashboardRoutes(
  peer: LaunchedPeer,
  audience: Audience,
  closing: AbortSignal,
): (exchange: Exchange) => object | undefined {
  const known = new KnownDomains(peer, audience.domains)
  const reports = new DomainReports(audience.domains)
  const spools = new Spools((name) => known.isUnknown(name), closing)

  function overview(reported: string[]): Overview {
    const status = peer.status()
    const domains = [...known.list(status)].map(([name, version]) => {
      return { name, version, report: reported.includes(name) ? reports.of(name) : undefined }
    })
    return overviewOf(status, domains)
  }

  return (exchange) => {
    const { request, path, query } = exchange
    if (path === '/dashboard/overview') {
      allow(exchange, 'GET', 'HEAD')
      return overview(query.getAll('report').slice(0, MAX_REPORTED))
    }
    const [, domain = '', route] = OPENING_PATH.exec(path) ?? []
    if (route !== undefined) {
      allow(exchange, 'POST')
      const name = decodeName(domain)
      const id = spools.open(exchange, name, (reading) =>
        audience.admit(() => serveReading({ audience, known }, reading, name, route)),
      )
      return { id }
    }
    const [, id] = SPOOL_PATH.exec(path) ?? []
    if (id === undefined) return undefined
    allow(exchange, 'POST', 'DELETE')
    if (request.method === 'POST') return spools.collect(id)
    spools.close(id)
    return {}
  }
}
