import type { Filter } from '@siftcast/schema'
import * as wire from '../format/generated/siftcast.js'
import {
  GOODBYE_CAUSES,
  RETRY_CAUSES,
  type Answer,
  type Entry,
  type Message,
  type Question,
  type Span,
} from './messages.js'
import { own } from '../model/batch.js'
import { packJobs, packPlaces } from '../model/job-sets.js'
import type { Lease, Report } from './channel-messages.js'

/** A frame of one message. Frames put end to end are a frame too, which is how messages coalesce. */
export function encodeMessage(message: Message): Uint8Array {
  const envelope = bodyOf(message)
  if ('cell' in message) envelope.cell = message.cell
  return wire.Frame.encode({ messages: [envelope] })
}

function bodyOf(message: Message): wire.Envelope {
  switch (message.type) {
    case 'hello':
    case 'heartbeat':
    case 'view':
    case 'ping':
    case 'crowded':
    case 'askDialBack':
    case 'dialBack':
    case 'prepare':
    case 'prepared':
    case 'seek':
    case 'call':
    case 'vouch':
    case 'split':
    case 'leave':
    case 'redirect':
    case 'offer':
    case 'hold':
    case 'holding':
    case 'copied':
    case 'mend':
    case 'release':
    case 'decline':
    case 'hangUp':
      // These have the same fields in memory and on the wire.
      return { [message.type]: message }
    case 'goodbye':
      return { goodbye: { cause: GOODBYE_CAUSES.indexOf(message.cause) } }
    case 'askView':
      return { askView: { filledBuckets: Uint8Array.from(message.filledBuckets) } }
    case 'join':
      return { join: { ...message, added: message.added.map(wantOf), removed: message.removed.map(wantOf) } }
    case 'joined':
      return { joined: joinedOf(message) }
    case 'span':
      return { span: { span: spanOf(message.span), progress: message.progress, home: message.log } }
    case 'progress': {
      const spans = message.spans.flatMap((span, home) => (span ? { span: spanOf(span), progress: false, home } : []))
      return { progress: { spans } }
    }
    case 'copy':
    case 'mended':
      return { [message.type]: { ...message, span: spanOf(message.span) } }
    case 'report':
      return { report: encodeReport(message) }
    case 'lease':
      return { lease: encodeLease(message) }
    case 'schema':
      return { schema: message.record.signed }
    case 'request':
      return { request: requestOf(message.id, message.question) }
    case 'reply':
      return { reply: replyOf(message.id, message.answer) }
  }
}

function requestOf(id: number, question: Question): wire.Request {
  switch (question.type) {
    case 'publish':
      return { id, publish: { ...question, batch: own(question.batch.bytes) } }
    case 'invoke':
      return { id, invoke: { ...question, batch: own(question.batch.bytes) } }
    case 'pull':
      return { id, pull: { ...question, want: wantOf(question.filter) } }
    case 'scan':
      return { id, scan: { ...question, want: wantOf(question.filter) } }
    case 'announce':
      return { id, announce: { record: question.record?.signed } }
    case 'feedKeys':
      return { id, feedKeys: { writes: question.writes.map((write) => ({ ...write, batch: own(write.batch.bytes) })) } }
    case 'changeGroup':
      return { id, changeGroup: own(question.call.bytes) }
    case 'audit':
    case 'listGroups':
    case 'count':
    case 'survey':
    case 'locate':
    case 'feedAgain':
    case 'lookUp':
    case 'shardReport':
    case 'seal':
    case 'relieve':
    case 'rollCall':
      return { id, [question.type]: question }
  }
}

function replyOf(id: number, answer: Answer): wire.Reply {
  switch (answer.type) {
    case 'retry':
      return { id, retry: { cause: RETRY_CAUSES.indexOf(answer.cause), reason: answer.reason } }
    case 'page':
      return { id, page: { span: spanOf(answer.span), trim: answer.trim } }
    case 'scanned':
      return { id, scanned: { ...answer, entries: answer.entries.map(entryOf) } }
    case 'sharded':
      return { id, sharded: answer.sharding }
    case 'located':
      return { id, located: answer.root }
    case 'replied':
      return { id, replied: own(answer.batch.bytes) }
    case 'unserved':
    case 'lost':
    case 'refused':
    case 'held':
    case 'surveyed':
    case 'announced':
    case 'counted':
    case 'groups':
    case 'testimony':
      return { id, [answer.type]: answer }
  }
}

function joinedOf({ cell, step, heads }: Extract<Message, { type: 'joined' }>): wire.Joined {
  if (!cell.tapped) return { step, heads: heads[0] ?? [], homes: [] }
  return { step, heads: [], homes: heads.flatMap((each, home) => (each ? { home, heads: each } : [])) }
}

function encodeReport({ attend, jobs, ...report }: Report & { channel: number }): wire.Report {
  return { ...report, attend: attend && { ...attend, call: own(attend.call.bytes) }, jobs: packJobs(jobs) }
}

function encodeLease({ entries = [], ...lease }: Lease & { channel: number }): wire.Lease {
  return {
    ...lease,
    entries: entries.map((leased) => ({ ...leased, ...packPlaces(leased.places), entry: entryOf(leased.entry) })),
  }
}

function wantOf({ text }: Filter): wire.Want {
  return { filter: text, lacking: '' }
}

function spanOf(span: Span): wire.Span {
  return { ...span, entries: span.entries.map(entryOf) }
}

function entryOf(entry: Entry): wire.Entry {
  return { ...entry, batch: own(entry.batch.bytes) }
}
