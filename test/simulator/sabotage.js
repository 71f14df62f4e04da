import { Uploads } from '../../packages/multicast/dist/attachment/uploads.js'
import { Auditor } from '../../packages/multicast/dist/audit/auditor.js'
import { Checks } from '../../packages/multicast/dist/audit/checks.js'
import { Detours } from '../../packages/multicast/dist/audit/detours.js'
import { Group } from '../../packages/multicast/dist/group/group.js'
import { Ledger } from '../../packages/multicast/dist/group/ledger.js'
import { Member } from '../../packages/multicast/dist/group/member.js'
import { Sweeper } from '../../packages/multicast/dist/replica/sweeper.js'
import { TotalOrder } from '../../packages/multicast/dist/replica/total-order.js'
import { Requests } from '../../packages/multicast/dist/routing/requests.js'
import { Anycast } from '../../packages/multicast/dist/service/anycast.js'
import { Fetch } from '../../packages/multicast/dist/delivery/fetch.js'
import { FollowedKeys } from '../../packages/multicast/dist/delivery/followed-keys.js'
import { KeyCellWatch } from '../../packages/multicast/dist/delivery/key-cell-watch.js'
import { KeyFollower } from '../../packages/multicast/dist/delivery/key-follower.js'
import { LiveView } from '../../packages/multicast/dist/delivery/live-view.js'
import { Subscription } from '../../packages/multicast/dist/delivery/subscription.js'
import { Cursor } from '../../packages/multicast/dist/delivery/cursor.js'
import { Generations } from '../../packages/multicast/dist/delivery/generations.js'
import { Readers } from '../../packages/multicast/dist/delivery/readers.js'
import { RollCall } from '../../packages/multicast/dist/replica/roll-call.js'
import { ShardRoot } from '../../packages/multicast/dist/replica/shard-root.js'
import { Splitter } from '../../packages/multicast/dist/replica/splitter.js'
import { Newest } from '../../packages/multicast/dist/delivery/newest.js'
import { Reader } from '../../packages/multicast/dist/delivery/reader.js'
import { LatestIndex } from '../../packages/multicast/dist/log/latest-index.js'
import { Batch } from '../../packages/multicast/dist/model/batch.js'
import { Summary } from '../../packages/multicast/dist/log/summary.js'
import { SetBack } from '../../packages/multicast/dist/publish/set-back.js'
import { Archive } from '../../packages/multicast/dist/log/archive.js'
import { FileCheck } from '../../packages/multicast/dist/replica/file-check.js'
import { Mender } from '../../packages/multicast/dist/replica/mender.js'
import { Overlay } from '../../packages/multicast/dist/routing/overlay.js'
import { SchemaRecord } from '../../packages/multicast/dist/model/schema-record.js'
import { KeyFeeder } from '../../packages/multicast/dist/replica/key-feeder.js'
import { KeyRoot } from '../../packages/multicast/dist/replica/key-root.js'
import { Answers } from '../../packages/multicast/dist/replica/answers.js'
import { Root } from '../../packages/multicast/dist/replica/root.js'
import { DialCheck } from '../../packages/multicast/dist/routing/dial-check.js'
import { Crowding } from '../../packages/multicast/dist/routing/crowding.js'
import { Proximity } from '../../packages/multicast/dist/routing/proximity.js'
import { Scout } from '../../packages/multicast/dist/routing/scout.js'
import { Admission } from '../../packages/multicast/dist/tree/admission.js'
import { Search } from '../../packages/multicast/dist/routing/search.js'
import { Splits } from '../../packages/multicast/dist/routing/splits.js'
import { Seats } from '../../packages/multicast/dist/tree/seats.js'
import { Shedding } from '../../packages/multicast/dist/tree/shedding.js'
import { Tap } from '../../packages/multicast/dist/tree/tap.js'
import { Tree } from '../../packages/multicast/dist/tree/tree.js'
import { WidenedWants } from '../../packages/multicast/dist/tree/widened-wants.js'
import { Link } from '../../packages/multicast/dist/routing/link.js'

/** A reader that is behind skips ahead, and never pulls what it missed. */
const skipAhead = () =>
  function (mark, _from, until) {
    mark.position = Math.min(mark.supplied, until)
    this.catchUp()
  }

/** A join that sent no step up, because an earlier filter covers it, does not wait for that filter to be in force. */
function answerCoveredJoinsAtOnce(acknowledge) {
  const lastStepOf = new WeakMap()
  const judged = new WeakSet()
  return function () {
    const lastStep = this.upstream?.lastStep
    for (const waiting of this.waiting) {
      if (waiting.coveredBy === undefined || judged.has(waiting)) continue
      judged.add(waiting)
      if (lastStep !== lastStepOf.get(this) || this.upstream?.attached !== true) continue
      for (const each of this.waiting)
        if (each.member === waiting.member && each.step <= waiting.step) each.coveredBy = 0
    }
    lastStepOf.set(this, lastStep)
    acknowledge.call(this)
  }
}

/** The root of an index tree answers a join by itself, while the home roots may still be quenching its cell. */
function answerBeforeHomeRoots(send) {
  return function (added, removed) {
    send.call(this, added, removed)
    const { attached, lastStep, tree } = this
    if (attached && tree.cell.index !== 'home') this.context.defer('sendWants', () => tree.onJoined(lastStep, []))
  }
}

function readOnlyHomeLogs(openUpTo) {
  return function () {
    openUpTo.call(this, 0)
  }
}

/** After a gap, a reader also skips what the log still has. */
function skipPastTrim(onTrim) {
  return function (mark, span, trim) {
    onTrim.call(this, mark, span, trim)
    mark.position = span.to
  }
}

/** The first value of a key stands. */
function keepFirstValue(offer) {
  return function (key, holding, place) {
    if (this.get(key) === undefined) offer.call(this, key, holding, place)
  }
}

/** A root takes any publisher's batch, and acknowledges it. */
function askNoPermission(answer) {
  return function (cell, question, respond, asker) {
    this.judge = () => true
    this.refuseStranger = () => ({ type: 'held', subscribers: true })
    answer.call(this, cell, question, respond, asker)
  }
}

/** `last` stops at the first batch. */
function stopAtOnce(offer) {
  return function (batch, events) {
    offer.call(this, batch, events)
    this.lacking = 0
  }
}

/** A holder vouches for an entry as soon as it has asked its disk to write it. */
function acknowledgeUnsynced(whenKept) {
  return function (segment, leaps, done) {
    whenKept.call(this, segment, leaps, () => undefined)
    done()
  }
}

/** Removals stay in the home logs. */
function feedNoRemovals(split) {
  return function (batch) {
    return batch.removes ? new Map() : split.call(this, batch)
  }
}

/** A home root says that the key cells have all, and leaves it at that. */
function claimToBeFed() {
  return function () {
    this.hasFed = () => true
  }
}

/** A subscription takes a new filter by leaving and joining again. */
function subscribeAnew(applyFilter) {
  return function () {
    this.close()
    this.begin()
    applyFilter.call(this)
  }
}

/** A view reads the values only once. */
function readOnce(readSoon) {
  return function () {
    if (!this.subscribed) readSoon.call(this)
  }
}

function neverExpire(withProvenance) {
  return function (provenance) {
    return withProvenance.call(this, { ...provenance, takenMs: Infinity })
  }
}

/** A checkpoint has the position, and not the jobs before it that are still open. */
const forgetOpenJobs = () => () => []

/** A member keeps to itself what it did under an earlier root. */
const tellNewRootNothing = () => () => []

/** The jobs of a member that is gone stay with it. */
function keepJobsOfTheDead() {
  return function (attendee) {
    attendee.connect(undefined)
    attendee.isAwaited = false
  }
}

/** All pieces of an attachment go to one cell. */
function useOneStripe(answer) {
  return function (domain, stripes, failure) {
    answer.call(this, domain, { ...stripes, byRoot: new Map([...stripes.byRoot].slice(0, 1)) }, failure)
  }
}

const PATCHES = {
  receipts: [Auditor, 'escort', () => () => false],
  'proven-ways': [
    Detours,
    'change',
    (change) =>
      function (cell) {
        change.call(this, cell)
      },
  ],
  checks: [Checks, 'tick', () => () => undefined],
  'open-jobs': [Ledger, 'snapshot', forgetOpenJobs],
  'member-reports': [Member, 'allJobs', tellNewRootNothing],
  dismissal: [Group, 'dismiss', keepJobsOfTheDead],
  'turning-back': [Anycast, 'wasNotTaken', () => () => false],
  'at-most-once': [Anycast, 'wasNotTaken', () => (answer) => answer.type !== 'replied'],
  'one-log': [Requests, 'destinationOf', () => (cell) => cell],
  turns: [
    TotalOrder,
    'turnFor',
    () =>
      ({ header }) =>
        64 * header.timeMs,
  ],
  'late-entries': [TotalOrder, 'begin', () => () => undefined],
  striping: [Uploads, 'answer', useOneStripe],
  sweeping: [Sweeper, 'sweep', () => () => undefined],
  'followed-keys': [FollowedKeys, 'wants', () => () => []],
  'view-pulls': [KeyFollower, 'settle', () => KeyFollower.prototype.stopChecking],
  'view-watch': [KeyCellWatch, 'tick', () => () => undefined],
  rereading: [LiveView, 'readSoon', readOnce],
  'filter-steps': [Subscription, 'applyFilter', subscribeAnew],
  mending: [Mender, 'wantedOf', () => () => undefined],
  'giving-way': [Overlay, 'onStoreFailed', () => () => undefined],
  'file-check': [FileCheck, 'tick', () => () => undefined],
  sync: [Archive, 'whenKept', acknowledgeUnsynced],
  'catch-up': [Reader, 'pull', skipAhead],
  covering: [Tree, 'acknowledge', answerCoveredJoinsAtOnce],
  quenching: [Tap, 'send', answerBeforeHomeRoots],
  accounting: [
    Tree,
    'accountForOldWants',
    (account) =>
      function (member) {
        if (!this.cell.tapped) account.call(this, member)
      },
  ],
  progress: [Tree, 'reportProgress', () => () => undefined],
  relays: [Search, 'add', () => () => undefined],
  splits: [Splits, 'tick', () => () => undefined],
  'dial-check': [DialCheck, 'tick', () => () => undefined],
  thinning: [Crowding, 'review', () => () => undefined],
  proximity: [Proximity, 'tick', () => () => undefined],
  scouting: [Scout, 'tick', () => () => undefined],
  'handing-again': [Admission, 'tick', () => () => undefined],
  seats: [Seats, 'isNeededIn', () => () => false],
  shedding: [Shedding, 'tick', () => () => undefined],
  resumption: [Reader, 'onTrim', skipPastTrim],
  picking: [LatestIndex, 'offer', keepFirstValue],
  stamps: [KeyRoot, 'isNew', () => () => false],
  'back-filling': [KeyFeeder, 'backFill', claimToBeFed],
  removals: [KeyFeeder, 'split', feedNoRemovals],
  expiry: [Batch, 'withProvenance', neverExpire],
  permission: [Answers, 'answer', askNoPermission],
  summaries: [Summary, 'rulesOut', () => () => true],
  'set-back': [SetBack, 'of', () => () => undefined],
  cursors: [Fetch, 'withinCursors', () => (events) => events],
  counting: [Newest, 'offer', stopAtOnce],
  hiding: [SchemaRecord, 'hidesHistory', () => () => false],
  'widened-joins': [WidenedWants, 'translate', () => (changes) => changes],
  'widened-pulls': [Link, 'readable', () => (question) => question],
  'stand-in-counts': [WidenedWants, 'count', () => (standIn) => [standIn]],
  splitting: [Splitter, 'relieve', () => () => undefined],
  'shard-readers': [Readers, 'openUpTo', readOnlyHomeLogs],
  generations: [Generations, 'allows', () => () => true],
  'late-generations': [Cursor, 'lateGenerationIn', () => () => Infinity],
  'shard-reports': [ShardRoot, 'tick', () => () => undefined],
  'roll-call': [RollCall, 'standingSince', () => () => undefined],
  predecessor: [Root, 'hasPredecessor', () => () => true],
}

export const SABOTAGES = Object.keys(PATCHES)

/** Takes one mechanism out of the product, from the outside. Returns a function that puts it back. */
export function sabotage(mechanism) {
  const [{ prototype }, method, replace] = PATCHES[mechanism]
  const original = prototype[method]
  if (original === undefined) throw new Error(`The product no longer has a method "${method}" to replace.`)
  prototype[method] = replace(original)
  return () => (prototype[method] = original)
}
