/** Why a read of a log may have missed events. */
export const GAPS = {
  holdersAbsent: 'peers that may hold some of the history have not come back',
  overtaken: 'events left the log before this subscription could read them',
  tooManyRoots: 'the log has changed its root so often that its oldest events may have been dropped',
  disordered: 'two roots have taken events side by side, so other subscribers may see them in another order',
  unordered: 'events have come outside the total order, by way of a peer of the first release; upgrade it',
  lost: 'no peer has the log that this subscription was reading',
  jobsOvertaken: 'jobs left the history before they were acknowledged',
  groupAbsent: 'peers that may hold an earlier position of this group have not come back, so it starts anew',
  damaged: "events were lost to damage on their holders' disks",
}
