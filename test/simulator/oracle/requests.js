/** Each request reaches at most one server, whose filter matches, and its reply is that server's. */
export class RequestRecord {
  replies = 0
  #shop
  #servers = []
  /** By `n`, the server that has had it. */
  #takers = new Map()
  #unserved = new Set()

  constructor(shop) {
    this.#shop = shop
    shop.trial.on('requested', (server, { data, json }) => {
      if (this.#takers.has(data.n)) this.#breach('repeated', `${json} reached a second server, ${server.name}`)
      if (!server.filter.matches(data))
        this.#breach('unexpected', `${json} reached ${server.name}, whose filter does not match`)
      if (this.#unserved.has(data.n))
        this.#breach('unexpected', `${json} reached ${server.name} after it had no responder`)
      this.#takers.set(data.n, server)
    })
  }

  add(server) {
    this.#servers.push(server)
    return server
  }

  /** Gives what takes its outcome. */
  onRequest(process, data) {
    const able = this.#servers.filter(({ done, live, filter }) => done && live && filter.matches(data))
    const what = `the request ${JSON.stringify(data)}`
    return ({ event, failure }) => {
      const taker = this.#takers.get(data.n)
      if (failure?.kind === 'noResponder') this.#unserved.add(data.n)
      if (failure === undefined) this.replies++
      if (failure === undefined && (event.data.to !== data.n || event.data.by !== taker?.name))
        this.#breach('unexpected', `${what} got ${event.json}`)
      else if (failure?.kind === 'noResponder' && taker !== undefined)
        this.#breach('unexpected', `${what} had no responder, though ${taker.name} took it`)
      else if (failure !== undefined && this.#shop.isCalm && able.some(({ live }) => live))
        this.#shop.onFailure(process, failure, what)
    }
  }

  #breach(kind, text) {
    this.#shop.trial.record.breach(kind, text)
  }
}
