import { schemaDifference, type Schema } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { schemaCell } from '../model/cell.js'
import { ownerOf, SchemaRecord } from '../model/schema-record.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { Schemas } from './schemas.js'

interface Opening {
  call: number
  domain: string
  schema: Schema | undefined
  deadlineMs: number
  backoff: Backoff
}

/** The domains that the application has opened: announcing their schemas, and telling it when they change. */
export class OpenDomains {
  /** Each with the schema that the application brought, as long as that one stands. */
  private readonly brought = new Map<string, Schema | undefined>()
  private readonly openings = new Set<Opening>()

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
    for (const opening of this.openings) this.finish(opening, { kind: 'stopped', message: 'the peer stopped' })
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
    this.ask(opening, SchemaRecord.create(context.cryptography, mine, record, context.wallMs))
  }

  private finish(opening: Opening, failure?: Failure): void {
    if (!this.openings.delete(opening)) return
    const { call, domain } = opening
    const schema = this.schemas.known.get(domain)?.schema
    if (failure === undefined && schema !== undefined) {
      if (schema.text === opening.schema?.text) this.brought.set(domain, schema)
      this.context.emit({ type: 'schema', domain, schema })
    }
    this.context.emit({ type: 'opened', call, failure })
  }
}
