import type { Founding, NewEvent } from '@siftcast/multicast'
import { admitEvent, printable } from '@siftcast/schema'
import type { SiftcastEvent } from '../api/domain.js'
import type { BulkDomain } from '../api/internal.js'
import type { Warning } from '../api/peer.js'
import { isOverEventLimit } from '../base/input-errors.js'
import { counted } from '../base/printable.js'
import type { PayloadCipher } from '../keys/payload-cipher.js'

export interface DeadLettersInit {
  domain: string
  group: string
  cipher: PayloadCipher | undefined
  /** Opens another domain under the same payload key. */
  open: (domain: string) => Promise<BulkDomain>
  warn: (warning: Warning) => void
}

/** Passes on the jobs that have had all their attempts. A member does it, since only a member has the payload key. */
export class DeadLetters {
  readonly #init: DeadLettersInit
  #opened: BulkDomain | undefined

  constructor(init: DeadLettersInit) {
    this.#init = init
  }

  async send(
    job: SiftcastEvent,
    { deadLetter, maxAttempts: attempts }: Pick<Founding, 'deadLetter' | 'maxAttempts'>,
  ): Promise<void> {
    const { domain, group, cipher, open, warn } = this.#init
    const { id, publisher, json } = job
    const report = (fate: string): void => {
      const what = `the job ${id} of the group ${JSON.stringify(group)} of ${domain}`
      warn({ kind: 'deadLetter', message: printable(`${what} failed ${counted(attempts, 'time')}, and ${fate}`) })
    }
    if (deadLetter === undefined) return report('was given up; name a dead-letter domain to keep such jobs')
    const target = (this.#opened ??= await open(deadLetter))
    // One that the key does not open goes on as it is.
    const payload = job.payload && (cipher?.open(publisher, json, job.payload) ?? job.payload)
    const bare = JSON.stringify({ domain, group, id, attempts })
    const whole = admitLetter(`${bare.slice(0, -1)},"data":${json}}`, payload, target)
    const { subscribers } = await target.publishAdmitted([whole ?? admitEvent(bare, target.schema)])
    if (whole === undefined)
      report(`went to ${deadLetter} without its data and payload, which are too large or too deep for a letter`)
    if (!subscribers && target.schema?.history === undefined)
      report(`went to ${deadLetter}, which has no subscriber and keeps no history`)
  }
}

/** Undefined if it is too large or too deep. */
function admitLetter(json: string, payload: Uint8Array | undefined, { schema }: BulkDomain): NewEvent | undefined {
  try {
    return { ...admitEvent(json, schema, payload?.length), payload }
  } catch (error) {
    if (isOverEventLimit(error)) return undefined
    throw error
  }
}
