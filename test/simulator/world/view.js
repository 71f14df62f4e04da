import { NetChanges } from '../../../packages/node/dist/domain/net-changes.js'
import { Subscription } from './subscription.js'

/** The application's side of a view. Its loop may stall, while its values stay current. */
export class View extends Subscription {
  /** What its loop has been told, as `{ type, event }`. */
  told = []
  #changes = new NetChanges()

  values() {
    return [...this.#changes.values.values()]
  }

  handle(effect) {
    if (effect.type === 'changed')
      for (const { key, event } of effect.changes) this.#changes.set(key, event && { ...event, id: event.data.id })
    else super.handle(effect)
    this.#read()
  }

  resume() {
    super.resume()
    this.#read()
  }

  #read() {
    if (this.stalled) return
    for (let change = this.#changes.take(); change !== undefined; change = this.#changes.take()) {
      this.told.push(change)
      this.process.world.emit('change', this, change)
    }
  }
}
