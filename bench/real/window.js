const MAX_BURST_EVENTS = 1024

/** Keeps up to `size` events unanswered. */
export class Window {
  sent = 0
  #answers
  #burst

  constructor(size) {
    this.#answers = new Array(size)
    this.#burst = Math.min(MAX_BURST_EVENTS, size / 4)
  }

  /** Clients join what is published between two awaits into one write, so an await per event would hobble them. */
  get isAtBurst() {
    return this.sent % this.#burst === 0
  }

  room() {
    const at = this.sent % this.#answers.length
    return Promise.all(new Set(this.#answers.slice(at, at + this.#burst)))
  }

  add(answer) {
    this.#answers[this.sent++ % this.#answers.length] = answer
  }

  drain() {
    return Promise.all(this.#answers)
  }
}

export async function sendWhile(size, goesOn, send) {
  const window = new Window(size)
  while (goesOn()) {
    if (window.isAtBurst) await window.room()
    window.add(send())
  }
  await window.drain()
}
