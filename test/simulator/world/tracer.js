const CHATTER = new Set(['heartbeat', 'wake', 'consumed', 'send'])

/** Prints what happens in a world, a line at a time. Messages appear where they are received. */
export class Tracer {
  #clock
  #print

  constructor(clock, print) {
    this.#clock = clock
    this.#print = print
  }

  note(text) {
    this.#print(`${(this.#clock.nowMs / 1000).toFixed(3).padStart(8)} ${text}`)
  }

  input(peer, input) {
    if (input.type !== 'received') return this.#show(`${peer.name} is told`, input)
    const sender = peer.process.ends.get(input.link)?.other.process.peer.name
    for (const message of input.messages) this.#show(`${sender} > ${peer.name}`, message)
  }

  effect(peer, effect) {
    this.#show(`${peer.name} does`, effect)
  }

  #show(subject, { type, ...fields }) {
    if (!CHATTER.has(type)) this.note(`${subject} ${type} ${JSON.stringify(fields, abridge).replaceAll('"', '')}`)
  }
}

function abridge(key, value) {
  if (value === undefined || value === null) return undefined
  if (value instanceof Uint8Array) return `${value.length}B`
  if (typeof value === 'number') return Math.round(value)
  switch (key) {
    case 'cell':
      return typeof value === 'object' ? `${value.index.slice(0, 6)}/${value.number}` : value
    case 'epoch':
    case 'incarnation':
      return value.slice(5, 11)
    case 'call':
      return typeof value === 'object' ? value.events[0].json : value
    case 'batch':
    case 'events':
      if (typeof value === 'string') return value
      return (value.events ?? value).map((event) => `e${event.data?.id ?? event.data?.n}`).join(' ')
    case 'contacts':
      return value.map((contact) => contact.peer).join(' ')
    case 'filter':
      return value.text
    case 'record':
    case 'schema':
      return `v${(value.schema ?? value).version}`
    case 'records':
      return value.length
    default:
      return value
  }
}
