import { obtain } from '@siftcast/schema'
import type { Cell } from '../model/cell.js'
import type { Overlay } from '../routing/overlay.js'
import { RETRY_ROUTE, type Requests, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Branch } from '../tree/branch.js'
import { Child } from '../tree/child.js'
import type { Trees } from '../tree/trees.js'
import type { Answer, Invocation } from '../wire/messages.js'
import { Server } from './server.js'

interface Load {
  unanswered: number
  lastTurn: number
}

/**
 * Walks a request down the tree of a domain's servers, to one whose filter matches. It turns back only from a branch
 * that says that no server there has taken the request, so no two ever do.
 */
export class Anycast {
  private readonly loads = new WeakMap<Branch, Load>()
  private turns = 0

  constructor(
    private readonly context: Context,
    private readonly overlay: Overlay,
    private readonly requests: Requests,
    private readonly trees: Trees,
  ) {}

  walk(cell: Cell, { batch, timeoutMs }: Invocation, respond: Respond): void {
    const deadlineMs = this.context.nowMs + timeoutMs
    const untried = new Set(this.trees.get(cell)?.takersOf(batch))
    // Servers may be on their way to this peer.
    let verdict: Answer = this.overlay.isSettled ? { type: 'unserved' } : RETRY_ROUTE
    const tryNext = (): void => {
      const branch = this.leastLoaded(untried)
      if (branch === undefined) return respond(verdict)
      const leftMs = Math.ceil(deadlineMs - this.context.nowMs)
      if (leftMs <= 0) return respond(RETRY_ROUTE)
      untried.delete(branch)
      this.offer(cell, branch, { type: 'invoke', batch, timeoutMs: leftMs, descending: true }, (answer) => {
        if (!this.wasNotTaken(answer)) return respond(answer)
        if (verdict.type !== 'retry' && answer.type !== 'unserved') verdict = answer
        tryNext()
      })
    }
    tryNext()
  }

  private wasNotTaken({ type }: Answer): boolean {
    return type === 'unserved' || type === 'retry' || type === 'refused'
  }

  private offer(cell: Cell, branch: Branch, invocation: Invocation, onAnswer: Respond): void {
    const load = this.loadOf(branch)
    load.unanswered++
    load.lastTurn = ++this.turns
    const respond: Respond = (answer) => {
      load.unanswered--
      this.context.defer('passAnswerOn', () => onAnswer(answer))
    }
    if (branch instanceof Child) this.requests.askOver(branch.link, cell, invocation, respond)
    else if (branch instanceof Server) branch.take(invocation, respond)
  }

  /** Equals take turns. A branch with more servers, or quicker ones, answers sooner and so gets more. */
  private leastLoaded(branches: Iterable<Branch>): Branch | undefined {
    let best: (Load & { branch: Branch }) | undefined
    for (const branch of branches) {
      const load = this.loadOf(branch)
      if (best === undefined || (load.unanswered - best.unanswered || load.lastTurn - best.lastTurn) < 0)
        best = { ...load, branch }
    }
    return best?.branch
  }

  private loadOf(branch: Branch): Load {
    return obtain(this.loads, branch, () => ({ unanswered: 0, lastTurn: 0 }))
  }
}
