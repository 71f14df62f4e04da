import {
  dottedNameWarning,
  filterWarnings,
  firstEventWarnings,
  lostValues,
  mayHaveLostValues,
  type AdmittedEvent,
  type Filter,
  type JsonObject,
  type Schema,
} from '@siftcast/schema'
import type { Warning } from '../api/peer.js'
import { missingKeyWarnings } from './missing-keys.js'

/** Only so many events are looked at for each matter, so that the others cost nothing. */
export const FIRST_EVENTS = 16
const MAX_WATCHED_FILTERS = 64
const MAX_KEPT_CHARS = 4096
const MAX_LOST_VALUES = 16

interface WatchedFilter {
  readonly filter: Filter
  readonly warn: (message: string) => void
  eventsLeft: number
}

/** Warns of likely mistakes in one domain's filters and events. It goes by the events that pass here anyway. */
export class Advice {
  /** The newest come last. */
  private watched: WatchedFilter[] = []
  /** For the filters that come after it. */
  private firstEvent: JsonObject | undefined
  private namesLeft = FIRST_EVENTS
  private keysCheckedFor: Schema | undefined
  private readonly lost = new Set<string>()

  constructor(
    private readonly domain: { readonly schema: Schema | undefined },
    private readonly warn: (warning: Warning) => void,
  ) {}

  /** `onWarning` is told as well as the peer, now and as events come. */
  onFilter(filter: Filter, onWarning?: (message: string) => void): void {
    const warn = (message: string): void => {
      this.warn({ kind: 'filter', message })
      onWarning?.(message)
    }
    filterWarnings(filter, this.domain.schema).forEach(warn)
    if (filter.text === '') return
    const watched = { filter, warn, eventsLeft: FIRST_EVENTS }
    if (this.firstEvent !== undefined) this.tryOn(watched, [this.firstEvent])
    if (watched.eventsLeft > 0 && this.watched.push(watched) > MAX_WATCHED_FILTERS) this.watched.shift()
  }

  /** For those delivered to any subscription or view, and those published. */
  readonly onEvents = (events: readonly AdmittedEvent[]): void => {
    const [first] = events
    if (this.firstEvent === undefined && first && first.json.length <= MAX_KEPT_CHARS) this.firstEvent = first.data
    if (this.watched.length === 0) return
    const sample = events.slice(0, FIRST_EVENTS).map(({ data }) => data)
    for (const watched of this.watched) this.tryOn(watched, sample)
    this.watched = this.watched.filter(({ eventsLeft }) => eventsLeft > 0)
  }

  onPublished(events: readonly AdmittedEvent[]): void {
    const { schema } = this.domain
    if (schema !== this.keysCheckedFor && schema && events[0]) this.checkKeys(schema, events[0].data)
    if (this.namesLeft > 0) this.checkNames(schema, events.slice(0, this.namesLeft))
    this.onEvents(events)
  }

  /** For an object that `publish` wrote as this JSON. Each attribute is named once. */
  onWritten(input: object, json: string): void {
    if (this.lost.size >= MAX_LOST_VALUES || !mayHaveLostValues(json)) return
    for (const [attribute, message] of lostValues(input)) {
      if (this.lost.has(attribute) || this.lost.size >= MAX_LOST_VALUES) continue
      this.lost.add(attribute)
      this.warn({ kind: 'value', message })
    }
  }

  private tryOn(watched: WatchedFilter, events: readonly JsonObject[]): void {
    const warnings = firstEventWarnings(watched.filter, this.domain.schema, events)
    watched.eventsLeft = warnings.length > 0 ? 0 : watched.eventsLeft - events.length
    warnings.forEach(watched.warn)
  }

  /** Once under each schema. */
  private checkKeys(schema: Schema, data: JsonObject): void {
    const isSame = schema.text === this.keysCheckedFor?.text
    this.keysCheckedFor = schema
    if (!isSame) for (const message of missingKeyWarnings(schema, data)) this.warn({ kind: 'latestBy', message })
  }

  private checkNames(schema: Schema | undefined, events: readonly AdmittedEvent[]): void {
    const message = events.map(({ data }) => dottedNameWarning(data, schema)).find((each) => each !== undefined)
    this.namesLeft = message === undefined ? this.namesLeft - events.length : 0
    if (message !== undefined) this.warn({ kind: 'attribute', message })
  }
}
