import { checkDomainName, messageOf, obtain, type DefinedSchema, type Schema } from '@siftcast/schema'
import type { DomainOptions } from '../api/domain.js'
import { NotAcknowledgedError, SchemaConflictError, StoppedError, UsageError } from '../api/errors.js'
import type { BulkDomain } from '../api/internal.js'
import { loadSecret } from '../keys/key-source.js'
import type { PayloadCipher } from '../keys/payload-cipher.js'
import type { DomainContext } from './context.js'
import { checkedSchema, DomainCalls } from './domain-calls.js'
import { Opening } from './opening.js'
import { Screen } from './screen.js'

export async function openDomain(
  peer: DomainContext,
  nameOrSchema: string | Schema | DefinedSchema,
  options: DomainOptions,
): Promise<BulkDomain> {
  peer.config.checkOptions('domain', options)
  const { payloadKey, validator, signal } = options
  const { name, schema } =
    typeof nameOrSchema === 'string' ? { name: nameOrSchema, schema: undefined } : named(checkedSchema(nameOrSchema))
  checkDomainName(name)
  if (validator !== undefined && typeof validator !== 'function') throw new UsageError('validator must be a function')
  let cipher: PayloadCipher | undefined
  if (payloadKey !== undefined) {
    const secret = await loadSecret('payload', payloadKey)
    cipher = new (await import('../keys/payload-cipher.js')).PayloadCipher(secret, name)
  }
  const { counters, warn, config } = peer
  if (config.waitsForNetwork) await peer.joining.wait(signal)
  signal?.throwIfAborted()
  peer.throwIfStopped()
  const opening = config.waitsForNetwork ? new Opening(peer.domains.open(name, schema)) : openLater(peer, name, schema)
  if (config.waitsForNetwork) await opening.wait(Infinity, signal)
  const screening = { cipher, validator, counters, warn, validatorTimeoutMs: config.limits.validatorTimeoutMs }
  const screen = (cipher ?? validator) && new Screen(screening)
  const openAnother = (other: string): Promise<BulkDomain> => openDomain(peer, other, { payloadKey })
  return new DomainCalls(name, { peer, cipher, screen, opening, brought: schema, openAnother })
}

/** Calls for the same domain share an opening, so that what is published through any of them keeps its order. */
function openLater(peer: DomainContext, name: string, schema: Schema | undefined): Opening {
  const key = `${name}\n${schema?.text ?? ''}`
  return obtain(peer.domains.lateOpenings, key, () => {
    const opened = openWhenJoined(peer, name, schema)
    opened.catch((error: unknown) => {
      peer.domains.lateOpenings.delete(key)
      if (error instanceof StoppedError) return
      const kind = error instanceof SchemaConflictError ? 'schemaConflict' : 'refused'
      peer.warn({ kind, message: `${name} could not be opened, so its calls fail: ${messageOf(error)}` })
    })
    return new Opening(opened)
  })
}

/** Nobody waits for this, so it outlasts a network that is lost again. */
async function openWhenJoined(peer: DomainContext, name: string, schema: Schema | undefined): Promise<void> {
  await peer.joining.wait(undefined)
  for (;;) {
    try {
      return await peer.domains.open(name, schema)
    } catch (error) {
      if (!(error instanceof NotAcknowledgedError)) throw error
    }
  }
}

const named = (schema: Schema): { name: string; schema: Schema } => ({ name: schema.name, schema })
