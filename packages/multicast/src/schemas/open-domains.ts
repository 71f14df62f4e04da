import { schemaDifference, type Schema } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { schemaCell } from '../model/cell.js'
import { ownerOf, SchemaRecord } from '../model/schema-record.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { SchemaChange } from '../runtime/info.js'
import { Census } from './census.js'
import { changeOf, mayLoseHistory, warningsOf } from './schema-change.js'
import type { Schemas } from './schemas.js'

interface Opening {
  call: number
  domain: string
  schema: Schema | undefined
  deadlineMs: number
  backoff: Backoff
  /** What its schema does to the one that stood. */
  change?: SchemaChange | undefined
}

const STOPPED: Failure = { kind: 'stopped', message: 'the peer stopped' }

/** The domains that the application has opened: announcing their schemas, and telling it when they change. */
export class OpenDomains {
  /** Each with the schema that the application brought, as long as that one stands. */
  private readonly brought = new Map<string, Schema | undefined>()
  private readonly openings = new Set<Opening>()
  private readonly infoCalls = new Set<number>()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly schemas: Schemas,
  ) {}

  has(domain: string): boolean {
    return this.brought.has(domain)
  }

  names(): string[] {
    return [...this.brought.keys()]
  }

  open(call: number, domain: string, schema: Schema | undefined): void {
    const { nowMs, settings } = this.context
    if (!this.brought.has(domain)) this.brought.set(domain, undefined)
    const opening = { call, domain, schema, deadlineMs: nowMs + settings.acknowledgeTimeoutMs, backoff: new Backoff() }
    this.openings.add(opening)
    this.schemas.watch(domain)
    this.ask(opening, undefined)
  }

  inform(call: number, domain: string, next: Schema | undefined): void {
    const census = new Census(this.context, this.requests, domain, this.schemas.known.get(domain), next)
    const failure: Failure = { kind: 'unanswered', message: `no peer answered for the history of ${domain}` }
    this.infoCalls.add(call)
    census.take((info) => {
      if (!this.infoCalls.delete(call)) return
      this.context.emit({ type: 'informed', call, ...(census.wasAnswered ? { info } : { failure }) })
    })
  }

  onChanged(domain: string): void {
    const schema = this.schemas.known.get(domain)?.schema
    if (schema === undefined || !this.has(domain)) return
    this.context.emit({ type: 'schema', domain, schema })
    const mine = this.brought.get(domain)
    if (mine === undefined || mine.text === schema.text) return
    this.brought.set(domain, undefined)
    if (mine.version !== schema.version) return
    const message = `another schema for ${domain} with version ${schema.version} was announced at the same time, and now stands: ${schemaDifference(schema, mine)}`
    this.context.warn('schemaConflict', message)
  }

  stop(): void {
    for (const opening of this.openings) this.finish(opening, STOPPED)
    for (const call of this.infoCalls) this.context.emit({ type: 'informed', call, failure: STOPPED })
    this.infoCalls.clear()
  }

  /** First asks with no record, to learn the schema that stands. Only a newer one is then announced. */
  private ask(opening: Opening, record: SchemaRecord | undefined): void {
    if (!this.openings.has(opening)) return
    this.requests.ask(schemaCell(opening.domain), { type: 'announce', record }, (answer) => {
      if (answer.type === 'announced') return this.compare(opening, record !== undefined)
      if (this.context.nowMs < opening.deadlineMs)
        return this.context.after('askForSchemaAgain', opening.backoff.next(), () => this.ask(opening, record))
      this.finish(opening, { kind: 'unanswered', message: `no peer answered for the schema of ${opening.domain}` })
    })
  }

  private compare(opening: Opening, announced: boolean): void {
    const { context } = this
    const { domain, schema: mine } = opening
    const record = this.schemas.known.get(domain)
    const standing = record?.schema
    if (mine === undefined || mine.text === standing?.text) return this.finish(opening)
    if (standing?.version === mine.version) {
      const message = `${domain} already has a different schema with version ${mine.version} (${schemaDifference(standing, mine)}); raise the version to replace it`
      return this.finish(opening, { kind: 'schemaConflict', message })
    }
    if (standing !== undefined && standing.version > mine.version) {
      context.warn(
        'schemaSuperseded',
        `${domain} is at version ${standing.version}, which is used instead of version ${mine.version}`,
      )
      return this.finish(opening)
    }
    const refuse = (message: string): void => this.finish(opening, { kind: 'refused', message })
    const owner = ownerOf(domain) ?? context.signer
    if (owner !== context.signer) return refuse(`only the identity ${owner} can announce the schema of ${domain}`)
    const remedy = 'use fewer domains, or add full peers'
    if (announced) return refuse(`the root of ${domain} has no room for its schema (maxSchemaBytes); ${remedy}`)
    this.announce(opening, mine, record)
  }

  /** History is counted first: afterwards it is gone. */
  private announce(opening: Opening, mine: Schema, record: SchemaRecord | undefined): void {
    const { context } = this
    const send = (change: SchemaChange | undefined): void => {
      opening.change = change
      const previous = this.schemas.known.get(opening.domain)
      this.ask(opening, SchemaRecord.create(context.cryptography, mine, previous, context.wallMs))
    }
    if (record === undefined || !mayLoseHistory(context, record, mine)) return send(changeOf(context, record, mine))
    new Census(context, this.requests, opening.domain, record, mine).take(({ change }) => send(change))
  }

  private finish(opening: Opening, failure?: Failure): void {
    if (!this.openings.delete(opening)) return
    const { call, domain, change } = opening
    const schema = this.schemas.known.get(domain)?.schema
    if (failure === undefined && schema !== undefined) {
      if (schema.text === opening.schema?.text) {
        this.brought.set(domain, schema)
        for (const message of change ? warningsOf(schema, change) : []) this.context.warn('schemaChange', message)
      }
      this.context.emit({ type: 'schema', domain, schema })
    }
    this.context.emit({ type: 'opened', call, failure })
  }
}
