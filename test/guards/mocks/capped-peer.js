import { fork } from 'node:child_process'
import { once } from 'node:events'

export const HEAP_CAP_MIB = 192

/** A real full peer in a process of its own, which dies if its heap passes the cap. */
export class CappedPeer {
  static async start(options = {}) {
    const peer = new CappedPeer(options)
    peer.address = await peer.#nextMessage()
    return peer
  }

  constructor(options) {
    const execArgv = [`--max-old-space-size=${HEAP_CAP_MIB}`, '--expose-gc']
    this.child = fork(new URL('capped-program.js', import.meta.url), [JSON.stringify(options)], { execArgv })
    this.exited = once(this.child, 'exit')
  }

  /** Asks for its `status`, its warnings of `violations`, or the bytes of `memory` that it keeps, buffers included. */
  ask(question) {
    this.child.send(question)
    return this.#nextMessage()
  }

  async stop() {
    this.child.kill('SIGKILL')
    await this.exited
  }

  async #nextMessage() {
    const died = this.exited.then(([code, signal]) => Promise.reject(new Error(`the peer died: ${signal ?? code}`)))
    const [message] = await Promise.race([once(this.child, 'message'), died])
    return message
  }
}
