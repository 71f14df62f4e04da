import type { Failure } from '../failure.js'
import { fetchPage } from './history.js'
import { afterMessages, messagesIn } from './messages.js'
import { Fault, faultOf, wait } from './requests.js'
import { bounded, eventsIn, PAGE_ROWS, without } from './rows.js'
import { spooled } from './spooled.js'
import { type Query, state, update, updateWatch } from './state.js'

const RETRY_MS = 1000
/** The same query would meet these again. */
const LASTING: Fault['code'][] = [
  'ERR_FILTER',
  'ERR_SCHEMA',
  'ERR_USAGE',
  'ERR_NO_HISTORY',
  'ERR_REFUSED',
  'ERR_VIEW_FULL',
]

let starting: Run | undefined
let running: Run | undefined

/** Follows one query through any number of connections. It takes the watch's place only once it is in force. */
class Run {
  private readonly stopping = new AbortController()
  private lastId: string | undefined
  private isFetching = false

  constructor(private readonly query: Query) {}

  stop(): void {
    this.stopping.abort()
  }

  async follow(): Promise<void> {
    for (let goesOn = true; goesOn; await wait(RETRY_MS)) {
      const fault = await this.connect().catch(faultOf)
      if (this.stopping.signal.aborted) return
      goesOn = !LASTING.includes(fault.code)
      if (running === this) updateWatch({ phase: goesOn ? 'reconnecting' : 'stopped', fault })
      else update({ attempt: { query: this.query, phase: goesOn ? 'starting' : 'failed', fault } })
    }
  }

  /** Gives the reason why the connection ended. */
  private async connect(): Promise<Fault> {
    const { domain, filter, mode, since } = this.query
    const { signal } = this.stopping
    signal.throwIfAborted()
    const parameters = { filter, ...(mode === 'since' && { since }), ...(mode === 'latest' && { latest: 'true' }) }
    const route = mode === 'view' ? 'view' : 'events'
    for await (const { parts, isUnknown } of spooled({ domain, route, parameters, lastId: this.lastId, signal })) {
      const messages = messagesIn(parts)
      const hasSubscribed = messages.some(({ type }) => type === 'subscribed')
      if (hasSubscribed && running !== this) takeOver(this, this.query)
      const { watch } = state()
      if (running === this && watch !== undefined && (messages.length > 0 || isUnknown !== watch.isUnknown))
        update({ watch: { ...afterMessages(watch, messages), isUnknown } })
      this.lastId = messages.findLast(({ id }) => id !== undefined)?.id ?? this.lastId
      if (hasSubscribed && (watch?.past === 'loading' || watch?.past instanceof Fault)) void this.addLastEvents()
      const failure = messages.find(({ type }) => type === 'failure')
      if (failure !== undefined) return new Fault(JSON.parse(failure.data) as Failure)
    }
    return new Fault({ code: 'ERR_STOPPED', message: 'the peer has ended the stream' })
  }

  /** Fetched after the subscription is in force, so that no event falls between the two. */
  private async addLastEvents(): Promise<void> {
    if (this.isFetching) return
    this.isFetching = true
    const stored = await fetchPage(this.query, this.stopping.signal).catch(faultOf)
    this.isFetching = false
    const { watch } = state()
    if (this.stopping.signal.aborted || watch === undefined) return
    if (stored instanceof Fault) return updateWatch({ past: stored.code === 'ERR_NO_HISTORY' ? 'none' : stored })
    // With a page of live events, the stored ones might not be the next older.
    if (watch.rows.length >= PAGE_ROWS) return updateWatch({ past: 'loaded' })
    const total = watch.total + eventsIn(without(stored.rows, watch.rows)).length
    const rows = bounded([...without(watch.rows, stored.rows), ...stored.rows])
    updateWatch({ past: stored.isOldest ? 'whole' : 'loaded', total, rows })
  }
}

function takeOver(run: Run, query: Query): void {
  running?.stop()
  running = run
  starting = undefined
  update({
    attempt: undefined,
    pause: undefined,
    watch: {
      ...{ query, phase: 'live', rows: [], total: 0, gaps: 0, lastGap: undefined, warnings: [], fault: undefined },
      past: query.mode === 'recent' ? 'loading' : 'loaded',
      isUnknown: false,
    },
  })
}

export function startWatching(query: Query): void {
  starting?.stop()
  starting = new Run(query)
  update({ attempt: { query, phase: 'starting' } })
  void starting.follow()
}

export function stopWatching(): void {
  starting?.stop()
  running?.stop()
  update({ attempt: undefined })
  updateWatch({ phase: 'stopped', fault: undefined })
}
