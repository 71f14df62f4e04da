import { createHash, randomUUID } from 'node:crypto'
import { access, constants, mkdir, open, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Attachment, AttachmentSource, SiftcastEvent } from '../../api/domain.js'
import { AttachmentGoneError, KeyFileError } from '../../api/errors.js'
import { messageOf, unreadableFile, UsageError } from '../../base/input-errors.js'
import { counted } from '../../base/printable.js'
import { openBytes } from '../../input/bytes.js'
import type { OutputEvent, SavedEvent } from '../../output/event-writer.js'
import { EXIT, OutputError } from '../failure.js'
import { clearTransient, printError, printStatus, printTransient } from '../status-lines.js'

const REDRAW_MS = 250

const inMebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`

/** The bytes of a file, or of stdin for `-`. A file says its size, so that one which cannot fit is refused at once. */
export async function openAttachmentFile(path: string): Promise<AttachmentSource> {
  const { name, isLive, stream } = await openBytes(path, () => process.stdin)
  const size = isLive ? undefined : (await stat(path)).size
  async function* read(): AsyncGenerator<Uint8Array> {
    try {
      yield* showingProgress(stream as AsyncIterable<Uint8Array>, 'sent', size)
    } catch (error) {
      throw unreadableFile(name, error)
    }
  }
  return size === undefined ? read() : { size, stream: read }
}

export async function prepareFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true })
    await access(folder, constants.W_OK)
  } catch (error) {
    throw new UsageError(`cannot save into ${folder}: ${messageOf(error)}`)
  }
}

/** Gives the events in order, each once its attachment is saved. One that cannot be had is reported, and its event goes on. */
export async function* withAttachmentsSaved(
  events: OutputEvent[],
  folder: string | undefined,
  signal: AbortSignal,
): AsyncGenerator<OutputEvent[]> {
  let from = 0
  for (const [at, event] of folder === undefined ? [] : events.entries()) {
    if (!('attachment' in event)) continue
    if (at > from) yield events.slice(from, at)
    from = at + 1
    const saved = await saveAttachment(event, folder, signal).catch((error: unknown) => {
      if (!(error instanceof AttachmentGoneError || error instanceof KeyFileError)) throw error
      printError(`${event.id}: ${error.message}`)
      process.exitCode ??= EXIT.badData
      return event
    })
    yield [saved]
  }
  if (from < events.length) yield from === 0 ? events : events.slice(from)
}

export async function saveAttachment(
  event: SiftcastEvent,
  folder: string | undefined,
  signal: AbortSignal,
): Promise<SavedEvent> {
  if (event.attachment === undefined || folder === undefined) return event
  // A file has its name only once it is whole.
  const part = join(folder, `.${randomUUID()}.part`)
  try {
    const file = join(folder, await writeHashing(event.attachment, part, signal))
    await rename(part, file)
    printStatus(`saved ${file} (${counted(event.attachment.size, 'byte')})`)
    return { ...event, file }
  } catch (error) {
    await rm(part, { force: true })
    throw error instanceof Error && 'syscall' in error
      ? new OutputError(`cannot save into ${folder}: ${error.message}`)
      : error
  }
}

async function writeHashing(attachment: Attachment, path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256')
  const file = await open(path, 'wx')
  try {
    for await (const bytes of showingProgress(attachment.stream({ signal }), 'saved', attachment.size)) {
      hash.update(bytes)
      await file.appendFile(bytes)
    }
    await file.datasync()
  } finally {
    await file.close()
  }
  return hash.digest('hex')
}

/** `saved 12.0 MiB of 64.0 MiB (18%)`, redrawn in place when stderr is a terminal. */
async function* showingProgress(
  chunks: AsyncIterable<Uint8Array>,
  verb: string,
  size: number | undefined,
): AsyncGenerator<Uint8Array> {
  let [bytes, drawnMs] = [0, -Infinity]
  try {
    for await (const chunk of chunks) {
      yield chunk
      bytes += chunk.length
      if (performance.now() - drawnMs < REDRAW_MS) continue
      drawnMs = performance.now()
      printTransient(
        `${verb} ${inMebibytes(bytes)}${size ? ` of ${inMebibytes(size)} (${Math.floor((100 * bytes) / size)}%)` : ''}`,
      )
    }
  } finally {
    clearTransient()
  }
}
