// The `id` of a stream's message is a bookmark, and a checksum that ties it to its domain.
import { isBookmark } from '@siftcast/multicast'
import { createHash } from 'node:crypto'

/** The limit on headers bounds its length. */
const ID = /^1\.([\w-]+)\.[\w-]{8}$/

export function idOf(domain: string, bookmark: Uint8Array): string {
  const checksum = createHash('sha256').update(`${domain}\n`).update(bookmark).digest('base64url').slice(0, 8)
  return `1.${Buffer.from(bookmark).toString('base64url')}.${checksum}`
}

/** Undefined for an id that is damaged, of another domain, or of a stream that cannot resume. */
export function bookmarkIn(domain: string, id: string): Uint8Array | undefined {
  const bookmark = Buffer.from(ID.exec(id)?.[1] ?? '', 'base64url')
  return idOf(domain, bookmark) === id && isBookmark(bookmark) ? bookmark : undefined
}
