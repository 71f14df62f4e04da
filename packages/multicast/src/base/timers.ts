import { firstWhere, insertBefore } from '@siftcast/schema'

/** All that a peer waits for with a timer. */
export type TimerName =
  | 'heartbeat'
  | 'searchForPeers'
  | 'askForSchemaAgain'
  | 'countAgain'
  | 'awaitCounts'
  | 'resendBatches'
  | 'awaitHolders'
  | 'sealAgain'
  | 'reportToHome'
  | 'callRollAgain'
  | 'awaitRollCall'
  | 'feedKeysAgain'
  | 'backFillKeys'
  | 'saveFed'
  | 'locateRootAgain'
  | 'resumeBacklog'
  | 'checkHandOver'
  | 'readAgain'
  | 'readNextBlock'
  | 'awaitSeat'
  | 'joinAgain'
  | 'gatherWants'
  | 'narrowWants'
  | 'gatherProgress'
  | 'surveyAgain'
  | 'listOlderHeads'
  | 'readPage'
  | 'readKeptSpans'
  | 'pullAgain'
  | 'awaitMissingSegment'
  | 'awaitLateSegments'
  | 'readValuesAgain'
  | 'expireValues'
  | 'requestAgain'
  | 'expireRequests'
  | 'awaitResends'
  | 'askForPieceAgain'
  | 'loadGroupsAgain'
  | 'changeGroupAgain'
  | 'awaitBacklogs'
  | 'saveGroup'
  | 'awaitMember'
  | 'releaseJobs'
  | 'loadJobsAgain'
  | 'attendAgain'
  | 'reportJobs'
  | 'expireJobs'
  | 'awaitTestimony'
  | 'awaitReceipts'

/** All that a peer puts off until the end of an input. */
export type StepName =
  | 'advanceOverlay'
  | 'reroute'
  | 'thinLinks'
  | 'passAnswerOn'
  | 'sendWants'
  | 'reportProgress'
  | 'advanceLog'
  | 'feedKeys'
  | 'writeJournal'
  | 'rewriteFiles'
  | 'reviewBounds'
  | 'checkHandOver'
  | 'checkReplay'
  | 'passGeneration'
  | 'scanOn'
  | 'followKeys'
  | 'readValues'
  | 'deliverEvents'
  | 'passAlongChannel'
  | 'leaseJobs'
  | 'askForReceipts'

interface Timer {
  name: TimerName
  atMs: number
  task: () => void
}

/** Timers cannot be cancelled: a task checks whether it is still wanted. */
export class Timers {
  /** Latest first, so that the next one pops off the end. */
  private readonly timers: Timer[] = []

  get size(): number {
    return this.timers.length
  }

  get nextMs(): number | undefined {
    return this.timers.at(-1)?.atMs
  }

  names(): TimerName[] {
    return this.timers.map(({ name }) => name)
  }

  add(name: TimerName, atMs: number, task: () => void): void {
    insertBefore(this.timers, (timer) => timer.atMs <= atMs, { name, atMs, task })
  }

  /** Tasks that these tasks add wait for the next call, so the world gets a turn in between. */
  runDue(nowMs: number): void {
    const due = this.timers.splice(firstWhere(this.timers, (timer) => timer.atMs <= nowMs))
    for (const timer of due.reverse()) timer.task()
  }
}
