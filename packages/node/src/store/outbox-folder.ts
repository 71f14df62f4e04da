import { readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { formatBytes } from '@siftcast/schema'
import { QueueFullError, StoreError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'
import { codeOf } from '../base/input-errors.js'
import { counted } from '../base/printable.js'
import { makeFolder, syncFolder } from './folders.js'
import { tryLock } from './level-lock.js'
import { decodeParcel, encodeParcel, parseFileName, shortHash } from './outbox-format.js'
import { eventsIn, type OutboxFile, type OutboxStore, type Parcel } from './outbox-store.js'

const REFUSED = 'refused'
const LOCK = 'lock'
/** What the smallest file takes on most disks. */
const BLOCK_BYTES = 4096
/** A writer counts the folder anew each time that it has added this share of the limit, since others write too. */
const RECOUNT_SHARE = 1 / 64
/** A draft this old was left by a writer that died. */
const STALE_DRAFT_MS = 3_600_000

interface NewFile {
  stem: string
  content: Uint8Array | string
}

const onDisk = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES
const hasEvents = ({ state }: OutboxFile): boolean => state !== 'draft' && state !== 'notice'

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error
}

async function filesIn(folder: string): Promise<OutboxFile[]> {
  const names = (await readdir(folder).catch(unlessMissing)) ?? []
  return names.sort().flatMap((name) => parseFileName(name) ?? [])
}

/**
 * An outbox as a folder of files that never change. Each appears whole, by a rename, so writers need no lock and a
 * crash leaves nothing to repair.
 */
export class OutboxFolder implements OutboxStore {
  private readonly path: string
  private readonly refused: string
  private lastStamp = 0
  private countedBytes = 0
  private addedBytes = Infinity

  /** Events for a closed network are kept apart, so that they are never sent to another. */
  constructor(root: string, publisher: string, networkSecret: Uint8Array | undefined) {
    const network = networkSecret && shortHash(Buffer.concat([Buffer.from('siftcast outbox 1\n'), networkSecret]))
    this.path = join(root, network === undefined ? publisher : `${publisher}-${network}`)
    this.refused = join(this.path, REFUSED)
  }

  add(parcels: readonly Parcel[], maxBytes: number): Promise<void> {
    return this.explained(async () => {
      const isCountStale = this.addedBytes >= RECOUNT_SHARE * maxBytes
      if (isCountStale) await this.count()
      const files = parcels.map((parcel) => encodeParcel(parcel, this.nextStamp()))
      const bytes = files.reduce((sum, { content }) => sum + onDisk(content.length), 0)
      const fits = (): boolean => this.countedBytes + this.addedBytes + bytes <= maxBytes
      if (!fits() && !isCountStale) await this.count()
      if (!fits()) {
        const remedy = `let it be sent, as by siftcast flush, or empty ${this.refused}`
        throw new QueueFullError(
          `the outbox is full at its limit of ${formatBytes(maxBytes)} (maxOutboxBytes); ${remedy}`,
        )
      }
      this.addedBytes += bytes
      await makeFolder(this.path)
      await this.write(files, this.path, 'waiting')
    })
  }

  list(): Promise<OutboxFile[]> {
    return this.explained(async () => (await filesIn(this.path)).filter(hasEvents))
  }

  hashOf(domain: string): string {
    return shortHash(domain)
  }

  lock(): Promise<(() => Promise<void>) | undefined> {
    return this.explained(() => tryLock(join(this.path, LOCK)))
  }

  read(file: OutboxFile): Promise<Parcel | undefined> {
    return this.explained(async () => decodeParcel(file.stem, await readFile(this.pathOf(file))))
  }

  mark(file: OutboxFile, state: 'sending' | 'sent'): Promise<OutboxFile> {
    return this.explained(async () => {
      const marked = { ...file, state }
      await rename(this.pathOf(file), this.pathOf(marked))
      if (state === 'sent') await syncFolder(this.path)
      return marked
    })
  }

  remove(file: OutboxFile): Promise<void> {
    return this.explained(() => rm(this.pathOf(file), { force: true }))
  }

  setAside(refused: Parcel, stamp: number): Promise<string> {
    return this.explained(async () => {
      const { stem, content } = encodeParcel(refused, stamp)
      const { domain, events } = refused
      const kept = join(this.refused, `${stem}.waiting`)
      await makeFolder(this.refused)
      await this.write([{ stem, content }], this.refused, 'waiting')
      const cause = events[0]?.refusal ?? ''
      return this.leaveNotice(stem, `${counted(events.length, 'event')} for ${domain} set aside: ${cause}; see ${kept}`)
    })
  }

  setAsideDamaged(file: OutboxFile): Promise<string> {
    return this.explained(async () => {
      const kept = join(this.refused, `${file.stem}.waiting`)
      const text = `${counted(file.events, 'event')} set aside: the outbox's file is damaged; see ${kept}`
      await makeFolder(this.refused)
      await this.leaveNotice(file.stem, text)
      await rename(this.pathOf(file), kept)
      return text
    })
  }

  listRefused(): Promise<{ path: string; files: OutboxFile[] }> {
    return this.explained(async () => ({ path: this.refused, files: await filesIn(this.refused) }))
  }

  async *takeNotices(): AsyncIterable<string> {
    for (const file of await this.explained(() => filesIn(this.path))) {
      if (file.state !== 'notice') continue
      const text = await this.explained(() => readFile(this.pathOf(file), 'utf8').catch(unlessMissing))
      if (text !== undefined) yield text
      await this.remove(file)
    }
  }

  others(): Promise<{ path: string; events: number }[]> {
    return this.explained(async () => {
      const root = dirname(this.path)
      const others = []
      for (const entry of (await readdir(root, { withFileTypes: true }).catch(unlessMissing)) ?? []) {
        const path = join(root, entry.name)
        if (!entry.isDirectory() || path === this.path) continue
        const events = eventsIn((await filesIn(path)).filter(hasEvents))
        if (events > 0) others.push({ path, events })
      }
      return others
    })
  }

  private pathOf({ stem, state }: Pick<OutboxFile, 'stem' | 'state'>): string {
    return join(this.path, `${stem}.${state}`)
  }

  /** By the clock, which orders the writers that run at once; and after all that waits, should the clock be set back. */
  private nextStamp(): number {
    return (this.lastStamp = Math.max(1000 * Date.now(), this.lastStamp + 1))
  }

  private async count(): Promise<void> {
    let bytes = 0
    for (const file of [...(await filesIn(this.path)), ...(await filesIn(this.refused))]) {
      this.lastStamp = Math.max(this.lastStamp, file.stamp)
      if (file.state === 'draft' && (await this.isStale(file))) await this.remove(file)
      else bytes += file.state === 'notice' ? BLOCK_BYTES : onDisk(file.bytes)
    }
    this.countedBytes = bytes
    this.addedBytes = 0
  }

  private async isStale(draft: OutboxFile): Promise<boolean> {
    const facts = await stat(this.pathOf(draft)).catch(unlessMissing)
    return facts !== undefined && Date.now() - facts.mtimeMs > STALE_DRAFT_MS
  }

  /** All are drafted before any appears, so that a full disk lets none of them in. */
  private async write(files: readonly NewFile[], folder: string, state: 'waiting' | 'notice'): Promise<void> {
    const draftOf = (stem: string): string => this.pathOf({ stem, state: 'draft' })
    try {
      for (const { stem, content } of files) await writeFile(draftOf(stem), content, { mode: 0o600, flush: true })
      for (const { stem } of files) await rename(draftOf(stem), join(folder, `${stem}.${state}`))
    } catch (error) {
      for (const { stem } of files) await rm(draftOf(stem), { force: true })
      throw error
    }
    await syncFolder(folder)
  }

  private async leaveNotice(stem: string, text: string): Promise<string> {
    await this.write([{ stem, content: text }], this.path, 'notice')
    return text
  }

  private async explained<Result>(operation: () => Promise<Result>): Promise<Result> {
    try {
      return await operation()
    } catch (cause) {
      if (cause instanceof QueueFullError || cause instanceof StoreError) throw cause
      throw new StoreError(`cannot use the outbox in ${this.path}: ${describeFileFault(cause)}`, { cause })
    }
  }
}
