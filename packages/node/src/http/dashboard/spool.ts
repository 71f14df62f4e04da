import { Writable } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'

/** Past this a spool stops taking more, as the socket of a slow client does. */
const MAX_BYTES = 512 * 1024

/** Stands in for a response, and keeps what is written until the page collects it. */
export class Spool extends Writable {
  headersSent = false
  private readonly decoder = new StringDecoder()
  private readonly pieces: Buffer[] = []
  private bytes = 0
  private resume: (() => void) | undefined

  get isEmpty(): boolean {
    return this.bytes === 0
  }

  writeHead(): void {
    this.headersSent = true
  }

  override _write(piece: Buffer, _encoding: string, done: () => void): void {
    this.pieces.push(piece)
    this.bytes += piece.length
    if (this.bytes < MAX_BYTES) done()
    else this.resume = done
  }

  /** `wasFull` means that more is likely to wait. */
  take(): { text: string; wasFull: boolean } {
    const { resume } = this
    const text = this.decoder.write(Buffer.concat(this.pieces.splice(0)))
    this.bytes = 0
    this.resume = undefined
    resume?.()
    return { text, wasFull: resume !== undefined }
  }
}
