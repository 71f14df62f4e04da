/** Why a read of a log may have missed events. */
export const GAPS = {
  holdersAbsent: 'peers that may hold some of the history have not come back',
  overtaken: 'events left the log before this subscription could read them',
  tooManyRoots: 'the log has changed its root so often that its oldest events may have been dropped',
  damaged: "events were lost to damage on their holders' disks",
}
