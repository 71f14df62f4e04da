import type { DomainInfo } from '../../api/domain.js'
import type { GroupInfo } from '../../api/work.js'
import { messageOf } from '../../base/input-errors.js'
import type { GatewayDomains } from '../gateway/domains.js'

const FRESH_MS = 2000
const ANSWER_TIMEOUT_MS = 10_000
const MAX_REPORTS = 64
const MAX_GROUPS = 100

/** What the network last said of a domain. It is empty until the first answer. */
export interface DomainReport {
  /** Canonical JSON. */
  schema?: string | undefined
  /** Absent without a history. */
  kept?: Kept | undefined
  /** Why the last attempt gave no figures. */
  fault?: string
  isPending?: true
}

export interface Kept {
  info: DomainInfo
  /** Those with the largest backlog first. */
  groups: GroupInfo[]
  groupCount: number
}

interface Entry {
  report: DomainReport
  staleAtMs: number
}

/** Asks holders and roots in the background, once for all pages, so that no page waits for a silent peer. */
export class DomainReports {
  /** The one that was wanted last comes last. */
  private readonly entries = new Map<string, Entry>()

  constructor(private readonly domains: GatewayDomains) {}

  of(name: string): DomainReport {
    const entry = this.entries.get(name) ?? { report: { isPending: true }, staleAtMs: 0 }
    this.entries.delete(name)
    this.entries.set(name, entry)
    for (const oldest of [...this.entries.keys()].slice(0, -MAX_REPORTS)) this.entries.delete(oldest)
    if (entry.staleAtMs <= performance.now()) void this.renew(name, entry)
    return entry.report
  }

  private async renew(name: string, entry: Entry): Promise<void> {
    entry.staleAtMs = Infinity
    const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS)
    let { schema } = entry.report
    try {
      const domain = await this.domains.open(name, signal)
      schema = domain.schema?.text
      const answers =
        domain.schema?.history && (await Promise.all([domain.info({ signal }), domain.groups({ signal })]))
      entry.report = { schema, kept: answers && keptOf(...answers) }
    } catch (error) {
      entry.report = { schema, fault: signal.aborted ? 'its holders do not answer' : messageOf(error) }
    }
    entry.staleAtMs = performance.now() + FRESH_MS
  }
}

function keptOf(info: DomainInfo, groups: GroupInfo[]): Kept {
  const fullest = groups.toSorted((a, b) => b.backlog - a.backlog || a.name.localeCompare(b.name))
  return { info, groups: fullest.slice(0, MAX_GROUPS), groupCount: groups.length }
}
