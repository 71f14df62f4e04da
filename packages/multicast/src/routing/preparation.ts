import type { Link } from './link.js'
import type { View } from './view.js'

/**
 * A newcomer stays light while its neighbours give it the large logs that it will hold. As their root it could append
 * nothing until all had come.
 */
export class Preparation {
  hasBegun = false
  /** Whether each neighbour that was asked has more to give, or undefined until it has said. */
  private readonly answers = new Map<Link, boolean | undefined>()

  constructor(private readonly view: View) {}

  get isCopying(): boolean {
    return this.view.links().some((link) => this.answers.get(link) === true)
  }

  /** Asks the neighbours that have not been asked, and says whether all are done. */
  advance(): boolean {
    const givers = this.view.links().filter((link) => link.hasLargeLogs)
    for (const link of givers) {
      if (this.answers.has(link)) continue
      this.hasBegun = true
      this.answers.set(link, undefined)
      link.send({ type: 'prepare' })
    }
    return givers.every((link) => this.answers.get(link) === false)
  }

  onAnswer(link: Link, hasMore: boolean): void {
    if (this.answers.has(link)) this.answers.set(link, hasMore)
  }

  tick(): void {
    for (const link of this.answers.keys()) {
      if (link.open) link.send({ type: 'prepare' })
      else this.answers.delete(link)
    }
  }

  end(): void {
    this.hasBegun = false
    this.answers.clear()
  }
}
