import { host, removeFolder, temporaryFolder } from '../processes.js'
import { startServer } from './servers.js'
import { nowMs } from './tally.js'

/** One holder or broker, with a directory that outlives it, and one client in a process that outlives both. */
export class Site {
  folder = temporaryFolder()
  holder
  address
  #contender
  #topic

  constructor(contender, topic) {
    this.#contender = contender
    this.#topic = topic
    this.client = host(new URL(contender.station, import.meta.url))
  }

  /** Gives the time from the start of the holder's process until it is ready. */
  async start() {
    const { server, nodeFlags } = this.#contender
    const startMs = nowMs()
    if (server === undefined) {
      this.holder = host(new URL('station.js', import.meta.url), nodeFlags)
      this.address = await this.holder.call('add', 2, this.#contender, {
        listens: true,
        others: [],
        folder: this.folder,
      })
    } else {
      this.holder = await startServer(server, this.folder)
      this.address = this.holder.address
    }
    const readyMs = nowMs() - startMs
    await this.client.call('add', 0, this.#contender, { others: [this.address] })
    await this.client.call('open', this.#topic)
    return readyMs
  }

  /** `how` is `stop` or `kill`. */
  async end(how) {
    await this.client.call('close')
    if (how === 'stop') await this.holder.call?.('close')
    await this.holder[how]()
  }

  async peakBytes() {
    return this.holder.peakBytes?.() ?? (await this.holder.call('memory')).peakBytes
  }

  async remove() {
    await Promise.all([this.client.stop(), this.holder.kill()])
    removeFolder(this.folder)
  }
}
