/** Small, so that a write of a few events spans several. */
const PAGE_BYTES = 128

/** One file, as the operating system shows it. Only what is synced is sure to be there after a power cut. */
export class StoredFile {
  size = 0
  #syncedSize = 0
  /** Its directory has been synced since it was made. */
  #isListed = false
  #buffer = new Uint8Array(0)

  /** Not a copy, so a test can damage it. */
  get bytes() {
    return this.#buffer.subarray(0, this.size)
  }

  hasSynced(text) {
    return this.#isListed && Buffer.from(this.#buffer.buffer, 0, this.#syncedSize).lastIndexOf(text) >= 0
  }

  append(bytes) {
    if (this.size + bytes.length > this.#buffer.length) {
      const grown = new Uint8Array(2 * this.size + bytes.length)
      grown.set(this.bytes)
      this.#buffer = grown
    }
    this.#buffer.set(bytes, this.size)
    this.size += bytes.length
  }

  sync() {
    this.#syncedSize = this.size
    this.#isListed = true
  }

  cutTo(size) {
    this.size = size
    this.#syncedSize = Math.min(this.#syncedSize, size)
  }

  /** Keeps all, some or none of what was not synced. Returns whether the file is still there. */
  losePower(random) {
    const from = this.#syncedSize
    if (!this.#isListed && random.chance(0.5)) return false
    if (from < this.size) {
      this.size = random.pick([from, random.integer(from, this.size), this.size, this.size])
      const lostShare = random.pick([0, 0.3, 1])
      for (let page = from - (from % PAGE_BYTES); page < this.size; page += PAGE_BYTES) {
        if (random.chance(lostShare)) this.bytes.fill(0, Math.max(from, page), page + PAGE_BYTES)
      }
    }
    this.sync()
    return true
  }
}
