/* eslint-disable require-yield */

import { decodeMessage, encodeMessage, MaxLengthError, message, streamMessage } from 'protons-runtime'
import { alloc as uint8ArrayAlloc } from 'uint8arrays/alloc'
import type { Codec, DecodeOptions } from 'protons-runtime'
import type { Uint8ArrayList } from 'uint8arraylist'

export interface Frame {
  messages: Envelope[]
}

export namespace Frame {
  let _codec: Codec<Frame>

  export const codec = (): Codec<Frame> => {
    if (_codec == null) {
      _codec = message<Frame>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.messages != null && obj.messages.length > 0) {
          for (const value of obj.messages) {
            w.uint32(10)
            Envelope.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          messages: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.messages != null && obj.messages.length === opts.limits.messages) {
                throw new MaxLengthError('Decode error - repeated field "messages" had too many elements')
              }

              if (obj.messages.length === 4096) {
                throw new MaxLengthError('Decode error - repeated field "messages" had too many elements')
              }

              obj.messages.push(Envelope.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.messages$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          messages: 4096
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.messages != null && obj.messages === opts.limits.messages) {
                throw new MaxLengthError('Streaming decode error - repeated field "messages" had too many elements')
              }

              if (obj.messages === 4096) {
                throw new MaxLengthError('Streaming decode error - repeated field "messages" had too many elements')
              }

              for (const evt of Envelope.codec().stream(reader, reader.uint32(), `${prefix}.messages[]`, {
                limits: opts.limits?.messages$
              })) {
                yield {
                  ...evt,
                  index: obj.messages
                }
              }

              obj.messages++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface FrameMessagesCellDomainFieldEvent {
    field: '$.messages[].cell.domain'
    value: string
    index: number
  }

  export interface FrameMessagesCellIndexFieldEvent {
    field: '$.messages[].cell.index'
    value: string
    index: number
  }

  export interface FrameMessagesCellNumberFieldEvent {
    field: '$.messages[].cell.number'
    value: number
    index: number
  }

  export interface FrameMessagesCellTappedFieldEvent {
    field: '$.messages[].cell.tapped'
    value: boolean
    index: number
  }

  export interface FrameMessagesHelloIncarnationFieldEvent {
    field: '$.messages[].hello.incarnation'
    value: string
    index: number
  }

  export interface FrameMessagesHelloAddressesFieldEvent {
    field: '$.messages[].hello.addresses[]'
    index: number
    value: string
  }

  export interface FrameMessagesHelloFullFieldEvent {
    field: '$.messages[].hello.full'
    value: boolean
    index: number
  }

  export interface FrameMessagesHelloLeavingFieldEvent {
    field: '$.messages[].hello.leaving'
    value: boolean
    index: number
  }

  export interface FrameMessagesHelloRevisionFieldEvent {
    field: '$.messages[].hello.revision'
    value: number
    index: number
  }

  export interface FrameMessagesHelloRelaysPeerFieldEvent {
    field: '$.messages[].hello.relays[].peer'
    value: string
    index: number
  }

  export interface FrameMessagesHelloRelaysAddressesFieldEvent {
    field: '$.messages[].hello.relays[].addresses[]'
    index: number
    value: string
  }

  export interface FrameMessagesHelloHasLargeLogsFieldEvent {
    field: '$.messages[].hello.hasLargeLogs'
    value: boolean
    index: number
  }

  export interface FrameMessagesHelloCapacityFieldEvent {
    field: '$.messages[].hello.capacity'
    value: number
    index: number
  }

  export interface FrameMessagesHeartbeatNeededFieldEvent {
    field: '$.messages[].heartbeat.needed'
    value: boolean
    index: number
  }

  export interface FrameMessagesHeartbeatLoadFieldEvent {
    field: '$.messages[].heartbeat.load'
    value: number
    index: number
  }

  export interface FrameMessagesHeartbeatFirstReleaseAgoMsFieldEvent {
    field: '$.messages[].heartbeat.firstReleaseAgoMs'
    value: number
    index: number
  }

  export interface FrameMessagesGoodbyeCauseFieldEvent {
    field: '$.messages[].goodbye.cause'
    value: number
    index: number
  }

  export interface FrameMessagesAskViewFilledBucketsFieldEvent {
    field: '$.messages[].askView.filledBuckets'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesViewContactsPeerFieldEvent {
    field: '$.messages[].view.contacts[].peer'
    value: string
    index: number
  }

  export interface FrameMessagesViewContactsAddressesFieldEvent {
    field: '$.messages[].view.contacts[].addresses[]'
    index: number
    value: string
  }

  export interface FrameMessagesViewAnswerFieldEvent {
    field: '$.messages[].view.answer'
    value: boolean
    index: number
  }

  export interface FrameMessagesDialBackReachedFieldEvent {
    field: '$.messages[].dialBack.reached'
    value: boolean
    index: number
  }

  export interface FrameMessagesJoinStepFieldEvent {
    field: '$.messages[].join.step'
    value: number
    index: number
  }

  export interface FrameMessagesJoinFreshFieldEvent {
    field: '$.messages[].join.fresh'
    value: boolean
    index: number
  }

  export interface FrameMessagesJoinAddedFilterFieldEvent {
    field: '$.messages[].join.added[].filter'
    value: string
    index: number
  }

  export interface FrameMessagesJoinAddedLackingFieldEvent {
    field: '$.messages[].join.added[].lacking'
    value: string
    index: number
  }

  export interface FrameMessagesJoinRemovedFilterFieldEvent {
    field: '$.messages[].join.removed[].filter'
    value: string
    index: number
  }

  export interface FrameMessagesJoinRemovedLackingFieldEvent {
    field: '$.messages[].join.removed[].lacking'
    value: string
    index: number
  }

  export interface FrameMessagesJoinedStepFieldEvent {
    field: '$.messages[].joined.step'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHeadsEpochFieldEvent {
    field: '$.messages[].joined.heads[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesJoinedHeadsLengthFieldEvent {
    field: '$.messages[].joined.heads[].length'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHeadsOpenFieldEvent {
    field: '$.messages[].joined.heads[].open'
    value: boolean
    index: number
  }

  export interface FrameMessagesJoinedHeadsFollowsEpochFieldEvent {
    field: '$.messages[].joined.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesJoinedHeadsFollowsLengthFieldEvent {
    field: '$.messages[].joined.heads[].follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHeadsShardingGenerationFieldEvent {
    field: '$.messages[].joined.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHeadsShardingShardsFieldEvent {
    field: '$.messages[].joined.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHeadsShardingWidestFieldEvent {
    field: '$.messages[].joined.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHeadsShardingDormantFieldEvent {
    field: '$.messages[].joined.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesJoinedHeadsShardingMergeBelowFieldEvent {
    field: '$.messages[].joined.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHeadsShardingMarkerFieldEvent {
    field: '$.messages[].joined.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesJoinedHomesHomeFieldEvent {
    field: '$.messages[].joined.homes[].home'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsEpochFieldEvent {
    field: '$.messages[].joined.homes[].heads[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsLengthFieldEvent {
    field: '$.messages[].joined.homes[].heads[].length'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsOpenFieldEvent {
    field: '$.messages[].joined.homes[].heads[].open'
    value: boolean
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsFollowsEpochFieldEvent {
    field: '$.messages[].joined.homes[].heads[].follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsFollowsLengthFieldEvent {
    field: '$.messages[].joined.homes[].heads[].follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsShardingGenerationFieldEvent {
    field: '$.messages[].joined.homes[].heads[].sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsShardingShardsFieldEvent {
    field: '$.messages[].joined.homes[].heads[].sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsShardingWidestFieldEvent {
    field: '$.messages[].joined.homes[].heads[].sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsShardingDormantFieldEvent {
    field: '$.messages[].joined.homes[].heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsShardingMergeBelowFieldEvent {
    field: '$.messages[].joined.homes[].heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesJoinedHomesHeadsShardingMarkerFieldEvent {
    field: '$.messages[].joined.homes[].heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesRedirectSiblingPeerFieldEvent {
    field: '$.messages[].redirect.sibling.peer'
    value: string
    index: number
  }

  export interface FrameMessagesRedirectSiblingAddressesFieldEvent {
    field: '$.messages[].redirect.sibling.addresses[]'
    index: number
    value: string
  }

  export interface FrameMessagesRedirectLimitFieldEvent {
    field: '$.messages[].redirect.limit'
    value: string
    index: number
  }

  export interface FrameMessagesSpanSpanEpochFieldEvent {
    field: '$.messages[].span.span.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesSpanSpanFromFieldEvent {
    field: '$.messages[].span.span.from'
    value: number
    index: number
  }

  export interface FrameMessagesSpanSpanToFieldEvent {
    field: '$.messages[].span.span.to'
    value: number
    index: number
  }

  export interface FrameMessagesSpanSpanEntriesPositionFieldEvent {
    field: '$.messages[].span.span.entries[].position'
    value: number
    index: number
  }

  export interface FrameMessagesSpanSpanEntriesAgeMsFieldEvent {
    field: '$.messages[].span.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesSpanSpanEntriesBatchFieldEvent {
    field: '$.messages[].span.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesSpanSpanEntriesStampFieldEvent {
    field: '$.messages[].span.span.entries[].stamp'
    value: number
    index: number
  }

  export interface FrameMessagesSpanSpanEntriesLateFieldEvent {
    field: '$.messages[].span.span.entries[].late'
    value: boolean
    index: number
  }

  export interface FrameMessagesSpanProgressFieldEvent {
    field: '$.messages[].span.progress'
    value: boolean
    index: number
  }

  export interface FrameMessagesSpanHomeFieldEvent {
    field: '$.messages[].span.home'
    value: number
    index: number
  }

  export interface FrameMessagesRequestIdFieldEvent {
    field: '$.messages[].request.id'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPublishBatchFieldEvent {
    field: '$.messages[].request.publish.batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesRequestPublishAfterFieldEvent {
    field: '$.messages[].request.publish.after'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPublishMinReplicasFieldEvent {
    field: '$.messages[].request.publish.minReplicas'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPublishGenerationFieldEvent {
    field: '$.messages[].request.publish.generation'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPullWantFilterFieldEvent {
    field: '$.messages[].request.pull.want.filter'
    value: string
    index: number
  }

  export interface FrameMessagesRequestPullWantLackingFieldEvent {
    field: '$.messages[].request.pull.want.lacking'
    value: string
    index: number
  }

  export interface FrameMessagesRequestPullEpochFieldEvent {
    field: '$.messages[].request.pull.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesRequestPullFromFieldEvent {
    field: '$.messages[].request.pull.from'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPullToFieldEvent {
    field: '$.messages[].request.pull.to'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPullMaxAgeMsFieldEvent {
    field: '$.messages[].request.pull.maxAgeMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPullSinceMsFieldEvent {
    field: '$.messages[].request.pull.sinceMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPullLatestOnlyFieldEvent {
    field: '$.messages[].request.pull.latestOnly'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestPullElapsedMsFieldEvent {
    field: '$.messages[].request.pull.elapsedMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestPullWithTwinsFieldEvent {
    field: '$.messages[].request.pull.withTwins'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestSurveyFromFieldEvent {
    field: '$.messages[].request.survey.from'
    value: string
    index: number
  }

  export interface FrameMessagesRequestSurveyKeyIndexFieldEvent {
    field: '$.messages[].request.survey.keyIndex'
    value: string
    index: number
  }

  export interface FrameMessagesRequestAnnounceRecordBodyFieldEvent {
    field: '$.messages[].request.announce.record.body'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesRequestAnnounceRecordSignatureFieldEvent {
    field: '$.messages[].request.announce.record.signature'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesRequestAnnounceRecordHiddenHistoryFieldEvent {
    field: '$.messages[].request.announce.record.hidden.history'
    value: string
    index: number
  }

  export interface FrameMessagesRequestAnnounceRecordHiddenUntilMsFieldEvent {
    field: '$.messages[].request.announce.record.hidden.untilMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestShardReportShardFieldEvent {
    field: '$.messages[].request.shardReport.shard'
    value: number
    index: number
  }

  export interface FrameMessagesRequestShardReportShardingGenerationFieldEvent {
    field: '$.messages[].request.shardReport.sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesRequestShardReportShardingShardsFieldEvent {
    field: '$.messages[].request.shardReport.sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesRequestShardReportShardingWidestFieldEvent {
    field: '$.messages[].request.shardReport.sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesRequestShardReportShardingDormantFieldEvent {
    field: '$.messages[].request.shardReport.sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestShardReportShardingMergeBelowFieldEvent {
    field: '$.messages[].request.shardReport.sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesRequestShardReportShardingMarkerFieldEvent {
    field: '$.messages[].request.shardReport.sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestShardReportEventsPerSecondFieldEvent {
    field: '$.messages[].request.shardReport.eventsPerSecond'
    value: number
    index: number
  }

  export interface FrameMessagesRequestShardReportActiveFieldEvent {
    field: '$.messages[].request.shardReport.active'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestSealShardingGenerationFieldEvent {
    field: '$.messages[].request.seal.sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesRequestSealShardingShardsFieldEvent {
    field: '$.messages[].request.seal.sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesRequestSealShardingWidestFieldEvent {
    field: '$.messages[].request.seal.sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesRequestSealShardingDormantFieldEvent {
    field: '$.messages[].request.seal.sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestSealShardingMergeBelowFieldEvent {
    field: '$.messages[].request.seal.sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesRequestSealShardingMarkerFieldEvent {
    field: '$.messages[].request.seal.sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestSealAfterFieldEvent {
    field: '$.messages[].request.seal.after'
    value: number
    index: number
  }

  export interface FrameMessagesRequestRelieveShareFieldEvent {
    field: '$.messages[].request.relieve.share'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanWantFilterFieldEvent {
    field: '$.messages[].request.scan.want.filter'
    value: string
    index: number
  }

  export interface FrameMessagesRequestScanWantLackingFieldEvent {
    field: '$.messages[].request.scan.want.lacking'
    value: string
    index: number
  }

  export interface FrameMessagesRequestScanPlacesFromFieldEvent {
    field: '$.messages[].request.scan.places.from'
    value: string
    index: number
  }

  export interface FrameMessagesRequestScanPlacesToFieldEvent {
    field: '$.messages[].request.scan.places.to'
    value: string
    index: number
  }

  export interface FrameMessagesRequestScanSinceMsFieldEvent {
    field: '$.messages[].request.scan.sinceMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanUntilMsFieldEvent {
    field: '$.messages[].request.scan.untilMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanLastFieldEvent {
    field: '$.messages[].request.scan.last'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanElapsedMsFieldEvent {
    field: '$.messages[].request.scan.elapsedMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanHeadsEpochFieldEvent {
    field: '$.messages[].request.scan.heads[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesRequestScanHeadsLengthFieldEvent {
    field: '$.messages[].request.scan.heads[].length'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanHeadsOpenFieldEvent {
    field: '$.messages[].request.scan.heads[].open'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestScanHeadsFollowsEpochFieldEvent {
    field: '$.messages[].request.scan.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesRequestScanHeadsFollowsLengthFieldEvent {
    field: '$.messages[].request.scan.heads[].follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanHeadsShardingGenerationFieldEvent {
    field: '$.messages[].request.scan.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanHeadsShardingShardsFieldEvent {
    field: '$.messages[].request.scan.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanHeadsShardingWidestFieldEvent {
    field: '$.messages[].request.scan.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanHeadsShardingDormantFieldEvent {
    field: '$.messages[].request.scan.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestScanHeadsShardingMergeBelowFieldEvent {
    field: '$.messages[].request.scan.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanHeadsShardingMarkerFieldEvent {
    field: '$.messages[].request.scan.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestScanUnreadEpochFieldEvent {
    field: '$.messages[].request.scan.unread.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesRequestScanUnreadPositionFieldEvent {
    field: '$.messages[].request.scan.unread.position'
    value: number
    index: number
  }

  export interface FrameMessagesRequestScanUnreadTrimmedToFieldEvent {
    field: '$.messages[].request.scan.unread.trimmedTo'
    value: number
    index: number
  }

  export interface FrameMessagesRequestFeedKeysWritesBatchFieldEvent {
    field: '$.messages[].request.feedKeys.writes[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesRequestFeedKeysWritesAgeMsFieldEvent {
    field: '$.messages[].request.feedKeys.writes[].ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestFeedKeysWritesLiveFieldEvent {
    field: '$.messages[].request.feedKeys.writes[].live'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestLookUpKeyFieldEvent {
    field: '$.messages[].request.lookUp.key'
    value: string
    index: number
  }

  export interface FrameMessagesRequestCountAgeMsFieldEvent {
    field: '$.messages[].request.count.ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestCountBytesFieldEvent {
    field: '$.messages[].request.count.bytes'
    value: number
    index: number
  }

  export interface FrameMessagesRequestInvokeBatchFieldEvent {
    field: '$.messages[].request.invoke.batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesRequestInvokeTimeoutMsFieldEvent {
    field: '$.messages[].request.invoke.timeoutMs'
    value: number
    index: number
  }

  export interface FrameMessagesRequestInvokeDescendingFieldEvent {
    field: '$.messages[].request.invoke.descending'
    value: boolean
    index: number
  }

  export interface FrameMessagesRequestChangeGroupFieldEvent {
    field: '$.messages[].request.changeGroup'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesRequestAuditTowardFieldEvent {
    field: '$.messages[].request.audit.toward'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesRequestAuditInquiryFieldEvent {
    field: '$.messages[].request.audit.inquiry'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesReplyIdFieldEvent {
    field: '$.messages[].reply.id'
    value: number
    index: number
  }

  export interface FrameMessagesReplyRetryCauseFieldEvent {
    field: '$.messages[].reply.retry.cause'
    value: number
    index: number
  }

  export interface FrameMessagesReplyRetryReasonFieldEvent {
    field: '$.messages[].reply.retry.reason'
    value: string
    index: number
  }

  export interface FrameMessagesReplyRefusedReasonFieldEvent {
    field: '$.messages[].reply.refused.reason'
    value: string
    index: number
  }

  export interface FrameMessagesReplyHeldSubscribersFieldEvent {
    field: '$.messages[].reply.held.subscribers'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyPageSpanEpochFieldEvent {
    field: '$.messages[].reply.page.span.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReplyPageSpanFromFieldEvent {
    field: '$.messages[].reply.page.span.from'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageSpanToFieldEvent {
    field: '$.messages[].reply.page.span.to'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageSpanEntriesPositionFieldEvent {
    field: '$.messages[].reply.page.span.entries[].position'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageSpanEntriesAgeMsFieldEvent {
    field: '$.messages[].reply.page.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageSpanEntriesBatchFieldEvent {
    field: '$.messages[].reply.page.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesReplyPageSpanEntriesStampFieldEvent {
    field: '$.messages[].reply.page.span.entries[].stamp'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageSpanEntriesLateFieldEvent {
    field: '$.messages[].reply.page.span.entries[].late'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyPageTrimToFieldEvent {
    field: '$.messages[].reply.page.trim.to'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimAgeMsFieldEvent {
    field: '$.messages[].reply.page.trim.ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimRestoredAgeMsFieldEvent {
    field: '$.messages[].reply.page.trim.restoredAgeMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimQuietMsFieldEvent {
    field: '$.messages[].reply.page.trim.quietMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimDamagedFieldEvent {
    field: '$.messages[].reply.page.trim.damaged'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyPageTrimFedIndexFieldEvent {
    field: '$.messages[].reply.page.trim.fed.index'
    value: string
    index: number
  }

  export interface FrameMessagesReplyPageTrimFedToFieldEvent {
    field: '$.messages[].reply.page.trim.fed.to'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimFollowsEpochFieldEvent {
    field: '$.messages[].reply.page.trim.follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReplyPageTrimFollowsLengthFieldEvent {
    field: '$.messages[].reply.page.trim.follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimShardingGenerationFieldEvent {
    field: '$.messages[].reply.page.trim.sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimShardingShardsFieldEvent {
    field: '$.messages[].reply.page.trim.sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimShardingWidestFieldEvent {
    field: '$.messages[].reply.page.trim.sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimShardingDormantFieldEvent {
    field: '$.messages[].reply.page.trim.sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyPageTrimShardingMergeBelowFieldEvent {
    field: '$.messages[].reply.page.trim.sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesReplyPageTrimShardingMarkerFieldEvent {
    field: '$.messages[].reply.page.trim.sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsEpochFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsLengthFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].length'
    value: number
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsOpenFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].open'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsFollowsEpochFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsFollowsLengthFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsShardingGenerationFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsShardingShardsFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsShardingWidestFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsShardingDormantFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsShardingMergeBelowFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesReplySurveyedHeadsShardingMarkerFieldEvent {
    field: '$.messages[].reply.surveyed.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplySurveyedHoldersAbsentFieldEvent {
    field: '$.messages[].reply.surveyed.holdersAbsent'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplySurveyedFromFieldEvent {
    field: '$.messages[].reply.surveyed.from'
    value: string
    index: number
  }

  export interface FrameMessagesReplySurveyedFedMsFieldEvent {
    field: '$.messages[].reply.surveyed.fedMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplySurveyedShedValuesFieldEvent {
    field: '$.messages[].reply.surveyed.shedValues'
    value: number
    index: number
  }

  export interface FrameMessagesReplyLocatedPeerFieldEvent {
    field: '$.messages[].reply.located.peer'
    value: string
    index: number
  }

  export interface FrameMessagesReplyLocatedAddressesFieldEvent {
    field: '$.messages[].reply.located.addresses[]'
    index: number
    value: string
  }

  export interface FrameMessagesReplyShardedGenerationFieldEvent {
    field: '$.messages[].reply.sharded.generation'
    value: number
    index: number
  }

  export interface FrameMessagesReplyShardedShardsFieldEvent {
    field: '$.messages[].reply.sharded.shards'
    value: number
    index: number
  }

  export interface FrameMessagesReplyShardedWidestFieldEvent {
    field: '$.messages[].reply.sharded.widest'
    value: number
    index: number
  }

  export interface FrameMessagesReplyShardedDormantFieldEvent {
    field: '$.messages[].reply.sharded.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyShardedMergeBelowFieldEvent {
    field: '$.messages[].reply.sharded.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesReplyShardedMarkerFieldEvent {
    field: '$.messages[].reply.sharded.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyScannedEntriesPositionFieldEvent {
    field: '$.messages[].reply.scanned.entries[].position'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedEntriesAgeMsFieldEvent {
    field: '$.messages[].reply.scanned.entries[].ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedEntriesBatchFieldEvent {
    field: '$.messages[].reply.scanned.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesReplyScannedEntriesStampFieldEvent {
    field: '$.messages[].reply.scanned.entries[].stamp'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedEntriesLateFieldEvent {
    field: '$.messages[].reply.scanned.entries[].late'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyScannedRestFieldEvent {
    field: '$.messages[].reply.scanned.rest'
    value: string
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsEpochFieldEvent {
    field: '$.messages[].reply.scanned.heads[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsLengthFieldEvent {
    field: '$.messages[].reply.scanned.heads[].length'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsOpenFieldEvent {
    field: '$.messages[].reply.scanned.heads[].open'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsFollowsEpochFieldEvent {
    field: '$.messages[].reply.scanned.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsFollowsLengthFieldEvent {
    field: '$.messages[].reply.scanned.heads[].follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsShardingGenerationFieldEvent {
    field: '$.messages[].reply.scanned.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsShardingShardsFieldEvent {
    field: '$.messages[].reply.scanned.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsShardingWidestFieldEvent {
    field: '$.messages[].reply.scanned.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsShardingDormantFieldEvent {
    field: '$.messages[].reply.scanned.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsShardingMergeBelowFieldEvent {
    field: '$.messages[].reply.scanned.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedHeadsShardingMarkerFieldEvent {
    field: '$.messages[].reply.scanned.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyScannedUnreadEpochFieldEvent {
    field: '$.messages[].reply.scanned.unread.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReplyScannedUnreadPositionFieldEvent {
    field: '$.messages[].reply.scanned.unread.position'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedUnreadTrimmedToFieldEvent {
    field: '$.messages[].reply.scanned.unread.trimmedTo'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedQuietMsFieldEvent {
    field: '$.messages[].reply.scanned.quietMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyScannedHoldersAbsentFieldEvent {
    field: '$.messages[].reply.scanned.holdersAbsent'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyScannedDamagedFieldEvent {
    field: '$.messages[].reply.scanned.damaged'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyCountedEventsFieldEvent {
    field: '$.messages[].reply.counted.events'
    value: number
    index: number
  }

  export interface FrameMessagesReplyCountedBytesFieldEvent {
    field: '$.messages[].reply.counted.bytes'
    value: number
    index: number
  }

  export interface FrameMessagesReplyCountedOldestMsFieldEvent {
    field: '$.messages[].reply.counted.oldestMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyCountedNewestMsFieldEvent {
    field: '$.messages[].reply.counted.newestMs'
    value: number
    index: number
  }

  export interface FrameMessagesReplyCountedLeavingFieldEvent {
    field: '$.messages[].reply.counted.leaving'
    value: number
    index: number
  }

  export interface FrameMessagesReplyCountedHoldersFieldEvent {
    field: '$.messages[].reply.counted.holders'
    value: number
    index: number
  }

  export interface FrameMessagesReplyCountedGatheringFieldEvent {
    field: '$.messages[].reply.counted.gathering'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyCountedHoldersAbsentFieldEvent {
    field: '$.messages[].reply.counted.holdersAbsent'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyCountedShardsFieldEvent {
    field: '$.messages[].reply.counted.shards'
    value: number
    index: number
  }

  export interface FrameMessagesReplyRepliedFieldEvent {
    field: '$.messages[].reply.replied'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesReplyGroupsGroupsNameFieldEvent {
    field: '$.messages[].reply.groups.groups[].name'
    value: string
    index: number
  }

  export interface FrameMessagesReplyGroupsGroupsFilterFieldEvent {
    field: '$.messages[].reply.groups.groups[].filter'
    value: string
    index: number
  }

  export interface FrameMessagesReplyGroupsGroupsMembersFieldEvent {
    field: '$.messages[].reply.groups.groups[].members'
    value: number
    index: number
  }

  export interface FrameMessagesReplyGroupsGroupsBacklogFieldEvent {
    field: '$.messages[].reply.groups.groups[].backlog'
    value: number
    index: number
  }

  export interface FrameMessagesReplyGroupsGroupsInHandFieldEvent {
    field: '$.messages[].reply.groups.groups[].inHand'
    value: number
    index: number
  }

  export interface FrameMessagesReplyGroupsGroupsRetriesFieldEvent {
    field: '$.messages[].reply.groups.groups[].retries'
    value: number
    index: number
  }

  export interface FrameMessagesReplyGroupsGroupsIsCountingFieldEvent {
    field: '$.messages[].reply.groups.groups[].isCounting'
    value: boolean
    index: number
  }

  export interface FrameMessagesReplyTestimonyStatementFieldEvent {
    field: '$.messages[].reply.testimony.statement'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesReplyTestimonySignatureFieldEvent {
    field: '$.messages[].reply.testimony.signature'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesSchemaBodyFieldEvent {
    field: '$.messages[].schema.body'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesSchemaSignatureFieldEvent {
    field: '$.messages[].schema.signature'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesSchemaHiddenHistoryFieldEvent {
    field: '$.messages[].schema.hidden.history'
    value: string
    index: number
  }

  export interface FrameMessagesSchemaHiddenUntilMsFieldEvent {
    field: '$.messages[].schema.hidden.untilMs'
    value: number
    index: number
  }

  export interface FrameMessagesHoldSessionFieldEvent {
    field: '$.messages[].hold.session'
    value: number
    index: number
  }

  export interface FrameMessagesHoldHeadsEpochFieldEvent {
    field: '$.messages[].hold.heads[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesHoldHeadsLengthFieldEvent {
    field: '$.messages[].hold.heads[].length'
    value: number
    index: number
  }

  export interface FrameMessagesHoldHeadsOpenFieldEvent {
    field: '$.messages[].hold.heads[].open'
    value: boolean
    index: number
  }

  export interface FrameMessagesHoldHeadsFollowsEpochFieldEvent {
    field: '$.messages[].hold.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesHoldHeadsFollowsLengthFieldEvent {
    field: '$.messages[].hold.heads[].follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesHoldHeadsShardingGenerationFieldEvent {
    field: '$.messages[].hold.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesHoldHeadsShardingShardsFieldEvent {
    field: '$.messages[].hold.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesHoldHeadsShardingWidestFieldEvent {
    field: '$.messages[].hold.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesHoldHeadsShardingDormantFieldEvent {
    field: '$.messages[].hold.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesHoldHeadsShardingMergeBelowFieldEvent {
    field: '$.messages[].hold.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesHoldHeadsShardingMarkerFieldEvent {
    field: '$.messages[].hold.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesHoldMoreFieldEvent {
    field: '$.messages[].hold.more'
    value: boolean
    index: number
  }

  export interface FrameMessagesHoldingSessionFieldEvent {
    field: '$.messages[].holding.session'
    value: number
    index: number
  }

  export interface FrameMessagesHoldingHeadsEpochFieldEvent {
    field: '$.messages[].holding.heads[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesHoldingHeadsLengthFieldEvent {
    field: '$.messages[].holding.heads[].length'
    value: number
    index: number
  }

  export interface FrameMessagesHoldingHeadsOpenFieldEvent {
    field: '$.messages[].holding.heads[].open'
    value: boolean
    index: number
  }

  export interface FrameMessagesHoldingHeadsFollowsEpochFieldEvent {
    field: '$.messages[].holding.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesHoldingHeadsFollowsLengthFieldEvent {
    field: '$.messages[].holding.heads[].follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesHoldingHeadsShardingGenerationFieldEvent {
    field: '$.messages[].holding.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesHoldingHeadsShardingShardsFieldEvent {
    field: '$.messages[].holding.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesHoldingHeadsShardingWidestFieldEvent {
    field: '$.messages[].holding.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesHoldingHeadsShardingDormantFieldEvent {
    field: '$.messages[].holding.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesHoldingHeadsShardingMergeBelowFieldEvent {
    field: '$.messages[].holding.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesHoldingHeadsShardingMarkerFieldEvent {
    field: '$.messages[].holding.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesHoldingMoreFieldEvent {
    field: '$.messages[].holding.more'
    value: boolean
    index: number
  }

  export interface FrameMessagesCopySessionFieldEvent {
    field: '$.messages[].copy.session'
    value: number
    index: number
  }

  export interface FrameMessagesCopyToRootFieldEvent {
    field: '$.messages[].copy.toRoot'
    value: boolean
    index: number
  }

  export interface FrameMessagesCopySpanEpochFieldEvent {
    field: '$.messages[].copy.span.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesCopySpanFromFieldEvent {
    field: '$.messages[].copy.span.from'
    value: number
    index: number
  }

  export interface FrameMessagesCopySpanToFieldEvent {
    field: '$.messages[].copy.span.to'
    value: number
    index: number
  }

  export interface FrameMessagesCopySpanEntriesPositionFieldEvent {
    field: '$.messages[].copy.span.entries[].position'
    value: number
    index: number
  }

  export interface FrameMessagesCopySpanEntriesAgeMsFieldEvent {
    field: '$.messages[].copy.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesCopySpanEntriesBatchFieldEvent {
    field: '$.messages[].copy.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesCopySpanEntriesStampFieldEvent {
    field: '$.messages[].copy.span.entries[].stamp'
    value: number
    index: number
  }

  export interface FrameMessagesCopySpanEntriesLateFieldEvent {
    field: '$.messages[].copy.span.entries[].late'
    value: boolean
    index: number
  }

  export interface FrameMessagesCopyTrimToFieldEvent {
    field: '$.messages[].copy.trim.to'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimAgeMsFieldEvent {
    field: '$.messages[].copy.trim.ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimRestoredAgeMsFieldEvent {
    field: '$.messages[].copy.trim.restoredAgeMs'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimQuietMsFieldEvent {
    field: '$.messages[].copy.trim.quietMs'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimDamagedFieldEvent {
    field: '$.messages[].copy.trim.damaged'
    value: boolean
    index: number
  }

  export interface FrameMessagesCopyTrimFedIndexFieldEvent {
    field: '$.messages[].copy.trim.fed.index'
    value: string
    index: number
  }

  export interface FrameMessagesCopyTrimFedToFieldEvent {
    field: '$.messages[].copy.trim.fed.to'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimFollowsEpochFieldEvent {
    field: '$.messages[].copy.trim.follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesCopyTrimFollowsLengthFieldEvent {
    field: '$.messages[].copy.trim.follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimShardingGenerationFieldEvent {
    field: '$.messages[].copy.trim.sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimShardingShardsFieldEvent {
    field: '$.messages[].copy.trim.sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimShardingWidestFieldEvent {
    field: '$.messages[].copy.trim.sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimShardingDormantFieldEvent {
    field: '$.messages[].copy.trim.sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesCopyTrimShardingMergeBelowFieldEvent {
    field: '$.messages[].copy.trim.sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesCopyTrimShardingMarkerFieldEvent {
    field: '$.messages[].copy.trim.sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesCopiedSessionFieldEvent {
    field: '$.messages[].copied.session'
    value: number
    index: number
  }

  export interface FrameMessagesCopiedToRootFieldEvent {
    field: '$.messages[].copied.toRoot'
    value: boolean
    index: number
  }

  export interface FrameMessagesCopiedEpochFieldEvent {
    field: '$.messages[].copied.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesCopiedLengthFieldEvent {
    field: '$.messages[].copied.length'
    value: number
    index: number
  }

  export interface FrameMessagesReleaseSessionFieldEvent {
    field: '$.messages[].release.session'
    value: number
    index: number
  }

  export interface FrameMessagesReleaseSafeFieldEvent {
    field: '$.messages[].release.safe'
    value: boolean
    index: number
  }

  export interface FrameMessagesDeclineSessionFieldEvent {
    field: '$.messages[].decline.session'
    value: number
    index: number
  }

  export interface FrameMessagesDeclineLimitFieldEvent {
    field: '$.messages[].decline.limit'
    value: string
    index: number
  }

  export interface FrameMessagesProgressSpansSpanEpochFieldEvent {
    field: '$.messages[].progress.spans[].span.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesProgressSpansSpanFromFieldEvent {
    field: '$.messages[].progress.spans[].span.from'
    value: number
    index: number
  }

  export interface FrameMessagesProgressSpansSpanToFieldEvent {
    field: '$.messages[].progress.spans[].span.to'
    value: number
    index: number
  }

  export interface FrameMessagesProgressSpansSpanEntriesPositionFieldEvent {
    field: '$.messages[].progress.spans[].span.entries[].position'
    value: number
    index: number
  }

  export interface FrameMessagesProgressSpansSpanEntriesAgeMsFieldEvent {
    field: '$.messages[].progress.spans[].span.entries[].ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesProgressSpansSpanEntriesBatchFieldEvent {
    field: '$.messages[].progress.spans[].span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesProgressSpansSpanEntriesStampFieldEvent {
    field: '$.messages[].progress.spans[].span.entries[].stamp'
    value: number
    index: number
  }

  export interface FrameMessagesProgressSpansSpanEntriesLateFieldEvent {
    field: '$.messages[].progress.spans[].span.entries[].late'
    value: boolean
    index: number
  }

  export interface FrameMessagesProgressSpansProgressFieldEvent {
    field: '$.messages[].progress.spans[].progress'
    value: boolean
    index: number
  }

  export interface FrameMessagesProgressSpansHomeFieldEvent {
    field: '$.messages[].progress.spans[].home'
    value: number
    index: number
  }

  export interface FrameMessagesSeekPeersFieldEvent {
    field: '$.messages[].seek.peers[]'
    index: number
    value: string
  }

  export interface FrameMessagesSeekStuckFieldEvent {
    field: '$.messages[].seek.stuck'
    value: boolean
    index: number
  }

  export interface FrameMessagesCallCallerPeerFieldEvent {
    field: '$.messages[].call.caller.peer'
    value: string
    index: number
  }

  export interface FrameMessagesCallCallerAddressesFieldEvent {
    field: '$.messages[].call.caller.addresses[]'
    index: number
    value: string
  }

  export interface FrameMessagesVouchContactPeerFieldEvent {
    field: '$.messages[].vouch.contact.peer'
    value: string
    index: number
  }

  export interface FrameMessagesVouchContactAddressesFieldEvent {
    field: '$.messages[].vouch.contact.addresses[]'
    index: number
    value: string
  }

  export interface FrameMessagesVouchRelaysFieldEvent {
    field: '$.messages[].vouch.relays'
    value: boolean
    index: number
  }

  export interface FrameMessagesVouchRevisionFieldEvent {
    field: '$.messages[].vouch.revision'
    value: number
    index: number
  }

  export interface FrameMessagesSplitOneFieldEvent {
    field: '$.messages[].split.one'
    value: string
    index: number
  }

  export interface FrameMessagesSplitOtherFieldEvent {
    field: '$.messages[].split.other'
    value: string
    index: number
  }

  export interface FrameMessagesPreparedHasMoreFieldEvent {
    field: '$.messages[].prepared.hasMore'
    value: boolean
    index: number
  }

  export interface FrameMessagesMendSessionFieldEvent {
    field: '$.messages[].mend.session'
    value: number
    index: number
  }

  export interface FrameMessagesMendToRootFieldEvent {
    field: '$.messages[].mend.toRoot'
    value: boolean
    index: number
  }

  export interface FrameMessagesMendEpochFieldEvent {
    field: '$.messages[].mend.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesMendFromFieldEvent {
    field: '$.messages[].mend.from'
    value: number
    index: number
  }

  export interface FrameMessagesMendToFieldEvent {
    field: '$.messages[].mend.to'
    value: number
    index: number
  }

  export interface FrameMessagesMendedSessionFieldEvent {
    field: '$.messages[].mended.session'
    value: number
    index: number
  }

  export interface FrameMessagesMendedToRootFieldEvent {
    field: '$.messages[].mended.toRoot'
    value: boolean
    index: number
  }

  export interface FrameMessagesMendedSpanEpochFieldEvent {
    field: '$.messages[].mended.span.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesMendedSpanFromFieldEvent {
    field: '$.messages[].mended.span.from'
    value: number
    index: number
  }

  export interface FrameMessagesMendedSpanToFieldEvent {
    field: '$.messages[].mended.span.to'
    value: number
    index: number
  }

  export interface FrameMessagesMendedSpanEntriesPositionFieldEvent {
    field: '$.messages[].mended.span.entries[].position'
    value: number
    index: number
  }

  export interface FrameMessagesMendedSpanEntriesAgeMsFieldEvent {
    field: '$.messages[].mended.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesMendedSpanEntriesBatchFieldEvent {
    field: '$.messages[].mended.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesMendedSpanEntriesStampFieldEvent {
    field: '$.messages[].mended.span.entries[].stamp'
    value: number
    index: number
  }

  export interface FrameMessagesMendedSpanEntriesLateFieldEvent {
    field: '$.messages[].mended.span.entries[].late'
    value: boolean
    index: number
  }

  export interface FrameMessagesMendedTrimToFieldEvent {
    field: '$.messages[].mended.trim.to'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimAgeMsFieldEvent {
    field: '$.messages[].mended.trim.ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimRestoredAgeMsFieldEvent {
    field: '$.messages[].mended.trim.restoredAgeMs'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimQuietMsFieldEvent {
    field: '$.messages[].mended.trim.quietMs'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimDamagedFieldEvent {
    field: '$.messages[].mended.trim.damaged'
    value: boolean
    index: number
  }

  export interface FrameMessagesMendedTrimFedIndexFieldEvent {
    field: '$.messages[].mended.trim.fed.index'
    value: string
    index: number
  }

  export interface FrameMessagesMendedTrimFedToFieldEvent {
    field: '$.messages[].mended.trim.fed.to'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimFollowsEpochFieldEvent {
    field: '$.messages[].mended.trim.follows.epoch'
    value: string
    index: number
  }

  export interface FrameMessagesMendedTrimFollowsLengthFieldEvent {
    field: '$.messages[].mended.trim.follows.length'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimShardingGenerationFieldEvent {
    field: '$.messages[].mended.trim.sharding.generation'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimShardingShardsFieldEvent {
    field: '$.messages[].mended.trim.sharding.shards'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimShardingWidestFieldEvent {
    field: '$.messages[].mended.trim.sharding.widest'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimShardingDormantFieldEvent {
    field: '$.messages[].mended.trim.sharding.dormant'
    value: boolean
    index: number
  }

  export interface FrameMessagesMendedTrimShardingMergeBelowFieldEvent {
    field: '$.messages[].mended.trim.sharding.mergeBelow'
    value: number
    index: number
  }

  export interface FrameMessagesMendedTrimShardingMarkerFieldEvent {
    field: '$.messages[].mended.trim.sharding.marker'
    value: boolean
    index: number
  }

  export interface FrameMessagesPingNonceFieldEvent {
    field: '$.messages[].ping.nonce'
    value: number
    index: number
  }

  export interface FrameMessagesPingAnswerFieldEvent {
    field: '$.messages[].ping.answer'
    value: boolean
    index: number
  }

  export interface FrameMessagesReportChannelFieldEvent {
    field: '$.messages[].report.channel'
    value: number
    index: number
  }

  export interface FrameMessagesReportAttendCallFieldEvent {
    field: '$.messages[].report.attend.call'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesReportAttendMemberFieldEvent {
    field: '$.messages[].report.attend.member'
    value: string
    index: number
  }

  export interface FrameMessagesReportAttendKnownIdFieldEvent {
    field: '$.messages[].report.attend.known.id'
    value: string
    index: number
  }

  export interface FrameMessagesReportAttendKnownFilterFieldEvent {
    field: '$.messages[].report.attend.known.filter'
    value: string
    index: number
  }

  export interface FrameMessagesReportAttendKnownAckTimeoutMsFieldEvent {
    field: '$.messages[].report.attend.known.ackTimeoutMs'
    value: number
    index: number
  }

  export interface FrameMessagesReportAttendKnownMaxAttemptsFieldEvent {
    field: '$.messages[].report.attend.known.maxAttempts'
    value: number
    index: number
  }

  export interface FrameMessagesReportAttendKnownDeadLetterFieldEvent {
    field: '$.messages[].report.attend.known.deadLetter'
    value: string
    index: number
  }

  export interface FrameMessagesReportAttendKnownStartedAtMsFieldEvent {
    field: '$.messages[].report.attend.known.startedAtMs'
    value: number
    index: number
  }

  export interface FrameMessagesReportAttendKnownSinceMsFieldEvent {
    field: '$.messages[].report.attend.known.sinceMs'
    value: number
    index: number
  }

  export interface FrameMessagesReportAttendPassedOnFieldEvent {
    field: '$.messages[].report.attend.passedOn'
    value: boolean
    index: number
  }

  export interface FrameMessagesReportNumberFieldEvent {
    field: '$.messages[].report.number'
    value: number
    index: number
  }

  export interface FrameMessagesReportLimitFieldEvent {
    field: '$.messages[].report.limit'
    value: number
    index: number
  }

  export interface FrameMessagesReportReceivedFieldEvent {
    field: '$.messages[].report.received'
    value: number
    index: number
  }

  export interface FrameMessagesReportJobsHomeFieldEvent {
    field: '$.messages[].report.jobs[].home'
    value: number
    index: number
  }

  export interface FrameMessagesReportJobsEpochFieldEvent {
    field: '$.messages[].report.jobs[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesReportJobsJobsPositionFieldEvent {
    field: '$.messages[].report.jobs[].jobs[].position'
    value: number
    index: number
  }

  export interface FrameMessagesReportJobsJobsFromFieldEvent {
    field: '$.messages[].report.jobs[].jobs[].from'
    value: number
    index: number
  }

  export interface FrameMessagesReportJobsJobsPlacesFieldEvent {
    field: '$.messages[].report.jobs[].jobs[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesReportJobsJobsStateFieldEvent {
    field: '$.messages[].report.jobs[].jobs[].state'
    value: number
    index: number
  }

  export interface FrameMessagesReportJobsJobsAttemptsFieldEvent {
    field: '$.messages[].report.jobs[].jobs[].attempts'
    value: number
    index: number
  }

  export interface FrameMessagesReportJobsJobsDelayMsFieldEvent {
    field: '$.messages[].report.jobs[].jobs[].delayMs'
    value: number
    index: number
  }

  export interface FrameMessagesReportJobsJobsMemberFieldEvent {
    field: '$.messages[].report.jobs[].jobs[].member'
    value: number
    index: number
  }

  export interface FrameMessagesReportTookGapFieldEvent {
    field: '$.messages[].report.tookGap'
    value: boolean
    index: number
  }

  export interface FrameMessagesReportLeavingFieldEvent {
    field: '$.messages[].report.leaving'
    value: boolean
    index: number
  }

  export interface FrameMessagesLeaseChannelFieldEvent {
    field: '$.messages[].lease.channel'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseWelcomeIdFieldEvent {
    field: '$.messages[].lease.welcome.id'
    value: string
    index: number
  }

  export interface FrameMessagesLeaseWelcomeFilterFieldEvent {
    field: '$.messages[].lease.welcome.filter'
    value: string
    index: number
  }

  export interface FrameMessagesLeaseWelcomeAckTimeoutMsFieldEvent {
    field: '$.messages[].lease.welcome.ackTimeoutMs'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseWelcomeMaxAttemptsFieldEvent {
    field: '$.messages[].lease.welcome.maxAttempts'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseWelcomeDeadLetterFieldEvent {
    field: '$.messages[].lease.welcome.deadLetter'
    value: string
    index: number
  }

  export interface FrameMessagesLeaseWelcomeStartedAtMsFieldEvent {
    field: '$.messages[].lease.welcome.startedAtMs'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseWelcomeSinceMsFieldEvent {
    field: '$.messages[].lease.welcome.sinceMs'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseEntriesHomeFieldEvent {
    field: '$.messages[].lease.entries[].home'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseEntriesEpochFieldEvent {
    field: '$.messages[].lease.entries[].epoch'
    value: string
    index: number
  }

  export interface FrameMessagesLeaseEntriesEntryPositionFieldEvent {
    field: '$.messages[].lease.entries[].entry.position'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseEntriesEntryAgeMsFieldEvent {
    field: '$.messages[].lease.entries[].entry.ageMs'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseEntriesEntryBatchFieldEvent {
    field: '$.messages[].lease.entries[].entry.batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesLeaseEntriesEntryStampFieldEvent {
    field: '$.messages[].lease.entries[].entry.stamp'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseEntriesEntryLateFieldEvent {
    field: '$.messages[].lease.entries[].entry.late'
    value: boolean
    index: number
  }

  export interface FrameMessagesLeaseEntriesAttemptFieldEvent {
    field: '$.messages[].lease.entries[].attempt'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseEntriesFromFieldEvent {
    field: '$.messages[].lease.entries[].from'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseEntriesPlacesFieldEvent {
    field: '$.messages[].lease.entries[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FrameMessagesLeaseSavedFieldEvent {
    field: '$.messages[].lease.saved'
    value: number
    index: number
  }

  export interface FrameMessagesLeaseGapFieldEvent {
    field: '$.messages[].lease.gap'
    value: string
    index: number
  }

  export interface FrameMessagesLeaseRefusalFieldEvent {
    field: '$.messages[].lease.refusal'
    value: string
    index: number
  }

  export interface FrameMessagesHangUpChannelFieldEvent {
    field: '$.messages[].hangUp.channel'
    value: number
    index: number
  }

  export interface FrameMessagesHangUpToRootFieldEvent {
    field: '$.messages[].hangUp.toRoot'
    value: boolean
    index: number
  }

  export interface FrameMessagesHangUpMemberLostFieldEvent {
    field: '$.messages[].hangUp.memberLost'
    value: boolean
    index: number
  }

  export function encode (obj: Partial<Frame>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Frame.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Frame>): Frame {
    return decodeMessage(buf, Frame.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Frame>): Generator<FrameMessagesCellDomainFieldEvent | FrameMessagesCellIndexFieldEvent | FrameMessagesCellNumberFieldEvent | FrameMessagesCellTappedFieldEvent | FrameMessagesHelloIncarnationFieldEvent | FrameMessagesHelloAddressesFieldEvent | FrameMessagesHelloFullFieldEvent | FrameMessagesHelloLeavingFieldEvent | FrameMessagesHelloRevisionFieldEvent | FrameMessagesHelloRelaysPeerFieldEvent | FrameMessagesHelloRelaysAddressesFieldEvent | FrameMessagesHelloHasLargeLogsFieldEvent | FrameMessagesHelloCapacityFieldEvent | FrameMessagesHeartbeatNeededFieldEvent | FrameMessagesHeartbeatLoadFieldEvent | FrameMessagesHeartbeatFirstReleaseAgoMsFieldEvent | FrameMessagesGoodbyeCauseFieldEvent | FrameMessagesAskViewFilledBucketsFieldEvent | FrameMessagesViewContactsPeerFieldEvent | FrameMessagesViewContactsAddressesFieldEvent | FrameMessagesViewAnswerFieldEvent | FrameMessagesDialBackReachedFieldEvent | FrameMessagesJoinStepFieldEvent | FrameMessagesJoinFreshFieldEvent | FrameMessagesJoinAddedFilterFieldEvent | FrameMessagesJoinAddedLackingFieldEvent | FrameMessagesJoinRemovedFilterFieldEvent | FrameMessagesJoinRemovedLackingFieldEvent | FrameMessagesJoinedStepFieldEvent | FrameMessagesJoinedHeadsEpochFieldEvent | FrameMessagesJoinedHeadsLengthFieldEvent | FrameMessagesJoinedHeadsOpenFieldEvent | FrameMessagesJoinedHeadsFollowsEpochFieldEvent | FrameMessagesJoinedHeadsFollowsLengthFieldEvent | FrameMessagesJoinedHeadsShardingGenerationFieldEvent | FrameMessagesJoinedHeadsShardingShardsFieldEvent | FrameMessagesJoinedHeadsShardingWidestFieldEvent | FrameMessagesJoinedHeadsShardingDormantFieldEvent | FrameMessagesJoinedHeadsShardingMergeBelowFieldEvent | FrameMessagesJoinedHeadsShardingMarkerFieldEvent | FrameMessagesJoinedHomesHomeFieldEvent | FrameMessagesJoinedHomesHeadsEpochFieldEvent | FrameMessagesJoinedHomesHeadsLengthFieldEvent | FrameMessagesJoinedHomesHeadsOpenFieldEvent | FrameMessagesJoinedHomesHeadsFollowsEpochFieldEvent | FrameMessagesJoinedHomesHeadsFollowsLengthFieldEvent | FrameMessagesJoinedHomesHeadsShardingGenerationFieldEvent | FrameMessagesJoinedHomesHeadsShardingShardsFieldEvent | FrameMessagesJoinedHomesHeadsShardingWidestFieldEvent | FrameMessagesJoinedHomesHeadsShardingDormantFieldEvent | FrameMessagesJoinedHomesHeadsShardingMergeBelowFieldEvent | FrameMessagesJoinedHomesHeadsShardingMarkerFieldEvent | FrameMessagesRedirectSiblingPeerFieldEvent | FrameMessagesRedirectSiblingAddressesFieldEvent | FrameMessagesRedirectLimitFieldEvent | FrameMessagesSpanSpanEpochFieldEvent | FrameMessagesSpanSpanFromFieldEvent | FrameMessagesSpanSpanToFieldEvent | FrameMessagesSpanSpanEntriesPositionFieldEvent | FrameMessagesSpanSpanEntriesAgeMsFieldEvent | FrameMessagesSpanSpanEntriesBatchFieldEvent | FrameMessagesSpanSpanEntriesStampFieldEvent | FrameMessagesSpanSpanEntriesLateFieldEvent | FrameMessagesSpanProgressFieldEvent | FrameMessagesSpanHomeFieldEvent | FrameMessagesRequestIdFieldEvent | FrameMessagesRequestPublishBatchFieldEvent | FrameMessagesRequestPublishAfterFieldEvent | FrameMessagesRequestPublishMinReplicasFieldEvent | FrameMessagesRequestPublishGenerationFieldEvent | FrameMessagesRequestPullWantFilterFieldEvent | FrameMessagesRequestPullWantLackingFieldEvent | FrameMessagesRequestPullEpochFieldEvent | FrameMessagesRequestPullFromFieldEvent | FrameMessagesRequestPullToFieldEvent | FrameMessagesRequestPullMaxAgeMsFieldEvent | FrameMessagesRequestPullSinceMsFieldEvent | FrameMessagesRequestPullLatestOnlyFieldEvent | FrameMessagesRequestPullElapsedMsFieldEvent | FrameMessagesRequestPullWithTwinsFieldEvent | FrameMessagesRequestSurveyFromFieldEvent | FrameMessagesRequestSurveyKeyIndexFieldEvent | FrameMessagesRequestAnnounceRecordBodyFieldEvent | FrameMessagesRequestAnnounceRecordSignatureFieldEvent | FrameMessagesRequestAnnounceRecordHiddenHistoryFieldEvent | FrameMessagesRequestAnnounceRecordHiddenUntilMsFieldEvent | FrameMessagesRequestShardReportShardFieldEvent | FrameMessagesRequestShardReportShardingGenerationFieldEvent | FrameMessagesRequestShardReportShardingShardsFieldEvent | FrameMessagesRequestShardReportShardingWidestFieldEvent | FrameMessagesRequestShardReportShardingDormantFieldEvent | FrameMessagesRequestShardReportShardingMergeBelowFieldEvent | FrameMessagesRequestShardReportShardingMarkerFieldEvent | FrameMessagesRequestShardReportEventsPerSecondFieldEvent | FrameMessagesRequestShardReportActiveFieldEvent | FrameMessagesRequestSealShardingGenerationFieldEvent | FrameMessagesRequestSealShardingShardsFieldEvent | FrameMessagesRequestSealShardingWidestFieldEvent | FrameMessagesRequestSealShardingDormantFieldEvent | FrameMessagesRequestSealShardingMergeBelowFieldEvent | FrameMessagesRequestSealShardingMarkerFieldEvent | FrameMessagesRequestSealAfterFieldEvent | FrameMessagesRequestRelieveShareFieldEvent | FrameMessagesRequestScanWantFilterFieldEvent | FrameMessagesRequestScanWantLackingFieldEvent | FrameMessagesRequestScanPlacesFromFieldEvent | FrameMessagesRequestScanPlacesToFieldEvent | FrameMessagesRequestScanSinceMsFieldEvent | FrameMessagesRequestScanUntilMsFieldEvent | FrameMessagesRequestScanLastFieldEvent | FrameMessagesRequestScanElapsedMsFieldEvent | FrameMessagesRequestScanHeadsEpochFieldEvent | FrameMessagesRequestScanHeadsLengthFieldEvent | FrameMessagesRequestScanHeadsOpenFieldEvent | FrameMessagesRequestScanHeadsFollowsEpochFieldEvent | FrameMessagesRequestScanHeadsFollowsLengthFieldEvent | FrameMessagesRequestScanHeadsShardingGenerationFieldEvent | FrameMessagesRequestScanHeadsShardingShardsFieldEvent | FrameMessagesRequestScanHeadsShardingWidestFieldEvent | FrameMessagesRequestScanHeadsShardingDormantFieldEvent | FrameMessagesRequestScanHeadsShardingMergeBelowFieldEvent | FrameMessagesRequestScanHeadsShardingMarkerFieldEvent | FrameMessagesRequestScanUnreadEpochFieldEvent | FrameMessagesRequestScanUnreadPositionFieldEvent | FrameMessagesRequestScanUnreadTrimmedToFieldEvent | FrameMessagesRequestFeedKeysWritesBatchFieldEvent | FrameMessagesRequestFeedKeysWritesAgeMsFieldEvent | FrameMessagesRequestFeedKeysWritesLiveFieldEvent | FrameMessagesRequestLookUpKeyFieldEvent | FrameMessagesRequestCountAgeMsFieldEvent | FrameMessagesRequestCountBytesFieldEvent | FrameMessagesRequestInvokeBatchFieldEvent | FrameMessagesRequestInvokeTimeoutMsFieldEvent | FrameMessagesRequestInvokeDescendingFieldEvent | FrameMessagesRequestChangeGroupFieldEvent | FrameMessagesRequestAuditTowardFieldEvent | FrameMessagesRequestAuditInquiryFieldEvent | FrameMessagesReplyIdFieldEvent | FrameMessagesReplyRetryCauseFieldEvent | FrameMessagesReplyRetryReasonFieldEvent | FrameMessagesReplyRefusedReasonFieldEvent | FrameMessagesReplyHeldSubscribersFieldEvent | FrameMessagesReplyPageSpanEpochFieldEvent | FrameMessagesReplyPageSpanFromFieldEvent | FrameMessagesReplyPageSpanToFieldEvent | FrameMessagesReplyPageSpanEntriesPositionFieldEvent | FrameMessagesReplyPageSpanEntriesAgeMsFieldEvent | FrameMessagesReplyPageSpanEntriesBatchFieldEvent | FrameMessagesReplyPageSpanEntriesStampFieldEvent | FrameMessagesReplyPageSpanEntriesLateFieldEvent | FrameMessagesReplyPageTrimToFieldEvent | FrameMessagesReplyPageTrimAgeMsFieldEvent | FrameMessagesReplyPageTrimRestoredAgeMsFieldEvent | FrameMessagesReplyPageTrimQuietMsFieldEvent | FrameMessagesReplyPageTrimDamagedFieldEvent | FrameMessagesReplyPageTrimFedIndexFieldEvent | FrameMessagesReplyPageTrimFedToFieldEvent | FrameMessagesReplyPageTrimFollowsEpochFieldEvent | FrameMessagesReplyPageTrimFollowsLengthFieldEvent | FrameMessagesReplyPageTrimShardingGenerationFieldEvent | FrameMessagesReplyPageTrimShardingShardsFieldEvent | FrameMessagesReplyPageTrimShardingWidestFieldEvent | FrameMessagesReplyPageTrimShardingDormantFieldEvent | FrameMessagesReplyPageTrimShardingMergeBelowFieldEvent | FrameMessagesReplyPageTrimShardingMarkerFieldEvent | FrameMessagesReplySurveyedHeadsEpochFieldEvent | FrameMessagesReplySurveyedHeadsLengthFieldEvent | FrameMessagesReplySurveyedHeadsOpenFieldEvent | FrameMessagesReplySurveyedHeadsFollowsEpochFieldEvent | FrameMessagesReplySurveyedHeadsFollowsLengthFieldEvent | FrameMessagesReplySurveyedHeadsShardingGenerationFieldEvent | FrameMessagesReplySurveyedHeadsShardingShardsFieldEvent | FrameMessagesReplySurveyedHeadsShardingWidestFieldEvent | FrameMessagesReplySurveyedHeadsShardingDormantFieldEvent | FrameMessagesReplySurveyedHeadsShardingMergeBelowFieldEvent | FrameMessagesReplySurveyedHeadsShardingMarkerFieldEvent | FrameMessagesReplySurveyedHoldersAbsentFieldEvent | FrameMessagesReplySurveyedFromFieldEvent | FrameMessagesReplySurveyedFedMsFieldEvent | FrameMessagesReplySurveyedShedValuesFieldEvent | FrameMessagesReplyLocatedPeerFieldEvent | FrameMessagesReplyLocatedAddressesFieldEvent | FrameMessagesReplyShardedGenerationFieldEvent | FrameMessagesReplyShardedShardsFieldEvent | FrameMessagesReplyShardedWidestFieldEvent | FrameMessagesReplyShardedDormantFieldEvent | FrameMessagesReplyShardedMergeBelowFieldEvent | FrameMessagesReplyShardedMarkerFieldEvent | FrameMessagesReplyScannedEntriesPositionFieldEvent | FrameMessagesReplyScannedEntriesAgeMsFieldEvent | FrameMessagesReplyScannedEntriesBatchFieldEvent | FrameMessagesReplyScannedEntriesStampFieldEvent | FrameMessagesReplyScannedEntriesLateFieldEvent | FrameMessagesReplyScannedRestFieldEvent | FrameMessagesReplyScannedHeadsEpochFieldEvent | FrameMessagesReplyScannedHeadsLengthFieldEvent | FrameMessagesReplyScannedHeadsOpenFieldEvent | FrameMessagesReplyScannedHeadsFollowsEpochFieldEvent | FrameMessagesReplyScannedHeadsFollowsLengthFieldEvent | FrameMessagesReplyScannedHeadsShardingGenerationFieldEvent | FrameMessagesReplyScannedHeadsShardingShardsFieldEvent | FrameMessagesReplyScannedHeadsShardingWidestFieldEvent | FrameMessagesReplyScannedHeadsShardingDormantFieldEvent | FrameMessagesReplyScannedHeadsShardingMergeBelowFieldEvent | FrameMessagesReplyScannedHeadsShardingMarkerFieldEvent | FrameMessagesReplyScannedUnreadEpochFieldEvent | FrameMessagesReplyScannedUnreadPositionFieldEvent | FrameMessagesReplyScannedUnreadTrimmedToFieldEvent | FrameMessagesReplyScannedQuietMsFieldEvent | FrameMessagesReplyScannedHoldersAbsentFieldEvent | FrameMessagesReplyScannedDamagedFieldEvent | FrameMessagesReplyCountedEventsFieldEvent | FrameMessagesReplyCountedBytesFieldEvent | FrameMessagesReplyCountedOldestMsFieldEvent | FrameMessagesReplyCountedNewestMsFieldEvent | FrameMessagesReplyCountedLeavingFieldEvent | FrameMessagesReplyCountedHoldersFieldEvent | FrameMessagesReplyCountedGatheringFieldEvent | FrameMessagesReplyCountedHoldersAbsentFieldEvent | FrameMessagesReplyCountedShardsFieldEvent | FrameMessagesReplyRepliedFieldEvent | FrameMessagesReplyGroupsGroupsNameFieldEvent | FrameMessagesReplyGroupsGroupsFilterFieldEvent | FrameMessagesReplyGroupsGroupsMembersFieldEvent | FrameMessagesReplyGroupsGroupsBacklogFieldEvent | FrameMessagesReplyGroupsGroupsInHandFieldEvent | FrameMessagesReplyGroupsGroupsRetriesFieldEvent | FrameMessagesReplyGroupsGroupsIsCountingFieldEvent | FrameMessagesReplyTestimonyStatementFieldEvent | FrameMessagesReplyTestimonySignatureFieldEvent | FrameMessagesSchemaBodyFieldEvent | FrameMessagesSchemaSignatureFieldEvent | FrameMessagesSchemaHiddenHistoryFieldEvent | FrameMessagesSchemaHiddenUntilMsFieldEvent | FrameMessagesHoldSessionFieldEvent | FrameMessagesHoldHeadsEpochFieldEvent | FrameMessagesHoldHeadsLengthFieldEvent | FrameMessagesHoldHeadsOpenFieldEvent | FrameMessagesHoldHeadsFollowsEpochFieldEvent | FrameMessagesHoldHeadsFollowsLengthFieldEvent | FrameMessagesHoldHeadsShardingGenerationFieldEvent | FrameMessagesHoldHeadsShardingShardsFieldEvent | FrameMessagesHoldHeadsShardingWidestFieldEvent | FrameMessagesHoldHeadsShardingDormantFieldEvent | FrameMessagesHoldHeadsShardingMergeBelowFieldEvent | FrameMessagesHoldHeadsShardingMarkerFieldEvent | FrameMessagesHoldMoreFieldEvent | FrameMessagesHoldingSessionFieldEvent | FrameMessagesHoldingHeadsEpochFieldEvent | FrameMessagesHoldingHeadsLengthFieldEvent | FrameMessagesHoldingHeadsOpenFieldEvent | FrameMessagesHoldingHeadsFollowsEpochFieldEvent | FrameMessagesHoldingHeadsFollowsLengthFieldEvent | FrameMessagesHoldingHeadsShardingGenerationFieldEvent | FrameMessagesHoldingHeadsShardingShardsFieldEvent | FrameMessagesHoldingHeadsShardingWidestFieldEvent | FrameMessagesHoldingHeadsShardingDormantFieldEvent | FrameMessagesHoldingHeadsShardingMergeBelowFieldEvent | FrameMessagesHoldingHeadsShardingMarkerFieldEvent | FrameMessagesHoldingMoreFieldEvent | FrameMessagesCopySessionFieldEvent | FrameMessagesCopyToRootFieldEvent | FrameMessagesCopySpanEpochFieldEvent | FrameMessagesCopySpanFromFieldEvent | FrameMessagesCopySpanToFieldEvent | FrameMessagesCopySpanEntriesPositionFieldEvent | FrameMessagesCopySpanEntriesAgeMsFieldEvent | FrameMessagesCopySpanEntriesBatchFieldEvent | FrameMessagesCopySpanEntriesStampFieldEvent | FrameMessagesCopySpanEntriesLateFieldEvent | FrameMessagesCopyTrimToFieldEvent | FrameMessagesCopyTrimAgeMsFieldEvent | FrameMessagesCopyTrimRestoredAgeMsFieldEvent | FrameMessagesCopyTrimQuietMsFieldEvent | FrameMessagesCopyTrimDamagedFieldEvent | FrameMessagesCopyTrimFedIndexFieldEvent | FrameMessagesCopyTrimFedToFieldEvent | FrameMessagesCopyTrimFollowsEpochFieldEvent | FrameMessagesCopyTrimFollowsLengthFieldEvent | FrameMessagesCopyTrimShardingGenerationFieldEvent | FrameMessagesCopyTrimShardingShardsFieldEvent | FrameMessagesCopyTrimShardingWidestFieldEvent | FrameMessagesCopyTrimShardingDormantFieldEvent | FrameMessagesCopyTrimShardingMergeBelowFieldEvent | FrameMessagesCopyTrimShardingMarkerFieldEvent | FrameMessagesCopiedSessionFieldEvent | FrameMessagesCopiedToRootFieldEvent | FrameMessagesCopiedEpochFieldEvent | FrameMessagesCopiedLengthFieldEvent | FrameMessagesReleaseSessionFieldEvent | FrameMessagesReleaseSafeFieldEvent | FrameMessagesDeclineSessionFieldEvent | FrameMessagesDeclineLimitFieldEvent | FrameMessagesProgressSpansSpanEpochFieldEvent | FrameMessagesProgressSpansSpanFromFieldEvent | FrameMessagesProgressSpansSpanToFieldEvent | FrameMessagesProgressSpansSpanEntriesPositionFieldEvent | FrameMessagesProgressSpansSpanEntriesAgeMsFieldEvent | FrameMessagesProgressSpansSpanEntriesBatchFieldEvent | FrameMessagesProgressSpansSpanEntriesStampFieldEvent | FrameMessagesProgressSpansSpanEntriesLateFieldEvent | FrameMessagesProgressSpansProgressFieldEvent | FrameMessagesProgressSpansHomeFieldEvent | FrameMessagesSeekPeersFieldEvent | FrameMessagesSeekStuckFieldEvent | FrameMessagesCallCallerPeerFieldEvent | FrameMessagesCallCallerAddressesFieldEvent | FrameMessagesVouchContactPeerFieldEvent | FrameMessagesVouchContactAddressesFieldEvent | FrameMessagesVouchRelaysFieldEvent | FrameMessagesVouchRevisionFieldEvent | FrameMessagesSplitOneFieldEvent | FrameMessagesSplitOtherFieldEvent | FrameMessagesPreparedHasMoreFieldEvent | FrameMessagesMendSessionFieldEvent | FrameMessagesMendToRootFieldEvent | FrameMessagesMendEpochFieldEvent | FrameMessagesMendFromFieldEvent | FrameMessagesMendToFieldEvent | FrameMessagesMendedSessionFieldEvent | FrameMessagesMendedToRootFieldEvent | FrameMessagesMendedSpanEpochFieldEvent | FrameMessagesMendedSpanFromFieldEvent | FrameMessagesMendedSpanToFieldEvent | FrameMessagesMendedSpanEntriesPositionFieldEvent | FrameMessagesMendedSpanEntriesAgeMsFieldEvent | FrameMessagesMendedSpanEntriesBatchFieldEvent | FrameMessagesMendedSpanEntriesStampFieldEvent | FrameMessagesMendedSpanEntriesLateFieldEvent | FrameMessagesMendedTrimToFieldEvent | FrameMessagesMendedTrimAgeMsFieldEvent | FrameMessagesMendedTrimRestoredAgeMsFieldEvent | FrameMessagesMendedTrimQuietMsFieldEvent | FrameMessagesMendedTrimDamagedFieldEvent | FrameMessagesMendedTrimFedIndexFieldEvent | FrameMessagesMendedTrimFedToFieldEvent | FrameMessagesMendedTrimFollowsEpochFieldEvent | FrameMessagesMendedTrimFollowsLengthFieldEvent | FrameMessagesMendedTrimShardingGenerationFieldEvent | FrameMessagesMendedTrimShardingShardsFieldEvent | FrameMessagesMendedTrimShardingWidestFieldEvent | FrameMessagesMendedTrimShardingDormantFieldEvent | FrameMessagesMendedTrimShardingMergeBelowFieldEvent | FrameMessagesMendedTrimShardingMarkerFieldEvent | FrameMessagesPingNonceFieldEvent | FrameMessagesPingAnswerFieldEvent | FrameMessagesReportChannelFieldEvent | FrameMessagesReportAttendCallFieldEvent | FrameMessagesReportAttendMemberFieldEvent | FrameMessagesReportAttendKnownIdFieldEvent | FrameMessagesReportAttendKnownFilterFieldEvent | FrameMessagesReportAttendKnownAckTimeoutMsFieldEvent | FrameMessagesReportAttendKnownMaxAttemptsFieldEvent | FrameMessagesReportAttendKnownDeadLetterFieldEvent | FrameMessagesReportAttendKnownStartedAtMsFieldEvent | FrameMessagesReportAttendKnownSinceMsFieldEvent | FrameMessagesReportAttendPassedOnFieldEvent | FrameMessagesReportNumberFieldEvent | FrameMessagesReportLimitFieldEvent | FrameMessagesReportReceivedFieldEvent | FrameMessagesReportJobsHomeFieldEvent | FrameMessagesReportJobsEpochFieldEvent | FrameMessagesReportJobsJobsPositionFieldEvent | FrameMessagesReportJobsJobsFromFieldEvent | FrameMessagesReportJobsJobsPlacesFieldEvent | FrameMessagesReportJobsJobsStateFieldEvent | FrameMessagesReportJobsJobsAttemptsFieldEvent | FrameMessagesReportJobsJobsDelayMsFieldEvent | FrameMessagesReportJobsJobsMemberFieldEvent | FrameMessagesReportTookGapFieldEvent | FrameMessagesReportLeavingFieldEvent | FrameMessagesLeaseChannelFieldEvent | FrameMessagesLeaseWelcomeIdFieldEvent | FrameMessagesLeaseWelcomeFilterFieldEvent | FrameMessagesLeaseWelcomeAckTimeoutMsFieldEvent | FrameMessagesLeaseWelcomeMaxAttemptsFieldEvent | FrameMessagesLeaseWelcomeDeadLetterFieldEvent | FrameMessagesLeaseWelcomeStartedAtMsFieldEvent | FrameMessagesLeaseWelcomeSinceMsFieldEvent | FrameMessagesLeaseEntriesHomeFieldEvent | FrameMessagesLeaseEntriesEpochFieldEvent | FrameMessagesLeaseEntriesEntryPositionFieldEvent | FrameMessagesLeaseEntriesEntryAgeMsFieldEvent | FrameMessagesLeaseEntriesEntryBatchFieldEvent | FrameMessagesLeaseEntriesEntryStampFieldEvent | FrameMessagesLeaseEntriesEntryLateFieldEvent | FrameMessagesLeaseEntriesAttemptFieldEvent | FrameMessagesLeaseEntriesFromFieldEvent | FrameMessagesLeaseEntriesPlacesFieldEvent | FrameMessagesLeaseSavedFieldEvent | FrameMessagesLeaseGapFieldEvent | FrameMessagesLeaseRefusalFieldEvent | FrameMessagesHangUpChannelFieldEvent | FrameMessagesHangUpToRootFieldEvent | FrameMessagesHangUpMemberLostFieldEvent> {
    return streamMessage(buf, Frame.codec(), opts)
  }
}

export interface Envelope {
  cell?: Cell
  hello?: Hello
  heartbeat?: Heartbeat
  goodbye?: Goodbye
  askView?: AskView
  view?: View
  askDialBack?: Nothing
  dialBack?: DialBack
  join?: Join
  joined?: Joined
  leave?: Nothing
  redirect?: Redirect
  span?: TreeSpan
  request?: Request
  reply?: Reply
  schema?: SignedSchema
  offer?: Nothing
  hold?: Hold
  holding?: Hold
  copy?: Copy
  copied?: Copied
  release?: Release
  decline?: Decline
  progress?: Progress
  seek?: Seek
  call?: Call
  vouch?: Vouch
  split?: Split
  prepare?: Nothing
  prepared?: Prepared
  mend?: Mend
  mended?: Copy
  ping?: Ping
  report?: Report
  lease?: Lease
  hangUp?: HangUp
  crowded?: Nothing
}

export namespace Envelope {
  let _codec: Codec<Envelope>

  export const codec = (): Codec<Envelope> => {
    if (_codec == null) {
      _codec = message<Envelope>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.cell != null) {
          w.uint32(10)
          Cell.codec().encode(obj.cell, w)
        }

        if (obj.hello != null) {
          w.uint32(18)
          Hello.codec().encode(obj.hello, w)
        }

        if (obj.heartbeat != null) {
          w.uint32(26)
          Heartbeat.codec().encode(obj.heartbeat, w)
        }

        if (obj.goodbye != null) {
          w.uint32(34)
          Goodbye.codec().encode(obj.goodbye, w)
        }

        if (obj.askView != null) {
          w.uint32(42)
          AskView.codec().encode(obj.askView, w)
        }

        if (obj.view != null) {
          w.uint32(50)
          View.codec().encode(obj.view, w)
        }

        if (obj.askDialBack != null) {
          w.uint32(58)
          Nothing.codec().encode(obj.askDialBack, w)
        }

        if (obj.dialBack != null) {
          w.uint32(66)
          DialBack.codec().encode(obj.dialBack, w)
        }

        if (obj.join != null) {
          w.uint32(74)
          Join.codec().encode(obj.join, w)
        }

        if (obj.joined != null) {
          w.uint32(82)
          Joined.codec().encode(obj.joined, w)
        }

        if (obj.leave != null) {
          w.uint32(90)
          Nothing.codec().encode(obj.leave, w)
        }

        if (obj.redirect != null) {
          w.uint32(98)
          Redirect.codec().encode(obj.redirect, w)
        }

        if (obj.span != null) {
          w.uint32(106)
          TreeSpan.codec().encode(obj.span, w)
        }

        if (obj.request != null) {
          w.uint32(114)
          Request.codec().encode(obj.request, w)
        }

        if (obj.reply != null) {
          w.uint32(122)
          Reply.codec().encode(obj.reply, w)
        }

        if (obj.schema != null) {
          w.uint32(130)
          SignedSchema.codec().encode(obj.schema, w)
        }

        if (obj.offer != null) {
          w.uint32(138)
          Nothing.codec().encode(obj.offer, w)
        }

        if (obj.hold != null) {
          w.uint32(146)
          Hold.codec().encode(obj.hold, w)
        }

        if (obj.holding != null) {
          w.uint32(154)
          Hold.codec().encode(obj.holding, w)
        }

        if (obj.copy != null) {
          w.uint32(162)
          Copy.codec().encode(obj.copy, w)
        }

        if (obj.copied != null) {
          w.uint32(170)
          Copied.codec().encode(obj.copied, w)
        }

        if (obj.release != null) {
          w.uint32(178)
          Release.codec().encode(obj.release, w)
        }

        if (obj.decline != null) {
          w.uint32(186)
          Decline.codec().encode(obj.decline, w)
        }

        if (obj.progress != null) {
          w.uint32(194)
          Progress.codec().encode(obj.progress, w)
        }

        if (obj.seek != null) {
          w.uint32(202)
          Seek.codec().encode(obj.seek, w)
        }

        if (obj.call != null) {
          w.uint32(210)
          Call.codec().encode(obj.call, w)
        }

        if (obj.vouch != null) {
          w.uint32(218)
          Vouch.codec().encode(obj.vouch, w)
        }

        if (obj.split != null) {
          w.uint32(226)
          Split.codec().encode(obj.split, w)
        }

        if (obj.prepare != null) {
          w.uint32(322)
          Nothing.codec().encode(obj.prepare, w)
        }

        if (obj.prepared != null) {
          w.uint32(330)
          Prepared.codec().encode(obj.prepared, w)
        }

        if (obj.mend != null) {
          w.uint32(338)
          Mend.codec().encode(obj.mend, w)
        }

        if (obj.mended != null) {
          w.uint32(346)
          Copy.codec().encode(obj.mended, w)
        }

        if (obj.ping != null) {
          w.uint32(354)
          Ping.codec().encode(obj.ping, w)
        }

        if (obj.report != null) {
          w.uint32(402)
          Report.codec().encode(obj.report, w)
        }

        if (obj.lease != null) {
          w.uint32(410)
          Lease.codec().encode(obj.lease, w)
        }

        if (obj.hangUp != null) {
          w.uint32(418)
          HangUp.codec().encode(obj.hangUp, w)
        }

        if (obj.crowded != null) {
          w.uint32(562)
          Nothing.codec().encode(obj.crowded, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.cell = Cell.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.cell
              })
              break
            }
            case 2: {
              obj.hello = Hello.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.hello
              })
              break
            }
            case 3: {
              obj.heartbeat = Heartbeat.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.heartbeat
              })
              break
            }
            case 4: {
              obj.goodbye = Goodbye.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.goodbye
              })
              break
            }
            case 5: {
              obj.askView = AskView.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.askView
              })
              break
            }
            case 6: {
              obj.view = View.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.view
              })
              break
            }
            case 7: {
              obj.askDialBack = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.askDialBack
              })
              break
            }
            case 8: {
              obj.dialBack = DialBack.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.dialBack
              })
              break
            }
            case 9: {
              obj.join = Join.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.join
              })
              break
            }
            case 10: {
              obj.joined = Joined.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.joined
              })
              break
            }
            case 11: {
              obj.leave = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.leave
              })
              break
            }
            case 12: {
              obj.redirect = Redirect.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.redirect
              })
              break
            }
            case 13: {
              obj.span = TreeSpan.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.span
              })
              break
            }
            case 14: {
              obj.request = Request.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.request
              })
              break
            }
            case 15: {
              obj.reply = Reply.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.reply
              })
              break
            }
            case 16: {
              obj.schema = SignedSchema.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.schema
              })
              break
            }
            case 17: {
              obj.offer = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.offer
              })
              break
            }
            case 18: {
              obj.hold = Hold.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.hold
              })
              break
            }
            case 19: {
              obj.holding = Hold.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.holding
              })
              break
            }
            case 20: {
              obj.copy = Copy.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.copy
              })
              break
            }
            case 21: {
              obj.copied = Copied.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.copied
              })
              break
            }
            case 22: {
              obj.release = Release.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.release
              })
              break
            }
            case 23: {
              obj.decline = Decline.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.decline
              })
              break
            }
            case 24: {
              obj.progress = Progress.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.progress
              })
              break
            }
            case 25: {
              obj.seek = Seek.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.seek
              })
              break
            }
            case 26: {
              obj.call = Call.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.call
              })
              break
            }
            case 27: {
              obj.vouch = Vouch.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.vouch
              })
              break
            }
            case 28: {
              obj.split = Split.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.split
              })
              break
            }
            case 40: {
              obj.prepare = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.prepare
              })
              break
            }
            case 41: {
              obj.prepared = Prepared.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.prepared
              })
              break
            }
            case 42: {
              obj.mend = Mend.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.mend
              })
              break
            }
            case 43: {
              obj.mended = Copy.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.mended
              })
              break
            }
            case 44: {
              obj.ping = Ping.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.ping
              })
              break
            }
            case 50: {
              obj.report = Report.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.report
              })
              break
            }
            case 51: {
              obj.lease = Lease.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.lease
              })
              break
            }
            case 52: {
              obj.hangUp = HangUp.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.hangUp
              })
              break
            }
            case 70: {
              obj.crowded = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.crowded
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Cell.codec().stream(reader, reader.uint32(), `${prefix}.cell`, {
                limits: opts.limits?.cell
              })

              break
            }
            case 2: {
              yield * Hello.codec().stream(reader, reader.uint32(), `${prefix}.hello`, {
                limits: opts.limits?.hello
              })

              break
            }
            case 3: {
              yield * Heartbeat.codec().stream(reader, reader.uint32(), `${prefix}.heartbeat`, {
                limits: opts.limits?.heartbeat
              })

              break
            }
            case 4: {
              yield * Goodbye.codec().stream(reader, reader.uint32(), `${prefix}.goodbye`, {
                limits: opts.limits?.goodbye
              })

              break
            }
            case 5: {
              yield * AskView.codec().stream(reader, reader.uint32(), `${prefix}.askView`, {
                limits: opts.limits?.askView
              })

              break
            }
            case 6: {
              yield * View.codec().stream(reader, reader.uint32(), `${prefix}.view`, {
                limits: opts.limits?.view
              })

              break
            }
            case 7: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.askDialBack`, {
                limits: opts.limits?.askDialBack
              })

              break
            }
            case 8: {
              yield * DialBack.codec().stream(reader, reader.uint32(), `${prefix}.dialBack`, {
                limits: opts.limits?.dialBack
              })

              break
            }
            case 9: {
              yield * Join.codec().stream(reader, reader.uint32(), `${prefix}.join`, {
                limits: opts.limits?.join
              })

              break
            }
            case 10: {
              yield * Joined.codec().stream(reader, reader.uint32(), `${prefix}.joined`, {
                limits: opts.limits?.joined
              })

              break
            }
            case 11: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.leave`, {
                limits: opts.limits?.leave
              })

              break
            }
            case 12: {
              yield * Redirect.codec().stream(reader, reader.uint32(), `${prefix}.redirect`, {
                limits: opts.limits?.redirect
              })

              break
            }
            case 13: {
              yield * TreeSpan.codec().stream(reader, reader.uint32(), `${prefix}.span`, {
                limits: opts.limits?.span
              })

              break
            }
            case 14: {
              yield * Request.codec().stream(reader, reader.uint32(), `${prefix}.request`, {
                limits: opts.limits?.request
              })

              break
            }
            case 15: {
              yield * Reply.codec().stream(reader, reader.uint32(), `${prefix}.reply`, {
                limits: opts.limits?.reply
              })

              break
            }
            case 16: {
              yield * SignedSchema.codec().stream(reader, reader.uint32(), `${prefix}.schema`, {
                limits: opts.limits?.schema
              })

              break
            }
            case 17: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.offer`, {
                limits: opts.limits?.offer
              })

              break
            }
            case 18: {
              yield * Hold.codec().stream(reader, reader.uint32(), `${prefix}.hold`, {
                limits: opts.limits?.hold
              })

              break
            }
            case 19: {
              yield * Hold.codec().stream(reader, reader.uint32(), `${prefix}.holding`, {
                limits: opts.limits?.holding
              })

              break
            }
            case 20: {
              yield * Copy.codec().stream(reader, reader.uint32(), `${prefix}.copy`, {
                limits: opts.limits?.copy
              })

              break
            }
            case 21: {
              yield * Copied.codec().stream(reader, reader.uint32(), `${prefix}.copied`, {
                limits: opts.limits?.copied
              })

              break
            }
            case 22: {
              yield * Release.codec().stream(reader, reader.uint32(), `${prefix}.release`, {
                limits: opts.limits?.release
              })

              break
            }
            case 23: {
              yield * Decline.codec().stream(reader, reader.uint32(), `${prefix}.decline`, {
                limits: opts.limits?.decline
              })

              break
            }
            case 24: {
              yield * Progress.codec().stream(reader, reader.uint32(), `${prefix}.progress`, {
                limits: opts.limits?.progress
              })

              break
            }
            case 25: {
              yield * Seek.codec().stream(reader, reader.uint32(), `${prefix}.seek`, {
                limits: opts.limits?.seek
              })

              break
            }
            case 26: {
              yield * Call.codec().stream(reader, reader.uint32(), `${prefix}.call`, {
                limits: opts.limits?.call
              })

              break
            }
            case 27: {
              yield * Vouch.codec().stream(reader, reader.uint32(), `${prefix}.vouch`, {
                limits: opts.limits?.vouch
              })

              break
            }
            case 28: {
              yield * Split.codec().stream(reader, reader.uint32(), `${prefix}.split`, {
                limits: opts.limits?.split
              })

              break
            }
            case 40: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.prepare`, {
                limits: opts.limits?.prepare
              })

              break
            }
            case 41: {
              yield * Prepared.codec().stream(reader, reader.uint32(), `${prefix}.prepared`, {
                limits: opts.limits?.prepared
              })

              break
            }
            case 42: {
              yield * Mend.codec().stream(reader, reader.uint32(), `${prefix}.mend`, {
                limits: opts.limits?.mend
              })

              break
            }
            case 43: {
              yield * Copy.codec().stream(reader, reader.uint32(), `${prefix}.mended`, {
                limits: opts.limits?.mended
              })

              break
            }
            case 44: {
              yield * Ping.codec().stream(reader, reader.uint32(), `${prefix}.ping`, {
                limits: opts.limits?.ping
              })

              break
            }
            case 50: {
              yield * Report.codec().stream(reader, reader.uint32(), `${prefix}.report`, {
                limits: opts.limits?.report
              })

              break
            }
            case 51: {
              yield * Lease.codec().stream(reader, reader.uint32(), `${prefix}.lease`, {
                limits: opts.limits?.lease
              })

              break
            }
            case 52: {
              yield * HangUp.codec().stream(reader, reader.uint32(), `${prefix}.hangUp`, {
                limits: opts.limits?.hangUp
              })

              break
            }
            case 70: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.crowded`, {
                limits: opts.limits?.crowded
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface EnvelopeCellDomainFieldEvent {
    field: '$.cell.domain'
    value: string
  }

  export interface EnvelopeCellIndexFieldEvent {
    field: '$.cell.index'
    value: string
  }

  export interface EnvelopeCellNumberFieldEvent {
    field: '$.cell.number'
    value: number
  }

  export interface EnvelopeCellTappedFieldEvent {
    field: '$.cell.tapped'
    value: boolean
  }

  export interface EnvelopeHelloIncarnationFieldEvent {
    field: '$.hello.incarnation'
    value: string
  }

  export interface EnvelopeHelloAddressesFieldEvent {
    field: '$.hello.addresses[]'
    index: number
    value: string
  }

  export interface EnvelopeHelloFullFieldEvent {
    field: '$.hello.full'
    value: boolean
  }

  export interface EnvelopeHelloLeavingFieldEvent {
    field: '$.hello.leaving'
    value: boolean
  }

  export interface EnvelopeHelloRevisionFieldEvent {
    field: '$.hello.revision'
    value: number
  }

  export interface EnvelopeHelloRelaysPeerFieldEvent {
    field: '$.hello.relays[].peer'
    value: string
    index: number
  }

  export interface EnvelopeHelloRelaysAddressesFieldEvent {
    field: '$.hello.relays[].addresses[]'
    index: number
    value: string
  }

  export interface EnvelopeHelloHasLargeLogsFieldEvent {
    field: '$.hello.hasLargeLogs'
    value: boolean
  }

  export interface EnvelopeHelloCapacityFieldEvent {
    field: '$.hello.capacity'
    value: number
  }

  export interface EnvelopeHeartbeatNeededFieldEvent {
    field: '$.heartbeat.needed'
    value: boolean
  }

  export interface EnvelopeHeartbeatLoadFieldEvent {
    field: '$.heartbeat.load'
    value: number
  }

  export interface EnvelopeHeartbeatFirstReleaseAgoMsFieldEvent {
    field: '$.heartbeat.firstReleaseAgoMs'
    value: number
  }

  export interface EnvelopeGoodbyeCauseFieldEvent {
    field: '$.goodbye.cause'
    value: number
  }

  export interface EnvelopeAskViewFilledBucketsFieldEvent {
    field: '$.askView.filledBuckets'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeViewContactsPeerFieldEvent {
    field: '$.view.contacts[].peer'
    value: string
    index: number
  }

  export interface EnvelopeViewContactsAddressesFieldEvent {
    field: '$.view.contacts[].addresses[]'
    index: number
    value: string
  }

  export interface EnvelopeViewAnswerFieldEvent {
    field: '$.view.answer'
    value: boolean
  }

  export interface EnvelopeDialBackReachedFieldEvent {
    field: '$.dialBack.reached'
    value: boolean
  }

  export interface EnvelopeJoinStepFieldEvent {
    field: '$.join.step'
    value: number
  }

  export interface EnvelopeJoinFreshFieldEvent {
    field: '$.join.fresh'
    value: boolean
  }

  export interface EnvelopeJoinAddedFilterFieldEvent {
    field: '$.join.added[].filter'
    value: string
    index: number
  }

  export interface EnvelopeJoinAddedLackingFieldEvent {
    field: '$.join.added[].lacking'
    value: string
    index: number
  }

  export interface EnvelopeJoinRemovedFilterFieldEvent {
    field: '$.join.removed[].filter'
    value: string
    index: number
  }

  export interface EnvelopeJoinRemovedLackingFieldEvent {
    field: '$.join.removed[].lacking'
    value: string
    index: number
  }

  export interface EnvelopeJoinedStepFieldEvent {
    field: '$.joined.step'
    value: number
  }

  export interface EnvelopeJoinedHeadsEpochFieldEvent {
    field: '$.joined.heads[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeJoinedHeadsLengthFieldEvent {
    field: '$.joined.heads[].length'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHeadsOpenFieldEvent {
    field: '$.joined.heads[].open'
    value: boolean
    index: number
  }

  export interface EnvelopeJoinedHeadsFollowsEpochFieldEvent {
    field: '$.joined.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface EnvelopeJoinedHeadsFollowsLengthFieldEvent {
    field: '$.joined.heads[].follows.length'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHeadsShardingGenerationFieldEvent {
    field: '$.joined.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHeadsShardingShardsFieldEvent {
    field: '$.joined.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHeadsShardingWidestFieldEvent {
    field: '$.joined.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHeadsShardingDormantFieldEvent {
    field: '$.joined.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface EnvelopeJoinedHeadsShardingMergeBelowFieldEvent {
    field: '$.joined.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHeadsShardingMarkerFieldEvent {
    field: '$.joined.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface EnvelopeJoinedHomesHomeFieldEvent {
    field: '$.joined.homes[].home'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsEpochFieldEvent {
    field: '$.joined.homes[].heads[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsLengthFieldEvent {
    field: '$.joined.homes[].heads[].length'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsOpenFieldEvent {
    field: '$.joined.homes[].heads[].open'
    value: boolean
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsFollowsEpochFieldEvent {
    field: '$.joined.homes[].heads[].follows.epoch'
    value: string
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsFollowsLengthFieldEvent {
    field: '$.joined.homes[].heads[].follows.length'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsShardingGenerationFieldEvent {
    field: '$.joined.homes[].heads[].sharding.generation'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsShardingShardsFieldEvent {
    field: '$.joined.homes[].heads[].sharding.shards'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsShardingWidestFieldEvent {
    field: '$.joined.homes[].heads[].sharding.widest'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsShardingDormantFieldEvent {
    field: '$.joined.homes[].heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsShardingMergeBelowFieldEvent {
    field: '$.joined.homes[].heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface EnvelopeJoinedHomesHeadsShardingMarkerFieldEvent {
    field: '$.joined.homes[].heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface EnvelopeRedirectSiblingPeerFieldEvent {
    field: '$.redirect.sibling.peer'
    value: string
  }

  export interface EnvelopeRedirectSiblingAddressesFieldEvent {
    field: '$.redirect.sibling.addresses[]'
    index: number
    value: string
  }

  export interface EnvelopeRedirectLimitFieldEvent {
    field: '$.redirect.limit'
    value: string
  }

  export interface EnvelopeSpanSpanEpochFieldEvent {
    field: '$.span.span.epoch'
    value: string
  }

  export interface EnvelopeSpanSpanFromFieldEvent {
    field: '$.span.span.from'
    value: number
  }

  export interface EnvelopeSpanSpanToFieldEvent {
    field: '$.span.span.to'
    value: number
  }

  export interface EnvelopeSpanSpanEntriesPositionFieldEvent {
    field: '$.span.span.entries[].position'
    value: number
    index: number
  }

  export interface EnvelopeSpanSpanEntriesAgeMsFieldEvent {
    field: '$.span.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface EnvelopeSpanSpanEntriesBatchFieldEvent {
    field: '$.span.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeSpanSpanEntriesStampFieldEvent {
    field: '$.span.span.entries[].stamp'
    value: number
    index: number
  }

  export interface EnvelopeSpanSpanEntriesLateFieldEvent {
    field: '$.span.span.entries[].late'
    value: boolean
    index: number
  }

  export interface EnvelopeSpanProgressFieldEvent {
    field: '$.span.progress'
    value: boolean
  }

  export interface EnvelopeSpanHomeFieldEvent {
    field: '$.span.home'
    value: number
  }

  export interface EnvelopeRequestIdFieldEvent {
    field: '$.request.id'
    value: number
  }

  export interface EnvelopeRequestPublishBatchFieldEvent {
    field: '$.request.publish.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeRequestPublishAfterFieldEvent {
    field: '$.request.publish.after'
    value: number
  }

  export interface EnvelopeRequestPublishMinReplicasFieldEvent {
    field: '$.request.publish.minReplicas'
    value: number
  }

  export interface EnvelopeRequestPublishGenerationFieldEvent {
    field: '$.request.publish.generation'
    value: number
  }

  export interface EnvelopeRequestPullWantFilterFieldEvent {
    field: '$.request.pull.want.filter'
    value: string
  }

  export interface EnvelopeRequestPullWantLackingFieldEvent {
    field: '$.request.pull.want.lacking'
    value: string
  }

  export interface EnvelopeRequestPullEpochFieldEvent {
    field: '$.request.pull.epoch'
    value: string
  }

  export interface EnvelopeRequestPullFromFieldEvent {
    field: '$.request.pull.from'
    value: number
  }

  export interface EnvelopeRequestPullToFieldEvent {
    field: '$.request.pull.to'
    value: number
  }

  export interface EnvelopeRequestPullMaxAgeMsFieldEvent {
    field: '$.request.pull.maxAgeMs'
    value: number
  }

  export interface EnvelopeRequestPullSinceMsFieldEvent {
    field: '$.request.pull.sinceMs'
    value: number
  }

  export interface EnvelopeRequestPullLatestOnlyFieldEvent {
    field: '$.request.pull.latestOnly'
    value: boolean
  }

  export interface EnvelopeRequestPullElapsedMsFieldEvent {
    field: '$.request.pull.elapsedMs'
    value: number
  }

  export interface EnvelopeRequestPullWithTwinsFieldEvent {
    field: '$.request.pull.withTwins'
    value: boolean
  }

  export interface EnvelopeRequestSurveyFromFieldEvent {
    field: '$.request.survey.from'
    value: string
  }

  export interface EnvelopeRequestSurveyKeyIndexFieldEvent {
    field: '$.request.survey.keyIndex'
    value: string
  }

  export interface EnvelopeRequestAnnounceRecordBodyFieldEvent {
    field: '$.request.announce.record.body'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeRequestAnnounceRecordSignatureFieldEvent {
    field: '$.request.announce.record.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeRequestAnnounceRecordHiddenHistoryFieldEvent {
    field: '$.request.announce.record.hidden.history'
    value: string
  }

  export interface EnvelopeRequestAnnounceRecordHiddenUntilMsFieldEvent {
    field: '$.request.announce.record.hidden.untilMs'
    value: number
  }

  export interface EnvelopeRequestShardReportShardFieldEvent {
    field: '$.request.shardReport.shard'
    value: number
  }

  export interface EnvelopeRequestShardReportShardingGenerationFieldEvent {
    field: '$.request.shardReport.sharding.generation'
    value: number
  }

  export interface EnvelopeRequestShardReportShardingShardsFieldEvent {
    field: '$.request.shardReport.sharding.shards'
    value: number
  }

  export interface EnvelopeRequestShardReportShardingWidestFieldEvent {
    field: '$.request.shardReport.sharding.widest'
    value: number
  }

  export interface EnvelopeRequestShardReportShardingDormantFieldEvent {
    field: '$.request.shardReport.sharding.dormant'
    value: boolean
  }

  export interface EnvelopeRequestShardReportShardingMergeBelowFieldEvent {
    field: '$.request.shardReport.sharding.mergeBelow'
    value: number
  }

  export interface EnvelopeRequestShardReportShardingMarkerFieldEvent {
    field: '$.request.shardReport.sharding.marker'
    value: boolean
  }

  export interface EnvelopeRequestShardReportEventsPerSecondFieldEvent {
    field: '$.request.shardReport.eventsPerSecond'
    value: number
  }

  export interface EnvelopeRequestShardReportActiveFieldEvent {
    field: '$.request.shardReport.active'
    value: boolean
  }

  export interface EnvelopeRequestSealShardingGenerationFieldEvent {
    field: '$.request.seal.sharding.generation'
    value: number
  }

  export interface EnvelopeRequestSealShardingShardsFieldEvent {
    field: '$.request.seal.sharding.shards'
    value: number
  }

  export interface EnvelopeRequestSealShardingWidestFieldEvent {
    field: '$.request.seal.sharding.widest'
    value: number
  }

  export interface EnvelopeRequestSealShardingDormantFieldEvent {
    field: '$.request.seal.sharding.dormant'
    value: boolean
  }

  export interface EnvelopeRequestSealShardingMergeBelowFieldEvent {
    field: '$.request.seal.sharding.mergeBelow'
    value: number
  }

  export interface EnvelopeRequestSealShardingMarkerFieldEvent {
    field: '$.request.seal.sharding.marker'
    value: boolean
  }

  export interface EnvelopeRequestSealAfterFieldEvent {
    field: '$.request.seal.after'
    value: number
  }

  export interface EnvelopeRequestRelieveShareFieldEvent {
    field: '$.request.relieve.share'
    value: number
  }

  export interface EnvelopeRequestScanWantFilterFieldEvent {
    field: '$.request.scan.want.filter'
    value: string
  }

  export interface EnvelopeRequestScanWantLackingFieldEvent {
    field: '$.request.scan.want.lacking'
    value: string
  }

  export interface EnvelopeRequestScanPlacesFromFieldEvent {
    field: '$.request.scan.places.from'
    value: string
  }

  export interface EnvelopeRequestScanPlacesToFieldEvent {
    field: '$.request.scan.places.to'
    value: string
  }

  export interface EnvelopeRequestScanSinceMsFieldEvent {
    field: '$.request.scan.sinceMs'
    value: number
  }

  export interface EnvelopeRequestScanUntilMsFieldEvent {
    field: '$.request.scan.untilMs'
    value: number
  }

  export interface EnvelopeRequestScanLastFieldEvent {
    field: '$.request.scan.last'
    value: number
  }

  export interface EnvelopeRequestScanElapsedMsFieldEvent {
    field: '$.request.scan.elapsedMs'
    value: number
  }

  export interface EnvelopeRequestScanHeadsEpochFieldEvent {
    field: '$.request.scan.heads[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeRequestScanHeadsLengthFieldEvent {
    field: '$.request.scan.heads[].length'
    value: number
    index: number
  }

  export interface EnvelopeRequestScanHeadsOpenFieldEvent {
    field: '$.request.scan.heads[].open'
    value: boolean
    index: number
  }

  export interface EnvelopeRequestScanHeadsFollowsEpochFieldEvent {
    field: '$.request.scan.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface EnvelopeRequestScanHeadsFollowsLengthFieldEvent {
    field: '$.request.scan.heads[].follows.length'
    value: number
    index: number
  }

  export interface EnvelopeRequestScanHeadsShardingGenerationFieldEvent {
    field: '$.request.scan.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface EnvelopeRequestScanHeadsShardingShardsFieldEvent {
    field: '$.request.scan.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface EnvelopeRequestScanHeadsShardingWidestFieldEvent {
    field: '$.request.scan.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface EnvelopeRequestScanHeadsShardingDormantFieldEvent {
    field: '$.request.scan.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface EnvelopeRequestScanHeadsShardingMergeBelowFieldEvent {
    field: '$.request.scan.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface EnvelopeRequestScanHeadsShardingMarkerFieldEvent {
    field: '$.request.scan.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface EnvelopeRequestScanUnreadEpochFieldEvent {
    field: '$.request.scan.unread.epoch'
    value: string
  }

  export interface EnvelopeRequestScanUnreadPositionFieldEvent {
    field: '$.request.scan.unread.position'
    value: number
  }

  export interface EnvelopeRequestScanUnreadTrimmedToFieldEvent {
    field: '$.request.scan.unread.trimmedTo'
    value: number
  }

  export interface EnvelopeRequestFeedKeysWritesBatchFieldEvent {
    field: '$.request.feedKeys.writes[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeRequestFeedKeysWritesAgeMsFieldEvent {
    field: '$.request.feedKeys.writes[].ageMs'
    value: number
    index: number
  }

  export interface EnvelopeRequestFeedKeysWritesLiveFieldEvent {
    field: '$.request.feedKeys.writes[].live'
    value: boolean
    index: number
  }

  export interface EnvelopeRequestLookUpKeyFieldEvent {
    field: '$.request.lookUp.key'
    value: string
  }

  export interface EnvelopeRequestCountAgeMsFieldEvent {
    field: '$.request.count.ageMs'
    value: number
  }

  export interface EnvelopeRequestCountBytesFieldEvent {
    field: '$.request.count.bytes'
    value: number
  }

  export interface EnvelopeRequestInvokeBatchFieldEvent {
    field: '$.request.invoke.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeRequestInvokeTimeoutMsFieldEvent {
    field: '$.request.invoke.timeoutMs'
    value: number
  }

  export interface EnvelopeRequestInvokeDescendingFieldEvent {
    field: '$.request.invoke.descending'
    value: boolean
  }

  export interface EnvelopeRequestChangeGroupFieldEvent {
    field: '$.request.changeGroup'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeRequestAuditTowardFieldEvent {
    field: '$.request.audit.toward'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeRequestAuditInquiryFieldEvent {
    field: '$.request.audit.inquiry'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeReplyIdFieldEvent {
    field: '$.reply.id'
    value: number
  }

  export interface EnvelopeReplyRetryCauseFieldEvent {
    field: '$.reply.retry.cause'
    value: number
  }

  export interface EnvelopeReplyRetryReasonFieldEvent {
    field: '$.reply.retry.reason'
    value: string
  }

  export interface EnvelopeReplyRefusedReasonFieldEvent {
    field: '$.reply.refused.reason'
    value: string
  }

  export interface EnvelopeReplyHeldSubscribersFieldEvent {
    field: '$.reply.held.subscribers'
    value: boolean
  }

  export interface EnvelopeReplyPageSpanEpochFieldEvent {
    field: '$.reply.page.span.epoch'
    value: string
  }

  export interface EnvelopeReplyPageSpanFromFieldEvent {
    field: '$.reply.page.span.from'
    value: number
  }

  export interface EnvelopeReplyPageSpanToFieldEvent {
    field: '$.reply.page.span.to'
    value: number
  }

  export interface EnvelopeReplyPageSpanEntriesPositionFieldEvent {
    field: '$.reply.page.span.entries[].position'
    value: number
    index: number
  }

  export interface EnvelopeReplyPageSpanEntriesAgeMsFieldEvent {
    field: '$.reply.page.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface EnvelopeReplyPageSpanEntriesBatchFieldEvent {
    field: '$.reply.page.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeReplyPageSpanEntriesStampFieldEvent {
    field: '$.reply.page.span.entries[].stamp'
    value: number
    index: number
  }

  export interface EnvelopeReplyPageSpanEntriesLateFieldEvent {
    field: '$.reply.page.span.entries[].late'
    value: boolean
    index: number
  }

  export interface EnvelopeReplyPageTrimToFieldEvent {
    field: '$.reply.page.trim.to'
    value: number
  }

  export interface EnvelopeReplyPageTrimAgeMsFieldEvent {
    field: '$.reply.page.trim.ageMs'
    value: number
  }

  export interface EnvelopeReplyPageTrimRestoredAgeMsFieldEvent {
    field: '$.reply.page.trim.restoredAgeMs'
    value: number
  }

  export interface EnvelopeReplyPageTrimQuietMsFieldEvent {
    field: '$.reply.page.trim.quietMs'
    value: number
  }

  export interface EnvelopeReplyPageTrimDamagedFieldEvent {
    field: '$.reply.page.trim.damaged'
    value: boolean
  }

  export interface EnvelopeReplyPageTrimFedIndexFieldEvent {
    field: '$.reply.page.trim.fed.index'
    value: string
  }

  export interface EnvelopeReplyPageTrimFedToFieldEvent {
    field: '$.reply.page.trim.fed.to'
    value: number
  }

  export interface EnvelopeReplyPageTrimFollowsEpochFieldEvent {
    field: '$.reply.page.trim.follows.epoch'
    value: string
  }

  export interface EnvelopeReplyPageTrimFollowsLengthFieldEvent {
    field: '$.reply.page.trim.follows.length'
    value: number
  }

  export interface EnvelopeReplyPageTrimShardingGenerationFieldEvent {
    field: '$.reply.page.trim.sharding.generation'
    value: number
  }

  export interface EnvelopeReplyPageTrimShardingShardsFieldEvent {
    field: '$.reply.page.trim.sharding.shards'
    value: number
  }

  export interface EnvelopeReplyPageTrimShardingWidestFieldEvent {
    field: '$.reply.page.trim.sharding.widest'
    value: number
  }

  export interface EnvelopeReplyPageTrimShardingDormantFieldEvent {
    field: '$.reply.page.trim.sharding.dormant'
    value: boolean
  }

  export interface EnvelopeReplyPageTrimShardingMergeBelowFieldEvent {
    field: '$.reply.page.trim.sharding.mergeBelow'
    value: number
  }

  export interface EnvelopeReplyPageTrimShardingMarkerFieldEvent {
    field: '$.reply.page.trim.sharding.marker'
    value: boolean
  }

  export interface EnvelopeReplySurveyedHeadsEpochFieldEvent {
    field: '$.reply.surveyed.heads[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsLengthFieldEvent {
    field: '$.reply.surveyed.heads[].length'
    value: number
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsOpenFieldEvent {
    field: '$.reply.surveyed.heads[].open'
    value: boolean
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsFollowsEpochFieldEvent {
    field: '$.reply.surveyed.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsFollowsLengthFieldEvent {
    field: '$.reply.surveyed.heads[].follows.length'
    value: number
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsShardingGenerationFieldEvent {
    field: '$.reply.surveyed.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsShardingShardsFieldEvent {
    field: '$.reply.surveyed.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsShardingWidestFieldEvent {
    field: '$.reply.surveyed.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsShardingDormantFieldEvent {
    field: '$.reply.surveyed.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsShardingMergeBelowFieldEvent {
    field: '$.reply.surveyed.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface EnvelopeReplySurveyedHeadsShardingMarkerFieldEvent {
    field: '$.reply.surveyed.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface EnvelopeReplySurveyedHoldersAbsentFieldEvent {
    field: '$.reply.surveyed.holdersAbsent'
    value: boolean
  }

  export interface EnvelopeReplySurveyedFromFieldEvent {
    field: '$.reply.surveyed.from'
    value: string
  }

  export interface EnvelopeReplySurveyedFedMsFieldEvent {
    field: '$.reply.surveyed.fedMs'
    value: number
  }

  export interface EnvelopeReplySurveyedShedValuesFieldEvent {
    field: '$.reply.surveyed.shedValues'
    value: number
  }

  export interface EnvelopeReplyLocatedPeerFieldEvent {
    field: '$.reply.located.peer'
    value: string
  }

  export interface EnvelopeReplyLocatedAddressesFieldEvent {
    field: '$.reply.located.addresses[]'
    index: number
    value: string
  }

  export interface EnvelopeReplyShardedGenerationFieldEvent {
    field: '$.reply.sharded.generation'
    value: number
  }

  export interface EnvelopeReplyShardedShardsFieldEvent {
    field: '$.reply.sharded.shards'
    value: number
  }

  export interface EnvelopeReplyShardedWidestFieldEvent {
    field: '$.reply.sharded.widest'
    value: number
  }

  export interface EnvelopeReplyShardedDormantFieldEvent {
    field: '$.reply.sharded.dormant'
    value: boolean
  }

  export interface EnvelopeReplyShardedMergeBelowFieldEvent {
    field: '$.reply.sharded.mergeBelow'
    value: number
  }

  export interface EnvelopeReplyShardedMarkerFieldEvent {
    field: '$.reply.sharded.marker'
    value: boolean
  }

  export interface EnvelopeReplyScannedEntriesPositionFieldEvent {
    field: '$.reply.scanned.entries[].position'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedEntriesAgeMsFieldEvent {
    field: '$.reply.scanned.entries[].ageMs'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedEntriesBatchFieldEvent {
    field: '$.reply.scanned.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeReplyScannedEntriesStampFieldEvent {
    field: '$.reply.scanned.entries[].stamp'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedEntriesLateFieldEvent {
    field: '$.reply.scanned.entries[].late'
    value: boolean
    index: number
  }

  export interface EnvelopeReplyScannedRestFieldEvent {
    field: '$.reply.scanned.rest'
    value: string
  }

  export interface EnvelopeReplyScannedHeadsEpochFieldEvent {
    field: '$.reply.scanned.heads[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeReplyScannedHeadsLengthFieldEvent {
    field: '$.reply.scanned.heads[].length'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedHeadsOpenFieldEvent {
    field: '$.reply.scanned.heads[].open'
    value: boolean
    index: number
  }

  export interface EnvelopeReplyScannedHeadsFollowsEpochFieldEvent {
    field: '$.reply.scanned.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface EnvelopeReplyScannedHeadsFollowsLengthFieldEvent {
    field: '$.reply.scanned.heads[].follows.length'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedHeadsShardingGenerationFieldEvent {
    field: '$.reply.scanned.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedHeadsShardingShardsFieldEvent {
    field: '$.reply.scanned.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedHeadsShardingWidestFieldEvent {
    field: '$.reply.scanned.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedHeadsShardingDormantFieldEvent {
    field: '$.reply.scanned.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface EnvelopeReplyScannedHeadsShardingMergeBelowFieldEvent {
    field: '$.reply.scanned.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface EnvelopeReplyScannedHeadsShardingMarkerFieldEvent {
    field: '$.reply.scanned.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface EnvelopeReplyScannedUnreadEpochFieldEvent {
    field: '$.reply.scanned.unread.epoch'
    value: string
  }

  export interface EnvelopeReplyScannedUnreadPositionFieldEvent {
    field: '$.reply.scanned.unread.position'
    value: number
  }

  export interface EnvelopeReplyScannedUnreadTrimmedToFieldEvent {
    field: '$.reply.scanned.unread.trimmedTo'
    value: number
  }

  export interface EnvelopeReplyScannedQuietMsFieldEvent {
    field: '$.reply.scanned.quietMs'
    value: number
  }

  export interface EnvelopeReplyScannedHoldersAbsentFieldEvent {
    field: '$.reply.scanned.holdersAbsent'
    value: boolean
  }

  export interface EnvelopeReplyScannedDamagedFieldEvent {
    field: '$.reply.scanned.damaged'
    value: boolean
  }

  export interface EnvelopeReplyCountedEventsFieldEvent {
    field: '$.reply.counted.events'
    value: number
  }

  export interface EnvelopeReplyCountedBytesFieldEvent {
    field: '$.reply.counted.bytes'
    value: number
  }

  export interface EnvelopeReplyCountedOldestMsFieldEvent {
    field: '$.reply.counted.oldestMs'
    value: number
  }

  export interface EnvelopeReplyCountedNewestMsFieldEvent {
    field: '$.reply.counted.newestMs'
    value: number
  }

  export interface EnvelopeReplyCountedLeavingFieldEvent {
    field: '$.reply.counted.leaving'
    value: number
  }

  export interface EnvelopeReplyCountedHoldersFieldEvent {
    field: '$.reply.counted.holders'
    value: number
  }

  export interface EnvelopeReplyCountedGatheringFieldEvent {
    field: '$.reply.counted.gathering'
    value: boolean
  }

  export interface EnvelopeReplyCountedHoldersAbsentFieldEvent {
    field: '$.reply.counted.holdersAbsent'
    value: boolean
  }

  export interface EnvelopeReplyCountedShardsFieldEvent {
    field: '$.reply.counted.shards'
    value: number
  }

  export interface EnvelopeReplyRepliedFieldEvent {
    field: '$.reply.replied'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeReplyGroupsGroupsNameFieldEvent {
    field: '$.reply.groups.groups[].name'
    value: string
    index: number
  }

  export interface EnvelopeReplyGroupsGroupsFilterFieldEvent {
    field: '$.reply.groups.groups[].filter'
    value: string
    index: number
  }

  export interface EnvelopeReplyGroupsGroupsMembersFieldEvent {
    field: '$.reply.groups.groups[].members'
    value: number
    index: number
  }

  export interface EnvelopeReplyGroupsGroupsBacklogFieldEvent {
    field: '$.reply.groups.groups[].backlog'
    value: number
    index: number
  }

  export interface EnvelopeReplyGroupsGroupsInHandFieldEvent {
    field: '$.reply.groups.groups[].inHand'
    value: number
    index: number
  }

  export interface EnvelopeReplyGroupsGroupsRetriesFieldEvent {
    field: '$.reply.groups.groups[].retries'
    value: number
    index: number
  }

  export interface EnvelopeReplyGroupsGroupsIsCountingFieldEvent {
    field: '$.reply.groups.groups[].isCounting'
    value: boolean
    index: number
  }

  export interface EnvelopeReplyTestimonyStatementFieldEvent {
    field: '$.reply.testimony.statement'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeReplyTestimonySignatureFieldEvent {
    field: '$.reply.testimony.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeSchemaBodyFieldEvent {
    field: '$.schema.body'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeSchemaSignatureFieldEvent {
    field: '$.schema.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeSchemaHiddenHistoryFieldEvent {
    field: '$.schema.hidden.history'
    value: string
  }

  export interface EnvelopeSchemaHiddenUntilMsFieldEvent {
    field: '$.schema.hidden.untilMs'
    value: number
  }

  export interface EnvelopeHoldSessionFieldEvent {
    field: '$.hold.session'
    value: number
  }

  export interface EnvelopeHoldHeadsEpochFieldEvent {
    field: '$.hold.heads[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeHoldHeadsLengthFieldEvent {
    field: '$.hold.heads[].length'
    value: number
    index: number
  }

  export interface EnvelopeHoldHeadsOpenFieldEvent {
    field: '$.hold.heads[].open'
    value: boolean
    index: number
  }

  export interface EnvelopeHoldHeadsFollowsEpochFieldEvent {
    field: '$.hold.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface EnvelopeHoldHeadsFollowsLengthFieldEvent {
    field: '$.hold.heads[].follows.length'
    value: number
    index: number
  }

  export interface EnvelopeHoldHeadsShardingGenerationFieldEvent {
    field: '$.hold.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface EnvelopeHoldHeadsShardingShardsFieldEvent {
    field: '$.hold.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface EnvelopeHoldHeadsShardingWidestFieldEvent {
    field: '$.hold.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface EnvelopeHoldHeadsShardingDormantFieldEvent {
    field: '$.hold.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface EnvelopeHoldHeadsShardingMergeBelowFieldEvent {
    field: '$.hold.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface EnvelopeHoldHeadsShardingMarkerFieldEvent {
    field: '$.hold.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface EnvelopeHoldMoreFieldEvent {
    field: '$.hold.more'
    value: boolean
  }

  export interface EnvelopeHoldingSessionFieldEvent {
    field: '$.holding.session'
    value: number
  }

  export interface EnvelopeHoldingHeadsEpochFieldEvent {
    field: '$.holding.heads[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeHoldingHeadsLengthFieldEvent {
    field: '$.holding.heads[].length'
    value: number
    index: number
  }

  export interface EnvelopeHoldingHeadsOpenFieldEvent {
    field: '$.holding.heads[].open'
    value: boolean
    index: number
  }

  export interface EnvelopeHoldingHeadsFollowsEpochFieldEvent {
    field: '$.holding.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface EnvelopeHoldingHeadsFollowsLengthFieldEvent {
    field: '$.holding.heads[].follows.length'
    value: number
    index: number
  }

  export interface EnvelopeHoldingHeadsShardingGenerationFieldEvent {
    field: '$.holding.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface EnvelopeHoldingHeadsShardingShardsFieldEvent {
    field: '$.holding.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface EnvelopeHoldingHeadsShardingWidestFieldEvent {
    field: '$.holding.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface EnvelopeHoldingHeadsShardingDormantFieldEvent {
    field: '$.holding.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface EnvelopeHoldingHeadsShardingMergeBelowFieldEvent {
    field: '$.holding.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface EnvelopeHoldingHeadsShardingMarkerFieldEvent {
    field: '$.holding.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface EnvelopeHoldingMoreFieldEvent {
    field: '$.holding.more'
    value: boolean
  }

  export interface EnvelopeCopySessionFieldEvent {
    field: '$.copy.session'
    value: number
  }

  export interface EnvelopeCopyToRootFieldEvent {
    field: '$.copy.toRoot'
    value: boolean
  }

  export interface EnvelopeCopySpanEpochFieldEvent {
    field: '$.copy.span.epoch'
    value: string
  }

  export interface EnvelopeCopySpanFromFieldEvent {
    field: '$.copy.span.from'
    value: number
  }

  export interface EnvelopeCopySpanToFieldEvent {
    field: '$.copy.span.to'
    value: number
  }

  export interface EnvelopeCopySpanEntriesPositionFieldEvent {
    field: '$.copy.span.entries[].position'
    value: number
    index: number
  }

  export interface EnvelopeCopySpanEntriesAgeMsFieldEvent {
    field: '$.copy.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface EnvelopeCopySpanEntriesBatchFieldEvent {
    field: '$.copy.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeCopySpanEntriesStampFieldEvent {
    field: '$.copy.span.entries[].stamp'
    value: number
    index: number
  }

  export interface EnvelopeCopySpanEntriesLateFieldEvent {
    field: '$.copy.span.entries[].late'
    value: boolean
    index: number
  }

  export interface EnvelopeCopyTrimToFieldEvent {
    field: '$.copy.trim.to'
    value: number
  }

  export interface EnvelopeCopyTrimAgeMsFieldEvent {
    field: '$.copy.trim.ageMs'
    value: number
  }

  export interface EnvelopeCopyTrimRestoredAgeMsFieldEvent {
    field: '$.copy.trim.restoredAgeMs'
    value: number
  }

  export interface EnvelopeCopyTrimQuietMsFieldEvent {
    field: '$.copy.trim.quietMs'
    value: number
  }

  export interface EnvelopeCopyTrimDamagedFieldEvent {
    field: '$.copy.trim.damaged'
    value: boolean
  }

  export interface EnvelopeCopyTrimFedIndexFieldEvent {
    field: '$.copy.trim.fed.index'
    value: string
  }

  export interface EnvelopeCopyTrimFedToFieldEvent {
    field: '$.copy.trim.fed.to'
    value: number
  }

  export interface EnvelopeCopyTrimFollowsEpochFieldEvent {
    field: '$.copy.trim.follows.epoch'
    value: string
  }

  export interface EnvelopeCopyTrimFollowsLengthFieldEvent {
    field: '$.copy.trim.follows.length'
    value: number
  }

  export interface EnvelopeCopyTrimShardingGenerationFieldEvent {
    field: '$.copy.trim.sharding.generation'
    value: number
  }

  export interface EnvelopeCopyTrimShardingShardsFieldEvent {
    field: '$.copy.trim.sharding.shards'
    value: number
  }

  export interface EnvelopeCopyTrimShardingWidestFieldEvent {
    field: '$.copy.trim.sharding.widest'
    value: number
  }

  export interface EnvelopeCopyTrimShardingDormantFieldEvent {
    field: '$.copy.trim.sharding.dormant'
    value: boolean
  }

  export interface EnvelopeCopyTrimShardingMergeBelowFieldEvent {
    field: '$.copy.trim.sharding.mergeBelow'
    value: number
  }

  export interface EnvelopeCopyTrimShardingMarkerFieldEvent {
    field: '$.copy.trim.sharding.marker'
    value: boolean
  }

  export interface EnvelopeCopiedSessionFieldEvent {
    field: '$.copied.session'
    value: number
  }

  export interface EnvelopeCopiedToRootFieldEvent {
    field: '$.copied.toRoot'
    value: boolean
  }

  export interface EnvelopeCopiedEpochFieldEvent {
    field: '$.copied.epoch'
    value: string
  }

  export interface EnvelopeCopiedLengthFieldEvent {
    field: '$.copied.length'
    value: number
  }

  export interface EnvelopeReleaseSessionFieldEvent {
    field: '$.release.session'
    value: number
  }

  export interface EnvelopeReleaseSafeFieldEvent {
    field: '$.release.safe'
    value: boolean
  }

  export interface EnvelopeDeclineSessionFieldEvent {
    field: '$.decline.session'
    value: number
  }

  export interface EnvelopeDeclineLimitFieldEvent {
    field: '$.decline.limit'
    value: string
  }

  export interface EnvelopeProgressSpansSpanEpochFieldEvent {
    field: '$.progress.spans[].span.epoch'
    value: string
    index: number
  }

  export interface EnvelopeProgressSpansSpanFromFieldEvent {
    field: '$.progress.spans[].span.from'
    value: number
    index: number
  }

  export interface EnvelopeProgressSpansSpanToFieldEvent {
    field: '$.progress.spans[].span.to'
    value: number
    index: number
  }

  export interface EnvelopeProgressSpansSpanEntriesPositionFieldEvent {
    field: '$.progress.spans[].span.entries[].position'
    value: number
    index: number
  }

  export interface EnvelopeProgressSpansSpanEntriesAgeMsFieldEvent {
    field: '$.progress.spans[].span.entries[].ageMs'
    value: number
    index: number
  }

  export interface EnvelopeProgressSpansSpanEntriesBatchFieldEvent {
    field: '$.progress.spans[].span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeProgressSpansSpanEntriesStampFieldEvent {
    field: '$.progress.spans[].span.entries[].stamp'
    value: number
    index: number
  }

  export interface EnvelopeProgressSpansSpanEntriesLateFieldEvent {
    field: '$.progress.spans[].span.entries[].late'
    value: boolean
    index: number
  }

  export interface EnvelopeProgressSpansProgressFieldEvent {
    field: '$.progress.spans[].progress'
    value: boolean
    index: number
  }

  export interface EnvelopeProgressSpansHomeFieldEvent {
    field: '$.progress.spans[].home'
    value: number
    index: number
  }

  export interface EnvelopeSeekPeersFieldEvent {
    field: '$.seek.peers[]'
    index: number
    value: string
  }

  export interface EnvelopeSeekStuckFieldEvent {
    field: '$.seek.stuck'
    value: boolean
  }

  export interface EnvelopeCallCallerPeerFieldEvent {
    field: '$.call.caller.peer'
    value: string
  }

  export interface EnvelopeCallCallerAddressesFieldEvent {
    field: '$.call.caller.addresses[]'
    index: number
    value: string
  }

  export interface EnvelopeVouchContactPeerFieldEvent {
    field: '$.vouch.contact.peer'
    value: string
  }

  export interface EnvelopeVouchContactAddressesFieldEvent {
    field: '$.vouch.contact.addresses[]'
    index: number
    value: string
  }

  export interface EnvelopeVouchRelaysFieldEvent {
    field: '$.vouch.relays'
    value: boolean
  }

  export interface EnvelopeVouchRevisionFieldEvent {
    field: '$.vouch.revision'
    value: number
  }

  export interface EnvelopeSplitOneFieldEvent {
    field: '$.split.one'
    value: string
  }

  export interface EnvelopeSplitOtherFieldEvent {
    field: '$.split.other'
    value: string
  }

  export interface EnvelopePreparedHasMoreFieldEvent {
    field: '$.prepared.hasMore'
    value: boolean
  }

  export interface EnvelopeMendSessionFieldEvent {
    field: '$.mend.session'
    value: number
  }

  export interface EnvelopeMendToRootFieldEvent {
    field: '$.mend.toRoot'
    value: boolean
  }

  export interface EnvelopeMendEpochFieldEvent {
    field: '$.mend.epoch'
    value: string
  }

  export interface EnvelopeMendFromFieldEvent {
    field: '$.mend.from'
    value: number
  }

  export interface EnvelopeMendToFieldEvent {
    field: '$.mend.to'
    value: number
  }

  export interface EnvelopeMendedSessionFieldEvent {
    field: '$.mended.session'
    value: number
  }

  export interface EnvelopeMendedToRootFieldEvent {
    field: '$.mended.toRoot'
    value: boolean
  }

  export interface EnvelopeMendedSpanEpochFieldEvent {
    field: '$.mended.span.epoch'
    value: string
  }

  export interface EnvelopeMendedSpanFromFieldEvent {
    field: '$.mended.span.from'
    value: number
  }

  export interface EnvelopeMendedSpanToFieldEvent {
    field: '$.mended.span.to'
    value: number
  }

  export interface EnvelopeMendedSpanEntriesPositionFieldEvent {
    field: '$.mended.span.entries[].position'
    value: number
    index: number
  }

  export interface EnvelopeMendedSpanEntriesAgeMsFieldEvent {
    field: '$.mended.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface EnvelopeMendedSpanEntriesBatchFieldEvent {
    field: '$.mended.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeMendedSpanEntriesStampFieldEvent {
    field: '$.mended.span.entries[].stamp'
    value: number
    index: number
  }

  export interface EnvelopeMendedSpanEntriesLateFieldEvent {
    field: '$.mended.span.entries[].late'
    value: boolean
    index: number
  }

  export interface EnvelopeMendedTrimToFieldEvent {
    field: '$.mended.trim.to'
    value: number
  }

  export interface EnvelopeMendedTrimAgeMsFieldEvent {
    field: '$.mended.trim.ageMs'
    value: number
  }

  export interface EnvelopeMendedTrimRestoredAgeMsFieldEvent {
    field: '$.mended.trim.restoredAgeMs'
    value: number
  }

  export interface EnvelopeMendedTrimQuietMsFieldEvent {
    field: '$.mended.trim.quietMs'
    value: number
  }

  export interface EnvelopeMendedTrimDamagedFieldEvent {
    field: '$.mended.trim.damaged'
    value: boolean
  }

  export interface EnvelopeMendedTrimFedIndexFieldEvent {
    field: '$.mended.trim.fed.index'
    value: string
  }

  export interface EnvelopeMendedTrimFedToFieldEvent {
    field: '$.mended.trim.fed.to'
    value: number
  }

  export interface EnvelopeMendedTrimFollowsEpochFieldEvent {
    field: '$.mended.trim.follows.epoch'
    value: string
  }

  export interface EnvelopeMendedTrimFollowsLengthFieldEvent {
    field: '$.mended.trim.follows.length'
    value: number
  }

  export interface EnvelopeMendedTrimShardingGenerationFieldEvent {
    field: '$.mended.trim.sharding.generation'
    value: number
  }

  export interface EnvelopeMendedTrimShardingShardsFieldEvent {
    field: '$.mended.trim.sharding.shards'
    value: number
  }

  export interface EnvelopeMendedTrimShardingWidestFieldEvent {
    field: '$.mended.trim.sharding.widest'
    value: number
  }

  export interface EnvelopeMendedTrimShardingDormantFieldEvent {
    field: '$.mended.trim.sharding.dormant'
    value: boolean
  }

  export interface EnvelopeMendedTrimShardingMergeBelowFieldEvent {
    field: '$.mended.trim.sharding.mergeBelow'
    value: number
  }

  export interface EnvelopeMendedTrimShardingMarkerFieldEvent {
    field: '$.mended.trim.sharding.marker'
    value: boolean
  }

  export interface EnvelopePingNonceFieldEvent {
    field: '$.ping.nonce'
    value: number
  }

  export interface EnvelopePingAnswerFieldEvent {
    field: '$.ping.answer'
    value: boolean
  }

  export interface EnvelopeReportChannelFieldEvent {
    field: '$.report.channel'
    value: number
  }

  export interface EnvelopeReportAttendCallFieldEvent {
    field: '$.report.attend.call'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EnvelopeReportAttendMemberFieldEvent {
    field: '$.report.attend.member'
    value: string
  }

  export interface EnvelopeReportAttendKnownIdFieldEvent {
    field: '$.report.attend.known.id'
    value: string
  }

  export interface EnvelopeReportAttendKnownFilterFieldEvent {
    field: '$.report.attend.known.filter'
    value: string
  }

  export interface EnvelopeReportAttendKnownAckTimeoutMsFieldEvent {
    field: '$.report.attend.known.ackTimeoutMs'
    value: number
  }

  export interface EnvelopeReportAttendKnownMaxAttemptsFieldEvent {
    field: '$.report.attend.known.maxAttempts'
    value: number
  }

  export interface EnvelopeReportAttendKnownDeadLetterFieldEvent {
    field: '$.report.attend.known.deadLetter'
    value: string
  }

  export interface EnvelopeReportAttendKnownStartedAtMsFieldEvent {
    field: '$.report.attend.known.startedAtMs'
    value: number
  }

  export interface EnvelopeReportAttendKnownSinceMsFieldEvent {
    field: '$.report.attend.known.sinceMs'
    value: number
  }

  export interface EnvelopeReportAttendPassedOnFieldEvent {
    field: '$.report.attend.passedOn'
    value: boolean
  }

  export interface EnvelopeReportNumberFieldEvent {
    field: '$.report.number'
    value: number
  }

  export interface EnvelopeReportLimitFieldEvent {
    field: '$.report.limit'
    value: number
  }

  export interface EnvelopeReportReceivedFieldEvent {
    field: '$.report.received'
    value: number
  }

  export interface EnvelopeReportJobsHomeFieldEvent {
    field: '$.report.jobs[].home'
    value: number
    index: number
  }

  export interface EnvelopeReportJobsEpochFieldEvent {
    field: '$.report.jobs[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeReportJobsJobsPositionFieldEvent {
    field: '$.report.jobs[].jobs[].position'
    value: number
    index: number
  }

  export interface EnvelopeReportJobsJobsFromFieldEvent {
    field: '$.report.jobs[].jobs[].from'
    value: number
    index: number
  }

  export interface EnvelopeReportJobsJobsPlacesFieldEvent {
    field: '$.report.jobs[].jobs[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeReportJobsJobsStateFieldEvent {
    field: '$.report.jobs[].jobs[].state'
    value: number
    index: number
  }

  export interface EnvelopeReportJobsJobsAttemptsFieldEvent {
    field: '$.report.jobs[].jobs[].attempts'
    value: number
    index: number
  }

  export interface EnvelopeReportJobsJobsDelayMsFieldEvent {
    field: '$.report.jobs[].jobs[].delayMs'
    value: number
    index: number
  }

  export interface EnvelopeReportJobsJobsMemberFieldEvent {
    field: '$.report.jobs[].jobs[].member'
    value: number
    index: number
  }

  export interface EnvelopeReportTookGapFieldEvent {
    field: '$.report.tookGap'
    value: boolean
  }

  export interface EnvelopeReportLeavingFieldEvent {
    field: '$.report.leaving'
    value: boolean
  }

  export interface EnvelopeLeaseChannelFieldEvent {
    field: '$.lease.channel'
    value: number
  }

  export interface EnvelopeLeaseWelcomeIdFieldEvent {
    field: '$.lease.welcome.id'
    value: string
  }

  export interface EnvelopeLeaseWelcomeFilterFieldEvent {
    field: '$.lease.welcome.filter'
    value: string
  }

  export interface EnvelopeLeaseWelcomeAckTimeoutMsFieldEvent {
    field: '$.lease.welcome.ackTimeoutMs'
    value: number
  }

  export interface EnvelopeLeaseWelcomeMaxAttemptsFieldEvent {
    field: '$.lease.welcome.maxAttempts'
    value: number
  }

  export interface EnvelopeLeaseWelcomeDeadLetterFieldEvent {
    field: '$.lease.welcome.deadLetter'
    value: string
  }

  export interface EnvelopeLeaseWelcomeStartedAtMsFieldEvent {
    field: '$.lease.welcome.startedAtMs'
    value: number
  }

  export interface EnvelopeLeaseWelcomeSinceMsFieldEvent {
    field: '$.lease.welcome.sinceMs'
    value: number
  }

  export interface EnvelopeLeaseEntriesHomeFieldEvent {
    field: '$.lease.entries[].home'
    value: number
    index: number
  }

  export interface EnvelopeLeaseEntriesEpochFieldEvent {
    field: '$.lease.entries[].epoch'
    value: string
    index: number
  }

  export interface EnvelopeLeaseEntriesEntryPositionFieldEvent {
    field: '$.lease.entries[].entry.position'
    value: number
    index: number
  }

  export interface EnvelopeLeaseEntriesEntryAgeMsFieldEvent {
    field: '$.lease.entries[].entry.ageMs'
    value: number
    index: number
  }

  export interface EnvelopeLeaseEntriesEntryBatchFieldEvent {
    field: '$.lease.entries[].entry.batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeLeaseEntriesEntryStampFieldEvent {
    field: '$.lease.entries[].entry.stamp'
    value: number
    index: number
  }

  export interface EnvelopeLeaseEntriesEntryLateFieldEvent {
    field: '$.lease.entries[].entry.late'
    value: boolean
    index: number
  }

  export interface EnvelopeLeaseEntriesAttemptFieldEvent {
    field: '$.lease.entries[].attempt'
    value: number
    index: number
  }

  export interface EnvelopeLeaseEntriesFromFieldEvent {
    field: '$.lease.entries[].from'
    value: number
    index: number
  }

  export interface EnvelopeLeaseEntriesPlacesFieldEvent {
    field: '$.lease.entries[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface EnvelopeLeaseSavedFieldEvent {
    field: '$.lease.saved'
    value: number
  }

  export interface EnvelopeLeaseGapFieldEvent {
    field: '$.lease.gap'
    value: string
  }

  export interface EnvelopeLeaseRefusalFieldEvent {
    field: '$.lease.refusal'
    value: string
  }

  export interface EnvelopeHangUpChannelFieldEvent {
    field: '$.hangUp.channel'
    value: number
  }

  export interface EnvelopeHangUpToRootFieldEvent {
    field: '$.hangUp.toRoot'
    value: boolean
  }

  export interface EnvelopeHangUpMemberLostFieldEvent {
    field: '$.hangUp.memberLost'
    value: boolean
  }

  export function encode (obj: Partial<Envelope>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Envelope.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Envelope>): Envelope {
    return decodeMessage(buf, Envelope.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Envelope>): Generator<EnvelopeCellDomainFieldEvent | EnvelopeCellIndexFieldEvent | EnvelopeCellNumberFieldEvent | EnvelopeCellTappedFieldEvent | EnvelopeHelloIncarnationFieldEvent | EnvelopeHelloAddressesFieldEvent | EnvelopeHelloFullFieldEvent | EnvelopeHelloLeavingFieldEvent | EnvelopeHelloRevisionFieldEvent | EnvelopeHelloRelaysPeerFieldEvent | EnvelopeHelloRelaysAddressesFieldEvent | EnvelopeHelloHasLargeLogsFieldEvent | EnvelopeHelloCapacityFieldEvent | EnvelopeHeartbeatNeededFieldEvent | EnvelopeHeartbeatLoadFieldEvent | EnvelopeHeartbeatFirstReleaseAgoMsFieldEvent | EnvelopeGoodbyeCauseFieldEvent | EnvelopeAskViewFilledBucketsFieldEvent | EnvelopeViewContactsPeerFieldEvent | EnvelopeViewContactsAddressesFieldEvent | EnvelopeViewAnswerFieldEvent | EnvelopeDialBackReachedFieldEvent | EnvelopeJoinStepFieldEvent | EnvelopeJoinFreshFieldEvent | EnvelopeJoinAddedFilterFieldEvent | EnvelopeJoinAddedLackingFieldEvent | EnvelopeJoinRemovedFilterFieldEvent | EnvelopeJoinRemovedLackingFieldEvent | EnvelopeJoinedStepFieldEvent | EnvelopeJoinedHeadsEpochFieldEvent | EnvelopeJoinedHeadsLengthFieldEvent | EnvelopeJoinedHeadsOpenFieldEvent | EnvelopeJoinedHeadsFollowsEpochFieldEvent | EnvelopeJoinedHeadsFollowsLengthFieldEvent | EnvelopeJoinedHeadsShardingGenerationFieldEvent | EnvelopeJoinedHeadsShardingShardsFieldEvent | EnvelopeJoinedHeadsShardingWidestFieldEvent | EnvelopeJoinedHeadsShardingDormantFieldEvent | EnvelopeJoinedHeadsShardingMergeBelowFieldEvent | EnvelopeJoinedHeadsShardingMarkerFieldEvent | EnvelopeJoinedHomesHomeFieldEvent | EnvelopeJoinedHomesHeadsEpochFieldEvent | EnvelopeJoinedHomesHeadsLengthFieldEvent | EnvelopeJoinedHomesHeadsOpenFieldEvent | EnvelopeJoinedHomesHeadsFollowsEpochFieldEvent | EnvelopeJoinedHomesHeadsFollowsLengthFieldEvent | EnvelopeJoinedHomesHeadsShardingGenerationFieldEvent | EnvelopeJoinedHomesHeadsShardingShardsFieldEvent | EnvelopeJoinedHomesHeadsShardingWidestFieldEvent | EnvelopeJoinedHomesHeadsShardingDormantFieldEvent | EnvelopeJoinedHomesHeadsShardingMergeBelowFieldEvent | EnvelopeJoinedHomesHeadsShardingMarkerFieldEvent | EnvelopeRedirectSiblingPeerFieldEvent | EnvelopeRedirectSiblingAddressesFieldEvent | EnvelopeRedirectLimitFieldEvent | EnvelopeSpanSpanEpochFieldEvent | EnvelopeSpanSpanFromFieldEvent | EnvelopeSpanSpanToFieldEvent | EnvelopeSpanSpanEntriesPositionFieldEvent | EnvelopeSpanSpanEntriesAgeMsFieldEvent | EnvelopeSpanSpanEntriesBatchFieldEvent | EnvelopeSpanSpanEntriesStampFieldEvent | EnvelopeSpanSpanEntriesLateFieldEvent | EnvelopeSpanProgressFieldEvent | EnvelopeSpanHomeFieldEvent | EnvelopeRequestIdFieldEvent | EnvelopeRequestPublishBatchFieldEvent | EnvelopeRequestPublishAfterFieldEvent | EnvelopeRequestPublishMinReplicasFieldEvent | EnvelopeRequestPublishGenerationFieldEvent | EnvelopeRequestPullWantFilterFieldEvent | EnvelopeRequestPullWantLackingFieldEvent | EnvelopeRequestPullEpochFieldEvent | EnvelopeRequestPullFromFieldEvent | EnvelopeRequestPullToFieldEvent | EnvelopeRequestPullMaxAgeMsFieldEvent | EnvelopeRequestPullSinceMsFieldEvent | EnvelopeRequestPullLatestOnlyFieldEvent | EnvelopeRequestPullElapsedMsFieldEvent | EnvelopeRequestPullWithTwinsFieldEvent | EnvelopeRequestSurveyFromFieldEvent | EnvelopeRequestSurveyKeyIndexFieldEvent | EnvelopeRequestAnnounceRecordBodyFieldEvent | EnvelopeRequestAnnounceRecordSignatureFieldEvent | EnvelopeRequestAnnounceRecordHiddenHistoryFieldEvent | EnvelopeRequestAnnounceRecordHiddenUntilMsFieldEvent | EnvelopeRequestShardReportShardFieldEvent | EnvelopeRequestShardReportShardingGenerationFieldEvent | EnvelopeRequestShardReportShardingShardsFieldEvent | EnvelopeRequestShardReportShardingWidestFieldEvent | EnvelopeRequestShardReportShardingDormantFieldEvent | EnvelopeRequestShardReportShardingMergeBelowFieldEvent | EnvelopeRequestShardReportShardingMarkerFieldEvent | EnvelopeRequestShardReportEventsPerSecondFieldEvent | EnvelopeRequestShardReportActiveFieldEvent | EnvelopeRequestSealShardingGenerationFieldEvent | EnvelopeRequestSealShardingShardsFieldEvent | EnvelopeRequestSealShardingWidestFieldEvent | EnvelopeRequestSealShardingDormantFieldEvent | EnvelopeRequestSealShardingMergeBelowFieldEvent | EnvelopeRequestSealShardingMarkerFieldEvent | EnvelopeRequestSealAfterFieldEvent | EnvelopeRequestRelieveShareFieldEvent | EnvelopeRequestScanWantFilterFieldEvent | EnvelopeRequestScanWantLackingFieldEvent | EnvelopeRequestScanPlacesFromFieldEvent | EnvelopeRequestScanPlacesToFieldEvent | EnvelopeRequestScanSinceMsFieldEvent | EnvelopeRequestScanUntilMsFieldEvent | EnvelopeRequestScanLastFieldEvent | EnvelopeRequestScanElapsedMsFieldEvent | EnvelopeRequestScanHeadsEpochFieldEvent | EnvelopeRequestScanHeadsLengthFieldEvent | EnvelopeRequestScanHeadsOpenFieldEvent | EnvelopeRequestScanHeadsFollowsEpochFieldEvent | EnvelopeRequestScanHeadsFollowsLengthFieldEvent | EnvelopeRequestScanHeadsShardingGenerationFieldEvent | EnvelopeRequestScanHeadsShardingShardsFieldEvent | EnvelopeRequestScanHeadsShardingWidestFieldEvent | EnvelopeRequestScanHeadsShardingDormantFieldEvent | EnvelopeRequestScanHeadsShardingMergeBelowFieldEvent | EnvelopeRequestScanHeadsShardingMarkerFieldEvent | EnvelopeRequestScanUnreadEpochFieldEvent | EnvelopeRequestScanUnreadPositionFieldEvent | EnvelopeRequestScanUnreadTrimmedToFieldEvent | EnvelopeRequestFeedKeysWritesBatchFieldEvent | EnvelopeRequestFeedKeysWritesAgeMsFieldEvent | EnvelopeRequestFeedKeysWritesLiveFieldEvent | EnvelopeRequestLookUpKeyFieldEvent | EnvelopeRequestCountAgeMsFieldEvent | EnvelopeRequestCountBytesFieldEvent | EnvelopeRequestInvokeBatchFieldEvent | EnvelopeRequestInvokeTimeoutMsFieldEvent | EnvelopeRequestInvokeDescendingFieldEvent | EnvelopeRequestChangeGroupFieldEvent | EnvelopeRequestAuditTowardFieldEvent | EnvelopeRequestAuditInquiryFieldEvent | EnvelopeReplyIdFieldEvent | EnvelopeReplyRetryCauseFieldEvent | EnvelopeReplyRetryReasonFieldEvent | EnvelopeReplyRefusedReasonFieldEvent | EnvelopeReplyHeldSubscribersFieldEvent | EnvelopeReplyPageSpanEpochFieldEvent | EnvelopeReplyPageSpanFromFieldEvent | EnvelopeReplyPageSpanToFieldEvent | EnvelopeReplyPageSpanEntriesPositionFieldEvent | EnvelopeReplyPageSpanEntriesAgeMsFieldEvent | EnvelopeReplyPageSpanEntriesBatchFieldEvent | EnvelopeReplyPageSpanEntriesStampFieldEvent | EnvelopeReplyPageSpanEntriesLateFieldEvent | EnvelopeReplyPageTrimToFieldEvent | EnvelopeReplyPageTrimAgeMsFieldEvent | EnvelopeReplyPageTrimRestoredAgeMsFieldEvent | EnvelopeReplyPageTrimQuietMsFieldEvent | EnvelopeReplyPageTrimDamagedFieldEvent | EnvelopeReplyPageTrimFedIndexFieldEvent | EnvelopeReplyPageTrimFedToFieldEvent | EnvelopeReplyPageTrimFollowsEpochFieldEvent | EnvelopeReplyPageTrimFollowsLengthFieldEvent | EnvelopeReplyPageTrimShardingGenerationFieldEvent | EnvelopeReplyPageTrimShardingShardsFieldEvent | EnvelopeReplyPageTrimShardingWidestFieldEvent | EnvelopeReplyPageTrimShardingDormantFieldEvent | EnvelopeReplyPageTrimShardingMergeBelowFieldEvent | EnvelopeReplyPageTrimShardingMarkerFieldEvent | EnvelopeReplySurveyedHeadsEpochFieldEvent | EnvelopeReplySurveyedHeadsLengthFieldEvent | EnvelopeReplySurveyedHeadsOpenFieldEvent | EnvelopeReplySurveyedHeadsFollowsEpochFieldEvent | EnvelopeReplySurveyedHeadsFollowsLengthFieldEvent | EnvelopeReplySurveyedHeadsShardingGenerationFieldEvent | EnvelopeReplySurveyedHeadsShardingShardsFieldEvent | EnvelopeReplySurveyedHeadsShardingWidestFieldEvent | EnvelopeReplySurveyedHeadsShardingDormantFieldEvent | EnvelopeReplySurveyedHeadsShardingMergeBelowFieldEvent | EnvelopeReplySurveyedHeadsShardingMarkerFieldEvent | EnvelopeReplySurveyedHoldersAbsentFieldEvent | EnvelopeReplySurveyedFromFieldEvent | EnvelopeReplySurveyedFedMsFieldEvent | EnvelopeReplySurveyedShedValuesFieldEvent | EnvelopeReplyLocatedPeerFieldEvent | EnvelopeReplyLocatedAddressesFieldEvent | EnvelopeReplyShardedGenerationFieldEvent | EnvelopeReplyShardedShardsFieldEvent | EnvelopeReplyShardedWidestFieldEvent | EnvelopeReplyShardedDormantFieldEvent | EnvelopeReplyShardedMergeBelowFieldEvent | EnvelopeReplyShardedMarkerFieldEvent | EnvelopeReplyScannedEntriesPositionFieldEvent | EnvelopeReplyScannedEntriesAgeMsFieldEvent | EnvelopeReplyScannedEntriesBatchFieldEvent | EnvelopeReplyScannedEntriesStampFieldEvent | EnvelopeReplyScannedEntriesLateFieldEvent | EnvelopeReplyScannedRestFieldEvent | EnvelopeReplyScannedHeadsEpochFieldEvent | EnvelopeReplyScannedHeadsLengthFieldEvent | EnvelopeReplyScannedHeadsOpenFieldEvent | EnvelopeReplyScannedHeadsFollowsEpochFieldEvent | EnvelopeReplyScannedHeadsFollowsLengthFieldEvent | EnvelopeReplyScannedHeadsShardingGenerationFieldEvent | EnvelopeReplyScannedHeadsShardingShardsFieldEvent | EnvelopeReplyScannedHeadsShardingWidestFieldEvent | EnvelopeReplyScannedHeadsShardingDormantFieldEvent | EnvelopeReplyScannedHeadsShardingMergeBelowFieldEvent | EnvelopeReplyScannedHeadsShardingMarkerFieldEvent | EnvelopeReplyScannedUnreadEpochFieldEvent | EnvelopeReplyScannedUnreadPositionFieldEvent | EnvelopeReplyScannedUnreadTrimmedToFieldEvent | EnvelopeReplyScannedQuietMsFieldEvent | EnvelopeReplyScannedHoldersAbsentFieldEvent | EnvelopeReplyScannedDamagedFieldEvent | EnvelopeReplyCountedEventsFieldEvent | EnvelopeReplyCountedBytesFieldEvent | EnvelopeReplyCountedOldestMsFieldEvent | EnvelopeReplyCountedNewestMsFieldEvent | EnvelopeReplyCountedLeavingFieldEvent | EnvelopeReplyCountedHoldersFieldEvent | EnvelopeReplyCountedGatheringFieldEvent | EnvelopeReplyCountedHoldersAbsentFieldEvent | EnvelopeReplyCountedShardsFieldEvent | EnvelopeReplyRepliedFieldEvent | EnvelopeReplyGroupsGroupsNameFieldEvent | EnvelopeReplyGroupsGroupsFilterFieldEvent | EnvelopeReplyGroupsGroupsMembersFieldEvent | EnvelopeReplyGroupsGroupsBacklogFieldEvent | EnvelopeReplyGroupsGroupsInHandFieldEvent | EnvelopeReplyGroupsGroupsRetriesFieldEvent | EnvelopeReplyGroupsGroupsIsCountingFieldEvent | EnvelopeReplyTestimonyStatementFieldEvent | EnvelopeReplyTestimonySignatureFieldEvent | EnvelopeSchemaBodyFieldEvent | EnvelopeSchemaSignatureFieldEvent | EnvelopeSchemaHiddenHistoryFieldEvent | EnvelopeSchemaHiddenUntilMsFieldEvent | EnvelopeHoldSessionFieldEvent | EnvelopeHoldHeadsEpochFieldEvent | EnvelopeHoldHeadsLengthFieldEvent | EnvelopeHoldHeadsOpenFieldEvent | EnvelopeHoldHeadsFollowsEpochFieldEvent | EnvelopeHoldHeadsFollowsLengthFieldEvent | EnvelopeHoldHeadsShardingGenerationFieldEvent | EnvelopeHoldHeadsShardingShardsFieldEvent | EnvelopeHoldHeadsShardingWidestFieldEvent | EnvelopeHoldHeadsShardingDormantFieldEvent | EnvelopeHoldHeadsShardingMergeBelowFieldEvent | EnvelopeHoldHeadsShardingMarkerFieldEvent | EnvelopeHoldMoreFieldEvent | EnvelopeHoldingSessionFieldEvent | EnvelopeHoldingHeadsEpochFieldEvent | EnvelopeHoldingHeadsLengthFieldEvent | EnvelopeHoldingHeadsOpenFieldEvent | EnvelopeHoldingHeadsFollowsEpochFieldEvent | EnvelopeHoldingHeadsFollowsLengthFieldEvent | EnvelopeHoldingHeadsShardingGenerationFieldEvent | EnvelopeHoldingHeadsShardingShardsFieldEvent | EnvelopeHoldingHeadsShardingWidestFieldEvent | EnvelopeHoldingHeadsShardingDormantFieldEvent | EnvelopeHoldingHeadsShardingMergeBelowFieldEvent | EnvelopeHoldingHeadsShardingMarkerFieldEvent | EnvelopeHoldingMoreFieldEvent | EnvelopeCopySessionFieldEvent | EnvelopeCopyToRootFieldEvent | EnvelopeCopySpanEpochFieldEvent | EnvelopeCopySpanFromFieldEvent | EnvelopeCopySpanToFieldEvent | EnvelopeCopySpanEntriesPositionFieldEvent | EnvelopeCopySpanEntriesAgeMsFieldEvent | EnvelopeCopySpanEntriesBatchFieldEvent | EnvelopeCopySpanEntriesStampFieldEvent | EnvelopeCopySpanEntriesLateFieldEvent | EnvelopeCopyTrimToFieldEvent | EnvelopeCopyTrimAgeMsFieldEvent | EnvelopeCopyTrimRestoredAgeMsFieldEvent | EnvelopeCopyTrimQuietMsFieldEvent | EnvelopeCopyTrimDamagedFieldEvent | EnvelopeCopyTrimFedIndexFieldEvent | EnvelopeCopyTrimFedToFieldEvent | EnvelopeCopyTrimFollowsEpochFieldEvent | EnvelopeCopyTrimFollowsLengthFieldEvent | EnvelopeCopyTrimShardingGenerationFieldEvent | EnvelopeCopyTrimShardingShardsFieldEvent | EnvelopeCopyTrimShardingWidestFieldEvent | EnvelopeCopyTrimShardingDormantFieldEvent | EnvelopeCopyTrimShardingMergeBelowFieldEvent | EnvelopeCopyTrimShardingMarkerFieldEvent | EnvelopeCopiedSessionFieldEvent | EnvelopeCopiedToRootFieldEvent | EnvelopeCopiedEpochFieldEvent | EnvelopeCopiedLengthFieldEvent | EnvelopeReleaseSessionFieldEvent | EnvelopeReleaseSafeFieldEvent | EnvelopeDeclineSessionFieldEvent | EnvelopeDeclineLimitFieldEvent | EnvelopeProgressSpansSpanEpochFieldEvent | EnvelopeProgressSpansSpanFromFieldEvent | EnvelopeProgressSpansSpanToFieldEvent | EnvelopeProgressSpansSpanEntriesPositionFieldEvent | EnvelopeProgressSpansSpanEntriesAgeMsFieldEvent | EnvelopeProgressSpansSpanEntriesBatchFieldEvent | EnvelopeProgressSpansSpanEntriesStampFieldEvent | EnvelopeProgressSpansSpanEntriesLateFieldEvent | EnvelopeProgressSpansProgressFieldEvent | EnvelopeProgressSpansHomeFieldEvent | EnvelopeSeekPeersFieldEvent | EnvelopeSeekStuckFieldEvent | EnvelopeCallCallerPeerFieldEvent | EnvelopeCallCallerAddressesFieldEvent | EnvelopeVouchContactPeerFieldEvent | EnvelopeVouchContactAddressesFieldEvent | EnvelopeVouchRelaysFieldEvent | EnvelopeVouchRevisionFieldEvent | EnvelopeSplitOneFieldEvent | EnvelopeSplitOtherFieldEvent | EnvelopePreparedHasMoreFieldEvent | EnvelopeMendSessionFieldEvent | EnvelopeMendToRootFieldEvent | EnvelopeMendEpochFieldEvent | EnvelopeMendFromFieldEvent | EnvelopeMendToFieldEvent | EnvelopeMendedSessionFieldEvent | EnvelopeMendedToRootFieldEvent | EnvelopeMendedSpanEpochFieldEvent | EnvelopeMendedSpanFromFieldEvent | EnvelopeMendedSpanToFieldEvent | EnvelopeMendedSpanEntriesPositionFieldEvent | EnvelopeMendedSpanEntriesAgeMsFieldEvent | EnvelopeMendedSpanEntriesBatchFieldEvent | EnvelopeMendedSpanEntriesStampFieldEvent | EnvelopeMendedSpanEntriesLateFieldEvent | EnvelopeMendedTrimToFieldEvent | EnvelopeMendedTrimAgeMsFieldEvent | EnvelopeMendedTrimRestoredAgeMsFieldEvent | EnvelopeMendedTrimQuietMsFieldEvent | EnvelopeMendedTrimDamagedFieldEvent | EnvelopeMendedTrimFedIndexFieldEvent | EnvelopeMendedTrimFedToFieldEvent | EnvelopeMendedTrimFollowsEpochFieldEvent | EnvelopeMendedTrimFollowsLengthFieldEvent | EnvelopeMendedTrimShardingGenerationFieldEvent | EnvelopeMendedTrimShardingShardsFieldEvent | EnvelopeMendedTrimShardingWidestFieldEvent | EnvelopeMendedTrimShardingDormantFieldEvent | EnvelopeMendedTrimShardingMergeBelowFieldEvent | EnvelopeMendedTrimShardingMarkerFieldEvent | EnvelopePingNonceFieldEvent | EnvelopePingAnswerFieldEvent | EnvelopeReportChannelFieldEvent | EnvelopeReportAttendCallFieldEvent | EnvelopeReportAttendMemberFieldEvent | EnvelopeReportAttendKnownIdFieldEvent | EnvelopeReportAttendKnownFilterFieldEvent | EnvelopeReportAttendKnownAckTimeoutMsFieldEvent | EnvelopeReportAttendKnownMaxAttemptsFieldEvent | EnvelopeReportAttendKnownDeadLetterFieldEvent | EnvelopeReportAttendKnownStartedAtMsFieldEvent | EnvelopeReportAttendKnownSinceMsFieldEvent | EnvelopeReportAttendPassedOnFieldEvent | EnvelopeReportNumberFieldEvent | EnvelopeReportLimitFieldEvent | EnvelopeReportReceivedFieldEvent | EnvelopeReportJobsHomeFieldEvent | EnvelopeReportJobsEpochFieldEvent | EnvelopeReportJobsJobsPositionFieldEvent | EnvelopeReportJobsJobsFromFieldEvent | EnvelopeReportJobsJobsPlacesFieldEvent | EnvelopeReportJobsJobsStateFieldEvent | EnvelopeReportJobsJobsAttemptsFieldEvent | EnvelopeReportJobsJobsDelayMsFieldEvent | EnvelopeReportJobsJobsMemberFieldEvent | EnvelopeReportTookGapFieldEvent | EnvelopeReportLeavingFieldEvent | EnvelopeLeaseChannelFieldEvent | EnvelopeLeaseWelcomeIdFieldEvent | EnvelopeLeaseWelcomeFilterFieldEvent | EnvelopeLeaseWelcomeAckTimeoutMsFieldEvent | EnvelopeLeaseWelcomeMaxAttemptsFieldEvent | EnvelopeLeaseWelcomeDeadLetterFieldEvent | EnvelopeLeaseWelcomeStartedAtMsFieldEvent | EnvelopeLeaseWelcomeSinceMsFieldEvent | EnvelopeLeaseEntriesHomeFieldEvent | EnvelopeLeaseEntriesEpochFieldEvent | EnvelopeLeaseEntriesEntryPositionFieldEvent | EnvelopeLeaseEntriesEntryAgeMsFieldEvent | EnvelopeLeaseEntriesEntryBatchFieldEvent | EnvelopeLeaseEntriesEntryStampFieldEvent | EnvelopeLeaseEntriesEntryLateFieldEvent | EnvelopeLeaseEntriesAttemptFieldEvent | EnvelopeLeaseEntriesFromFieldEvent | EnvelopeLeaseEntriesPlacesFieldEvent | EnvelopeLeaseSavedFieldEvent | EnvelopeLeaseGapFieldEvent | EnvelopeLeaseRefusalFieldEvent | EnvelopeHangUpChannelFieldEvent | EnvelopeHangUpToRootFieldEvent | EnvelopeHangUpMemberLostFieldEvent> {
    return streamMessage(buf, Envelope.codec(), opts)
  }
}

export interface Nothing {}

export namespace Nothing {
  let _codec: Codec<Nothing>

  export const codec = (): Codec<Nothing> => {
    if (_codec == null) {
      _codec = message<Nothing>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export function encode (obj: Partial<Nothing>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Nothing.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Nothing>): Nothing {
    return decodeMessage(buf, Nothing.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Nothing>): Generator<{}> {
    return streamMessage(buf, Nothing.codec(), opts)
  }
}

export interface Cell {
  domain: string
  index: string
  number: number
  tapped: boolean
}

export namespace Cell {
  let _codec: Codec<Cell>

  export const codec = (): Codec<Cell> => {
    if (_codec == null) {
      _codec = message<Cell>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.domain != null && obj.domain !== '')) {
          w.uint32(10)
          w.string(obj.domain)
        }

        if ((obj.index != null && obj.index !== '')) {
          w.uint32(18)
          w.string(obj.index)
        }

        if ((obj.number != null && obj.number !== 0)) {
          w.uint32(24)
          w.uint32(obj.number)
        }

        if ((obj.tapped != null && obj.tapped !== false)) {
          w.uint32(32)
          w.bool(obj.tapped)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          domain: '',
          index: '',
          number: 0,
          tapped: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.domain = reader.string()
              break
            }
            case 2: {
              obj.index = reader.string()
              break
            }
            case 3: {
              obj.number = reader.uint32()
              break
            }
            case 4: {
              obj.tapped = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.domain`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.index`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.number`,
                value: reader.uint32()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.tapped`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CellDomainFieldEvent {
    field: '$.domain'
    value: string
  }

  export interface CellIndexFieldEvent {
    field: '$.index'
    value: string
  }

  export interface CellNumberFieldEvent {
    field: '$.number'
    value: number
  }

  export interface CellTappedFieldEvent {
    field: '$.tapped'
    value: boolean
  }

  export function encode (obj: Partial<Cell>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Cell.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Cell>): Cell {
    return decodeMessage(buf, Cell.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Cell>): Generator<CellDomainFieldEvent | CellIndexFieldEvent | CellNumberFieldEvent | CellTappedFieldEvent> {
    return streamMessage(buf, Cell.codec(), opts)
  }
}

export interface Contact {
  peer: string
  addresses: string[]
}

export namespace Contact {
  let _codec: Codec<Contact>

  export const codec = (): Codec<Contact> => {
    if (_codec == null) {
      _codec = message<Contact>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.peer != null && obj.peer !== '')) {
          w.uint32(10)
          w.string(obj.peer)
        }

        if (obj.addresses != null && obj.addresses.length > 0) {
          for (const value of obj.addresses) {
            w.uint32(18)
            w.string(value)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          peer: '',
          addresses: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.peer = reader.string()
              break
            }
            case 2: {
              if (opts.limits?.addresses != null && obj.addresses.length === opts.limits.addresses) {
                throw new MaxLengthError('Decode error - repeated field "addresses" had too many elements')
              }

              if (obj.addresses.length === 16) {
                throw new MaxLengthError('Decode error - repeated field "addresses" had too many elements')
              }

              obj.addresses.push(reader.string())
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          addresses: 16
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.peer`,
                value: reader.string()
              }
              break
            }
            case 2: {
              if (opts.limits?.addresses != null && obj.addresses === opts.limits.addresses) {
                throw new MaxLengthError('Streaming decode error - repeated field "addresses" had too many elements')
              }

              if (obj.addresses === 16) {
                throw new MaxLengthError('Streaming decode error - repeated field "addresses" had too many elements')
              }

              yield {
                field: `${prefix}.addresses[]`,
                index: obj.addresses,
                value: reader.string()
              }

              obj.addresses++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ContactPeerFieldEvent {
    field: '$.peer'
    value: string
  }

  export interface ContactAddressesFieldEvent {
    field: '$.addresses[]'
    index: number
    value: string
  }

  export function encode (obj: Partial<Contact>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Contact.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Contact>): Contact {
    return decodeMessage(buf, Contact.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Contact>): Generator<ContactPeerFieldEvent | ContactAddressesFieldEvent> {
    return streamMessage(buf, Contact.codec(), opts)
  }
}

export interface Hello {
  incarnation: string
  addresses: string[]
  full: boolean
  leaving: boolean
  revision: number
  relays: Contact[]
  hasLargeLogs?: boolean
  capacity?: number
}

export namespace Hello {
  let _codec: Codec<Hello>

  export const codec = (): Codec<Hello> => {
    if (_codec == null) {
      _codec = message<Hello>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.incarnation != null && obj.incarnation !== '')) {
          w.uint32(10)
          w.string(obj.incarnation)
        }

        if (obj.addresses != null && obj.addresses.length > 0) {
          for (const value of obj.addresses) {
            w.uint32(18)
            w.string(value)
          }
        }

        if ((obj.full != null && obj.full !== false)) {
          w.uint32(24)
          w.bool(obj.full)
        }

        if ((obj.leaving != null && obj.leaving !== false)) {
          w.uint32(32)
          w.bool(obj.leaving)
        }

        if ((obj.revision != null && obj.revision !== 0)) {
          w.uint32(40)
          w.uint32(obj.revision)
        }

        if (obj.relays != null && obj.relays.length > 0) {
          for (const value of obj.relays) {
            w.uint32(50)
            Contact.codec().encode(value, w)
          }
        }

        if (obj.hasLargeLogs != null) {
          w.uint32(56)
          w.bool(obj.hasLargeLogs)
        }

        if (obj.capacity != null) {
          w.uint32(360)
          w.uint32(obj.capacity)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          incarnation: '',
          addresses: [],
          full: false,
          leaving: false,
          revision: 0,
          relays: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.incarnation = reader.string()
              break
            }
            case 2: {
              if (opts.limits?.addresses != null && obj.addresses.length === opts.limits.addresses) {
                throw new MaxLengthError('Decode error - repeated field "addresses" had too many elements')
              }

              if (obj.addresses.length === 16) {
                throw new MaxLengthError('Decode error - repeated field "addresses" had too many elements')
              }

              obj.addresses.push(reader.string())
              break
            }
            case 3: {
              obj.full = reader.bool()
              break
            }
            case 4: {
              obj.leaving = reader.bool()
              break
            }
            case 5: {
              obj.revision = reader.uint32()
              break
            }
            case 6: {
              if (opts.limits?.relays != null && obj.relays.length === opts.limits.relays) {
                throw new MaxLengthError('Decode error - repeated field "relays" had too many elements')
              }

              if (obj.relays.length === 4) {
                throw new MaxLengthError('Decode error - repeated field "relays" had too many elements')
              }

              obj.relays.push(Contact.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.relays$
              }))
              break
            }
            case 7: {
              obj.hasLargeLogs = reader.bool()
              break
            }
            case 45: {
              obj.capacity = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          addresses: 16,
          relays: 4
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.incarnation`,
                value: reader.string()
              }
              break
            }
            case 2: {
              if (opts.limits?.addresses != null && obj.addresses === opts.limits.addresses) {
                throw new MaxLengthError('Streaming decode error - repeated field "addresses" had too many elements')
              }

              if (obj.addresses === 16) {
                throw new MaxLengthError('Streaming decode error - repeated field "addresses" had too many elements')
              }

              yield {
                field: `${prefix}.addresses[]`,
                index: obj.addresses,
                value: reader.string()
              }

              obj.addresses++

              break
            }
            case 3: {
              yield {
                field: `${prefix}.full`,
                value: reader.bool()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.leaving`,
                value: reader.bool()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.revision`,
                value: reader.uint32()
              }
              break
            }
            case 6: {
              if (opts.limits?.relays != null && obj.relays === opts.limits.relays) {
                throw new MaxLengthError('Streaming decode error - repeated field "relays" had too many elements')
              }

              if (obj.relays === 4) {
                throw new MaxLengthError('Streaming decode error - repeated field "relays" had too many elements')
              }

              for (const evt of Contact.codec().stream(reader, reader.uint32(), `${prefix}.relays[]`, {
                limits: opts.limits?.relays$
              })) {
                yield {
                  ...evt,
                  index: obj.relays
                }
              }

              obj.relays++

              break
            }
            case 7: {
              yield {
                field: `${prefix}.hasLargeLogs`,
                value: reader.bool()
              }
              break
            }
            case 45: {
              yield {
                field: `${prefix}.capacity`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HelloIncarnationFieldEvent {
    field: '$.incarnation'
    value: string
  }

  export interface HelloAddressesFieldEvent {
    field: '$.addresses[]'
    index: number
    value: string
  }

  export interface HelloFullFieldEvent {
    field: '$.full'
    value: boolean
  }

  export interface HelloLeavingFieldEvent {
    field: '$.leaving'
    value: boolean
  }

  export interface HelloRevisionFieldEvent {
    field: '$.revision'
    value: number
  }

  export interface HelloRelaysPeerFieldEvent {
    field: '$.relays[].peer'
    value: string
    index: number
  }

  export interface HelloRelaysAddressesFieldEvent {
    field: '$.relays[].addresses[]'
    index: number
    value: string
  }

  export interface HelloHasLargeLogsFieldEvent {
    field: '$.hasLargeLogs'
    value: boolean
  }

  export interface HelloCapacityFieldEvent {
    field: '$.capacity'
    value: number
  }

  export function encode (obj: Partial<Hello>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Hello.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Hello>): Hello {
    return decodeMessage(buf, Hello.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Hello>): Generator<HelloIncarnationFieldEvent | HelloAddressesFieldEvent | HelloFullFieldEvent | HelloLeavingFieldEvent | HelloRevisionFieldEvent | HelloRelaysPeerFieldEvent | HelloRelaysAddressesFieldEvent | HelloHasLargeLogsFieldEvent | HelloCapacityFieldEvent> {
    return streamMessage(buf, Hello.codec(), opts)
  }
}

export interface Heartbeat {
  needed: boolean
  load?: number
  firstReleaseAgoMs?: number
}

export namespace Heartbeat {
  let _codec: Codec<Heartbeat>

  export const codec = (): Codec<Heartbeat> => {
    if (_codec == null) {
      _codec = message<Heartbeat>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.needed != null && obj.needed !== false)) {
          w.uint32(8)
          w.bool(obj.needed)
        }

        if (obj.load != null) {
          w.uint32(360)
          w.uint32(obj.load)
        }

        if (obj.firstReleaseAgoMs != null) {
          w.uint32(16)
          w.uint32(obj.firstReleaseAgoMs)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          needed: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.needed = reader.bool()
              break
            }
            case 45: {
              obj.load = reader.uint32()
              break
            }
            case 2: {
              obj.firstReleaseAgoMs = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.needed`,
                value: reader.bool()
              }
              break
            }
            case 45: {
              yield {
                field: `${prefix}.load`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.firstReleaseAgoMs`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HeartbeatNeededFieldEvent {
    field: '$.needed'
    value: boolean
  }

  export interface HeartbeatLoadFieldEvent {
    field: '$.load'
    value: number
  }

  export interface HeartbeatFirstReleaseAgoMsFieldEvent {
    field: '$.firstReleaseAgoMs'
    value: number
  }

  export function encode (obj: Partial<Heartbeat>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Heartbeat.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Heartbeat>): Heartbeat {
    return decodeMessage(buf, Heartbeat.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Heartbeat>): Generator<HeartbeatNeededFieldEvent | HeartbeatLoadFieldEvent | HeartbeatFirstReleaseAgoMsFieldEvent> {
    return streamMessage(buf, Heartbeat.codec(), opts)
  }
}

export interface Goodbye {
  cause: number
}

export namespace Goodbye {
  let _codec: Codec<Goodbye>

  export const codec = (): Codec<Goodbye> => {
    if (_codec == null) {
      _codec = message<Goodbye>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.cause != null && obj.cause !== 0)) {
          w.uint32(8)
          w.uint32(obj.cause)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          cause: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.cause = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.cause`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface GoodbyeCauseFieldEvent {
    field: '$.cause'
    value: number
  }

  export function encode (obj: Partial<Goodbye>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Goodbye.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Goodbye>): Goodbye {
    return decodeMessage(buf, Goodbye.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Goodbye>): Generator<GoodbyeCauseFieldEvent> {
    return streamMessage(buf, Goodbye.codec(), opts)
  }
}

export interface AskView {
  filledBuckets: Uint8Array<ArrayBuffer>
}

export namespace AskView {
  let _codec: Codec<AskView>

  export const codec = (): Codec<AskView> => {
    if (_codec == null) {
      _codec = message<AskView>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.filledBuckets != null && obj.filledBuckets.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.filledBuckets)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          filledBuckets: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.filledBuckets = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.filledBuckets`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface AskViewFilledBucketsFieldEvent {
    field: '$.filledBuckets'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<AskView>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, AskView.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<AskView>): AskView {
    return decodeMessage(buf, AskView.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<AskView>): Generator<AskViewFilledBucketsFieldEvent> {
    return streamMessage(buf, AskView.codec(), opts)
  }
}

export interface View {
  contacts: Contact[]
  answer: boolean
}

export namespace View {
  let _codec: Codec<View>

  export const codec = (): Codec<View> => {
    if (_codec == null) {
      _codec = message<View>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.contacts != null && obj.contacts.length > 0) {
          for (const value of obj.contacts) {
            w.uint32(10)
            Contact.codec().encode(value, w)
          }
        }

        if ((obj.answer != null && obj.answer !== false)) {
          w.uint32(16)
          w.bool(obj.answer)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          contacts: [],
          answer: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.contacts != null && obj.contacts.length === opts.limits.contacts) {
                throw new MaxLengthError('Decode error - repeated field "contacts" had too many elements')
              }

              if (obj.contacts.length === 256) {
                throw new MaxLengthError('Decode error - repeated field "contacts" had too many elements')
              }

              obj.contacts.push(Contact.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.contacts$
              }))
              break
            }
            case 2: {
              obj.answer = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          contacts: 256
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.contacts != null && obj.contacts === opts.limits.contacts) {
                throw new MaxLengthError('Streaming decode error - repeated field "contacts" had too many elements')
              }

              if (obj.contacts === 256) {
                throw new MaxLengthError('Streaming decode error - repeated field "contacts" had too many elements')
              }

              for (const evt of Contact.codec().stream(reader, reader.uint32(), `${prefix}.contacts[]`, {
                limits: opts.limits?.contacts$
              })) {
                yield {
                  ...evt,
                  index: obj.contacts
                }
              }

              obj.contacts++

              break
            }
            case 2: {
              yield {
                field: `${prefix}.answer`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ViewContactsPeerFieldEvent {
    field: '$.contacts[].peer'
    value: string
    index: number
  }

  export interface ViewContactsAddressesFieldEvent {
    field: '$.contacts[].addresses[]'
    index: number
    value: string
  }

  export interface ViewAnswerFieldEvent {
    field: '$.answer'
    value: boolean
  }

  export function encode (obj: Partial<View>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, View.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<View>): View {
    return decodeMessage(buf, View.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<View>): Generator<ViewContactsPeerFieldEvent | ViewContactsAddressesFieldEvent | ViewAnswerFieldEvent> {
    return streamMessage(buf, View.codec(), opts)
  }
}

export interface Ping {
  nonce: number
  answer: boolean
}

export namespace Ping {
  let _codec: Codec<Ping>

  export const codec = (): Codec<Ping> => {
    if (_codec == null) {
      _codec = message<Ping>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.nonce != null && obj.nonce !== 0)) {
          w.uint32(8)
          w.uint32(obj.nonce)
        }

        if ((obj.answer != null && obj.answer !== false)) {
          w.uint32(16)
          w.bool(obj.answer)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          nonce: 0,
          answer: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.nonce = reader.uint32()
              break
            }
            case 2: {
              obj.answer = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.nonce`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.answer`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PingNonceFieldEvent {
    field: '$.nonce'
    value: number
  }

  export interface PingAnswerFieldEvent {
    field: '$.answer'
    value: boolean
  }

  export function encode (obj: Partial<Ping>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Ping.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Ping>): Ping {
    return decodeMessage(buf, Ping.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Ping>): Generator<PingNonceFieldEvent | PingAnswerFieldEvent> {
    return streamMessage(buf, Ping.codec(), opts)
  }
}

export interface DialBack {
  reached: boolean
}

export namespace DialBack {
  let _codec: Codec<DialBack>

  export const codec = (): Codec<DialBack> => {
    if (_codec == null) {
      _codec = message<DialBack>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.reached != null && obj.reached !== false)) {
          w.uint32(8)
          w.bool(obj.reached)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          reached: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.reached = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.reached`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface DialBackReachedFieldEvent {
    field: '$.reached'
    value: boolean
  }

  export function encode (obj: Partial<DialBack>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, DialBack.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<DialBack>): DialBack {
    return decodeMessage(buf, DialBack.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<DialBack>): Generator<DialBackReachedFieldEvent> {
    return streamMessage(buf, DialBack.codec(), opts)
  }
}

export interface Seek {
  peers: string[]
  stuck: boolean
}

export namespace Seek {
  let _codec: Codec<Seek>

  export const codec = (): Codec<Seek> => {
    if (_codec == null) {
      _codec = message<Seek>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.peers != null && obj.peers.length > 0) {
          for (const value of obj.peers) {
            w.uint32(10)
            w.string(value)
          }
        }

        if ((obj.stuck != null && obj.stuck !== false)) {
          w.uint32(16)
          w.bool(obj.stuck)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          peers: [],
          stuck: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.peers != null && obj.peers.length === opts.limits.peers) {
                throw new MaxLengthError('Decode error - repeated field "peers" had too many elements')
              }

              if (obj.peers.length === 64) {
                throw new MaxLengthError('Decode error - repeated field "peers" had too many elements')
              }

              obj.peers.push(reader.string())
              break
            }
            case 2: {
              obj.stuck = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          peers: 64
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.peers != null && obj.peers === opts.limits.peers) {
                throw new MaxLengthError('Streaming decode error - repeated field "peers" had too many elements')
              }

              if (obj.peers === 64) {
                throw new MaxLengthError('Streaming decode error - repeated field "peers" had too many elements')
              }

              yield {
                field: `${prefix}.peers[]`,
                index: obj.peers,
                value: reader.string()
              }

              obj.peers++

              break
            }
            case 2: {
              yield {
                field: `${prefix}.stuck`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SeekPeersFieldEvent {
    field: '$.peers[]'
    index: number
    value: string
  }

  export interface SeekStuckFieldEvent {
    field: '$.stuck'
    value: boolean
  }

  export function encode (obj: Partial<Seek>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Seek.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Seek>): Seek {
    return decodeMessage(buf, Seek.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Seek>): Generator<SeekPeersFieldEvent | SeekStuckFieldEvent> {
    return streamMessage(buf, Seek.codec(), opts)
  }
}

export interface Call {
  caller?: Contact
}

export namespace Call {
  let _codec: Codec<Call>

  export const codec = (): Codec<Call> => {
    if (_codec == null) {
      _codec = message<Call>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.caller != null) {
          w.uint32(10)
          Contact.codec().encode(obj.caller, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.caller = Contact.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.caller
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Contact.codec().stream(reader, reader.uint32(), `${prefix}.caller`, {
                limits: opts.limits?.caller
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CallCallerPeerFieldEvent {
    field: '$.caller.peer'
    value: string
  }

  export interface CallCallerAddressesFieldEvent {
    field: '$.caller.addresses[]'
    index: number
    value: string
  }

  export function encode (obj: Partial<Call>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Call.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Call>): Call {
    return decodeMessage(buf, Call.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Call>): Generator<CallCallerPeerFieldEvent | CallCallerAddressesFieldEvent> {
    return streamMessage(buf, Call.codec(), opts)
  }
}

export interface Vouch {
  contact?: Contact
  relays: boolean
  revision: number
}

export namespace Vouch {
  let _codec: Codec<Vouch>

  export const codec = (): Codec<Vouch> => {
    if (_codec == null) {
      _codec = message<Vouch>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.contact != null) {
          w.uint32(10)
          Contact.codec().encode(obj.contact, w)
        }

        if ((obj.relays != null && obj.relays !== false)) {
          w.uint32(16)
          w.bool(obj.relays)
        }

        if ((obj.revision != null && obj.revision !== 0)) {
          w.uint32(24)
          w.uint32(obj.revision)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          relays: false,
          revision: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.contact = Contact.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.contact
              })
              break
            }
            case 2: {
              obj.relays = reader.bool()
              break
            }
            case 3: {
              obj.revision = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Contact.codec().stream(reader, reader.uint32(), `${prefix}.contact`, {
                limits: opts.limits?.contact
              })

              break
            }
            case 2: {
              yield {
                field: `${prefix}.relays`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.revision`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface VouchContactPeerFieldEvent {
    field: '$.contact.peer'
    value: string
  }

  export interface VouchContactAddressesFieldEvent {
    field: '$.contact.addresses[]'
    index: number
    value: string
  }

  export interface VouchRelaysFieldEvent {
    field: '$.relays'
    value: boolean
  }

  export interface VouchRevisionFieldEvent {
    field: '$.revision'
    value: number
  }

  export function encode (obj: Partial<Vouch>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Vouch.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Vouch>): Vouch {
    return decodeMessage(buf, Vouch.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Vouch>): Generator<VouchContactPeerFieldEvent | VouchContactAddressesFieldEvent | VouchRelaysFieldEvent | VouchRevisionFieldEvent> {
    return streamMessage(buf, Vouch.codec(), opts)
  }
}

export interface Split {
  one: string
  other: string
}

export namespace Split {
  let _codec: Codec<Split>

  export const codec = (): Codec<Split> => {
    if (_codec == null) {
      _codec = message<Split>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.one != null && obj.one !== '')) {
          w.uint32(10)
          w.string(obj.one)
        }

        if ((obj.other != null && obj.other !== '')) {
          w.uint32(18)
          w.string(obj.other)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          one: '',
          other: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.one = reader.string()
              break
            }
            case 2: {
              obj.other = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.one`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.other`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SplitOneFieldEvent {
    field: '$.one'
    value: string
  }

  export interface SplitOtherFieldEvent {
    field: '$.other'
    value: string
  }

  export function encode (obj: Partial<Split>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Split.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Split>): Split {
    return decodeMessage(buf, Split.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Split>): Generator<SplitOneFieldEvent | SplitOtherFieldEvent> {
    return streamMessage(buf, Split.codec(), opts)
  }
}

export interface Want {
  filter: string
  lacking: string
}

export namespace Want {
  let _codec: Codec<Want>

  export const codec = (): Codec<Want> => {
    if (_codec == null) {
      _codec = message<Want>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.filter != null && obj.filter !== '')) {
          w.uint32(10)
          w.string(obj.filter)
        }

        if ((obj.lacking != null && obj.lacking !== '')) {
          w.uint32(18)
          w.string(obj.lacking)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          filter: '',
          lacking: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.filter = reader.string()
              break
            }
            case 2: {
              obj.lacking = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.filter`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.lacking`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface WantFilterFieldEvent {
    field: '$.filter'
    value: string
  }

  export interface WantLackingFieldEvent {
    field: '$.lacking'
    value: string
  }

  export function encode (obj: Partial<Want>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Want.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Want>): Want {
    return decodeMessage(buf, Want.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Want>): Generator<WantFilterFieldEvent | WantLackingFieldEvent> {
    return streamMessage(buf, Want.codec(), opts)
  }
}

export interface Head {
  epoch: string
  length: number
  open: boolean
  follows?: LogEnd
  sharding?: Sharding
}

export namespace Head {
  let _codec: Codec<Head>

  export const codec = (): Codec<Head> => {
    if (_codec == null) {
      _codec = message<Head>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(10)
          w.string(obj.epoch)
        }

        if ((obj.length != null && obj.length !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.length)
        }

        if ((obj.open != null && obj.open !== false)) {
          w.uint32(24)
          w.bool(obj.open)
        }

        if (obj.follows != null) {
          w.uint32(34)
          LogEnd.codec().encode(obj.follows, w)
        }

        if (obj.sharding != null) {
          w.uint32(42)
          Sharding.codec().encode(obj.sharding, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          epoch: '',
          length: 0,
          open: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.epoch = reader.string()
              break
            }
            case 2: {
              obj.length = reader.uint64Number()
              break
            }
            case 3: {
              obj.open = reader.bool()
              break
            }
            case 4: {
              obj.follows = LogEnd.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.follows
              })
              break
            }
            case 5: {
              obj.sharding = Sharding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.sharding
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.length`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.open`,
                value: reader.bool()
              }
              break
            }
            case 4: {
              yield * LogEnd.codec().stream(reader, reader.uint32(), `${prefix}.follows`, {
                limits: opts.limits?.follows
              })

              break
            }
            case 5: {
              yield * Sharding.codec().stream(reader, reader.uint32(), `${prefix}.sharding`, {
                limits: opts.limits?.sharding
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HeadEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface HeadLengthFieldEvent {
    field: '$.length'
    value: number
  }

  export interface HeadOpenFieldEvent {
    field: '$.open'
    value: boolean
  }

  export interface HeadFollowsEpochFieldEvent {
    field: '$.follows.epoch'
    value: string
  }

  export interface HeadFollowsLengthFieldEvent {
    field: '$.follows.length'
    value: number
  }

  export interface HeadShardingGenerationFieldEvent {
    field: '$.sharding.generation'
    value: number
  }

  export interface HeadShardingShardsFieldEvent {
    field: '$.sharding.shards'
    value: number
  }

  export interface HeadShardingWidestFieldEvent {
    field: '$.sharding.widest'
    value: number
  }

  export interface HeadShardingDormantFieldEvent {
    field: '$.sharding.dormant'
    value: boolean
  }

  export interface HeadShardingMergeBelowFieldEvent {
    field: '$.sharding.mergeBelow'
    value: number
  }

  export interface HeadShardingMarkerFieldEvent {
    field: '$.sharding.marker'
    value: boolean
  }

  export function encode (obj: Partial<Head>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Head.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Head>): Head {
    return decodeMessage(buf, Head.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Head>): Generator<HeadEpochFieldEvent | HeadLengthFieldEvent | HeadOpenFieldEvent | HeadFollowsEpochFieldEvent | HeadFollowsLengthFieldEvent | HeadShardingGenerationFieldEvent | HeadShardingShardsFieldEvent | HeadShardingWidestFieldEvent | HeadShardingDormantFieldEvent | HeadShardingMergeBelowFieldEvent | HeadShardingMarkerFieldEvent> {
    return streamMessage(buf, Head.codec(), opts)
  }
}

export interface Sharding {
  generation: number
  shards: number
  widest: number
  dormant: boolean
  mergeBelow: number
  marker: boolean
}

export namespace Sharding {
  let _codec: Codec<Sharding>

  export const codec = (): Codec<Sharding> => {
    if (_codec == null) {
      _codec = message<Sharding>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.generation != null && obj.generation !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.generation)
        }

        if ((obj.shards != null && obj.shards !== 0)) {
          w.uint32(16)
          w.uint32(obj.shards)
        }

        if ((obj.widest != null && obj.widest !== 0)) {
          w.uint32(24)
          w.uint32(obj.widest)
        }

        if ((obj.dormant != null && obj.dormant !== false)) {
          w.uint32(32)
          w.bool(obj.dormant)
        }

        if ((obj.mergeBelow != null && obj.mergeBelow !== 0)) {
          w.uint32(45)
          w.float(obj.mergeBelow)
        }

        if ((obj.marker != null && obj.marker !== false)) {
          w.uint32(48)
          w.bool(obj.marker)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          generation: 0,
          shards: 0,
          widest: 0,
          dormant: false,
          mergeBelow: 0,
          marker: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.generation = reader.uint64Number()
              break
            }
            case 2: {
              obj.shards = reader.uint32()
              break
            }
            case 3: {
              obj.widest = reader.uint32()
              break
            }
            case 4: {
              obj.dormant = reader.bool()
              break
            }
            case 5: {
              obj.mergeBelow = reader.float()
              break
            }
            case 6: {
              obj.marker = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.generation`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.shards`,
                value: reader.uint32()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.widest`,
                value: reader.uint32()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.dormant`,
                value: reader.bool()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.mergeBelow`,
                value: reader.float()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.marker`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ShardingGenerationFieldEvent {
    field: '$.generation'
    value: number
  }

  export interface ShardingShardsFieldEvent {
    field: '$.shards'
    value: number
  }

  export interface ShardingWidestFieldEvent {
    field: '$.widest'
    value: number
  }

  export interface ShardingDormantFieldEvent {
    field: '$.dormant'
    value: boolean
  }

  export interface ShardingMergeBelowFieldEvent {
    field: '$.mergeBelow'
    value: number
  }

  export interface ShardingMarkerFieldEvent {
    field: '$.marker'
    value: boolean
  }

  export function encode (obj: Partial<Sharding>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Sharding.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Sharding>): Sharding {
    return decodeMessage(buf, Sharding.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Sharding>): Generator<ShardingGenerationFieldEvent | ShardingShardsFieldEvent | ShardingWidestFieldEvent | ShardingDormantFieldEvent | ShardingMergeBelowFieldEvent | ShardingMarkerFieldEvent> {
    return streamMessage(buf, Sharding.codec(), opts)
  }
}

export interface ShardReport {
  shard: number
  sharding?: Sharding
  eventsPerSecond: number
  active: boolean
}

export namespace ShardReport {
  let _codec: Codec<ShardReport>

  export const codec = (): Codec<ShardReport> => {
    if (_codec == null) {
      _codec = message<ShardReport>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.shard != null && obj.shard !== 0)) {
          w.uint32(8)
          w.uint32(obj.shard)
        }

        if (obj.sharding != null) {
          w.uint32(18)
          Sharding.codec().encode(obj.sharding, w)
        }

        if ((obj.eventsPerSecond != null && obj.eventsPerSecond !== 0)) {
          w.uint32(29)
          w.float(obj.eventsPerSecond)
        }

        if ((obj.active != null && obj.active !== false)) {
          w.uint32(32)
          w.bool(obj.active)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          shard: 0,
          eventsPerSecond: 0,
          active: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.shard = reader.uint32()
              break
            }
            case 2: {
              obj.sharding = Sharding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.sharding
              })
              break
            }
            case 3: {
              obj.eventsPerSecond = reader.float()
              break
            }
            case 4: {
              obj.active = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.shard`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              yield * Sharding.codec().stream(reader, reader.uint32(), `${prefix}.sharding`, {
                limits: opts.limits?.sharding
              })

              break
            }
            case 3: {
              yield {
                field: `${prefix}.eventsPerSecond`,
                value: reader.float()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.active`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ShardReportShardFieldEvent {
    field: '$.shard'
    value: number
  }

  export interface ShardReportShardingGenerationFieldEvent {
    field: '$.sharding.generation'
    value: number
  }

  export interface ShardReportShardingShardsFieldEvent {
    field: '$.sharding.shards'
    value: number
  }

  export interface ShardReportShardingWidestFieldEvent {
    field: '$.sharding.widest'
    value: number
  }

  export interface ShardReportShardingDormantFieldEvent {
    field: '$.sharding.dormant'
    value: boolean
  }

  export interface ShardReportShardingMergeBelowFieldEvent {
    field: '$.sharding.mergeBelow'
    value: number
  }

  export interface ShardReportShardingMarkerFieldEvent {
    field: '$.sharding.marker'
    value: boolean
  }

  export interface ShardReportEventsPerSecondFieldEvent {
    field: '$.eventsPerSecond'
    value: number
  }

  export interface ShardReportActiveFieldEvent {
    field: '$.active'
    value: boolean
  }

  export function encode (obj: Partial<ShardReport>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, ShardReport.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<ShardReport>): ShardReport {
    return decodeMessage(buf, ShardReport.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<ShardReport>): Generator<ShardReportShardFieldEvent | ShardReportShardingGenerationFieldEvent | ShardReportShardingShardsFieldEvent | ShardReportShardingWidestFieldEvent | ShardReportShardingDormantFieldEvent | ShardReportShardingMergeBelowFieldEvent | ShardReportShardingMarkerFieldEvent | ShardReportEventsPerSecondFieldEvent | ShardReportActiveFieldEvent> {
    return streamMessage(buf, ShardReport.codec(), opts)
  }
}

export interface Seal {
  sharding?: Sharding
  after: number
}

export namespace Seal {
  let _codec: Codec<Seal>

  export const codec = (): Codec<Seal> => {
    if (_codec == null) {
      _codec = message<Seal>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.sharding != null) {
          w.uint32(10)
          Sharding.codec().encode(obj.sharding, w)
        }

        if ((obj.after != null && obj.after !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.after)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          after: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.sharding = Sharding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.sharding
              })
              break
            }
            case 2: {
              obj.after = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Sharding.codec().stream(reader, reader.uint32(), `${prefix}.sharding`, {
                limits: opts.limits?.sharding
              })

              break
            }
            case 2: {
              yield {
                field: `${prefix}.after`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SealShardingGenerationFieldEvent {
    field: '$.sharding.generation'
    value: number
  }

  export interface SealShardingShardsFieldEvent {
    field: '$.sharding.shards'
    value: number
  }

  export interface SealShardingWidestFieldEvent {
    field: '$.sharding.widest'
    value: number
  }

  export interface SealShardingDormantFieldEvent {
    field: '$.sharding.dormant'
    value: boolean
  }

  export interface SealShardingMergeBelowFieldEvent {
    field: '$.sharding.mergeBelow'
    value: number
  }

  export interface SealShardingMarkerFieldEvent {
    field: '$.sharding.marker'
    value: boolean
  }

  export interface SealAfterFieldEvent {
    field: '$.after'
    value: number
  }

  export function encode (obj: Partial<Seal>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Seal.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Seal>): Seal {
    return decodeMessage(buf, Seal.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Seal>): Generator<SealShardingGenerationFieldEvent | SealShardingShardsFieldEvent | SealShardingWidestFieldEvent | SealShardingDormantFieldEvent | SealShardingMergeBelowFieldEvent | SealShardingMarkerFieldEvent | SealAfterFieldEvent> {
    return streamMessage(buf, Seal.codec(), opts)
  }
}

export interface Relieve {
  share: number
}

export namespace Relieve {
  let _codec: Codec<Relieve>

  export const codec = (): Codec<Relieve> => {
    if (_codec == null) {
      _codec = message<Relieve>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.share != null && obj.share !== 0)) {
          w.uint32(13)
          w.float(obj.share)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          share: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.share = reader.float()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.share`,
                value: reader.float()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface RelieveShareFieldEvent {
    field: '$.share'
    value: number
  }

  export function encode (obj: Partial<Relieve>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Relieve.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Relieve>): Relieve {
    return decodeMessage(buf, Relieve.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Relieve>): Generator<RelieveShareFieldEvent> {
    return streamMessage(buf, Relieve.codec(), opts)
  }
}

export interface LogEnd {
  epoch: string
  length: number
}

export namespace LogEnd {
  let _codec: Codec<LogEnd>

  export const codec = (): Codec<LogEnd> => {
    if (_codec == null) {
      _codec = message<LogEnd>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(10)
          w.string(obj.epoch)
        }

        if ((obj.length != null && obj.length !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.length)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          epoch: '',
          length: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.epoch = reader.string()
              break
            }
            case 2: {
              obj.length = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.length`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface LogEndEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface LogEndLengthFieldEvent {
    field: '$.length'
    value: number
  }

  export function encode (obj: Partial<LogEnd>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, LogEnd.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<LogEnd>): LogEnd {
    return decodeMessage(buf, LogEnd.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<LogEnd>): Generator<LogEndEpochFieldEvent | LogEndLengthFieldEvent> {
    return streamMessage(buf, LogEnd.codec(), opts)
  }
}

export interface Entry {
  position: number
  ageMs: number
  batch: Uint8Array<ArrayBuffer>
  stamp?: number
  late?: boolean
}

export namespace Entry {
  let _codec: Codec<Entry>

  export const codec = (): Codec<Entry> => {
    if (_codec == null) {
      _codec = message<Entry>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.position != null && obj.position !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.position)
        }

        if ((obj.ageMs != null && obj.ageMs !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.ageMs)
        }

        if ((obj.batch != null && obj.batch.byteLength > 0)) {
          w.uint32(26)
          w.bytes(obj.batch)
        }

        if (obj.stamp != null) {
          w.uint32(32)
          w.uint64Number(obj.stamp)
        }

        if (obj.late != null) {
          w.uint32(40)
          w.bool(obj.late)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          position: 0,
          ageMs: 0,
          batch: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.position = reader.uint64Number()
              break
            }
            case 2: {
              obj.ageMs = reader.uint64Number()
              break
            }
            case 3: {
              obj.batch = reader.bytes()
              break
            }
            case 4: {
              obj.stamp = reader.uint64Number()
              break
            }
            case 5: {
              obj.late = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.position`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.ageMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.batch`,
                value: reader.bytes()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.stamp`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.late`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface EntryPositionFieldEvent {
    field: '$.position'
    value: number
  }

  export interface EntryAgeMsFieldEvent {
    field: '$.ageMs'
    value: number
  }

  export interface EntryBatchFieldEvent {
    field: '$.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface EntryStampFieldEvent {
    field: '$.stamp'
    value: number
  }

  export interface EntryLateFieldEvent {
    field: '$.late'
    value: boolean
  }

  export function encode (obj: Partial<Entry>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Entry.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Entry>): Entry {
    return decodeMessage(buf, Entry.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Entry>): Generator<EntryPositionFieldEvent | EntryAgeMsFieldEvent | EntryBatchFieldEvent | EntryStampFieldEvent | EntryLateFieldEvent> {
    return streamMessage(buf, Entry.codec(), opts)
  }
}

export interface Span {
  epoch: string
  from: number
  to: number
  entries: Entry[]
}

export namespace Span {
  let _codec: Codec<Span>

  export const codec = (): Codec<Span> => {
    if (_codec == null) {
      _codec = message<Span>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(10)
          w.string(obj.epoch)
        }

        if ((obj.from != null && obj.from !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.from)
        }

        if ((obj.to != null && obj.to !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.to)
        }

        if (obj.entries != null && obj.entries.length > 0) {
          for (const value of obj.entries) {
            w.uint32(34)
            Entry.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          epoch: '',
          from: 0,
          to: 0,
          entries: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.epoch = reader.string()
              break
            }
            case 2: {
              obj.from = reader.uint64Number()
              break
            }
            case 3: {
              obj.to = reader.uint64Number()
              break
            }
            case 4: {
              if (opts.limits?.entries != null && obj.entries.length === opts.limits.entries) {
                throw new MaxLengthError('Decode error - repeated field "entries" had too many elements')
              }

              if (obj.entries.length === 1024) {
                throw new MaxLengthError('Decode error - repeated field "entries" had too many elements')
              }

              obj.entries.push(Entry.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.entries$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          entries: 1024
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.from`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.to`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              if (opts.limits?.entries != null && obj.entries === opts.limits.entries) {
                throw new MaxLengthError('Streaming decode error - repeated field "entries" had too many elements')
              }

              if (obj.entries === 1024) {
                throw new MaxLengthError('Streaming decode error - repeated field "entries" had too many elements')
              }

              for (const evt of Entry.codec().stream(reader, reader.uint32(), `${prefix}.entries[]`, {
                limits: opts.limits?.entries$
              })) {
                yield {
                  ...evt,
                  index: obj.entries
                }
              }

              obj.entries++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SpanEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface SpanFromFieldEvent {
    field: '$.from'
    value: number
  }

  export interface SpanToFieldEvent {
    field: '$.to'
    value: number
  }

  export interface SpanEntriesPositionFieldEvent {
    field: '$.entries[].position'
    value: number
    index: number
  }

  export interface SpanEntriesAgeMsFieldEvent {
    field: '$.entries[].ageMs'
    value: number
    index: number
  }

  export interface SpanEntriesBatchFieldEvent {
    field: '$.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface SpanEntriesStampFieldEvent {
    field: '$.entries[].stamp'
    value: number
    index: number
  }

  export interface SpanEntriesLateFieldEvent {
    field: '$.entries[].late'
    value: boolean
    index: number
  }

  export function encode (obj: Partial<Span>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Span.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Span>): Span {
    return decodeMessage(buf, Span.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Span>): Generator<SpanEpochFieldEvent | SpanFromFieldEvent | SpanToFieldEvent | SpanEntriesPositionFieldEvent | SpanEntriesAgeMsFieldEvent | SpanEntriesBatchFieldEvent | SpanEntriesStampFieldEvent | SpanEntriesLateFieldEvent> {
    return streamMessage(buf, Span.codec(), opts)
  }
}

export interface Trim {
  to: number
  ageMs: number
  restoredAgeMs?: number
  quietMs?: number
  damaged?: boolean
  fed?: Fed
  follows?: LogEnd
  sharding?: Sharding
}

export namespace Trim {
  let _codec: Codec<Trim>

  export const codec = (): Codec<Trim> => {
    if (_codec == null) {
      _codec = message<Trim>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.to != null && obj.to !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.to)
        }

        if ((obj.ageMs != null && obj.ageMs !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.ageMs)
        }

        if (obj.restoredAgeMs != null) {
          w.uint32(24)
          w.uint64Number(obj.restoredAgeMs)
        }

        if (obj.quietMs != null) {
          w.uint32(32)
          w.uint64Number(obj.quietMs)
        }

        if (obj.damaged != null) {
          w.uint32(40)
          w.bool(obj.damaged)
        }

        if (obj.fed != null) {
          w.uint32(50)
          Fed.codec().encode(obj.fed, w)
        }

        if (obj.follows != null) {
          w.uint32(58)
          LogEnd.codec().encode(obj.follows, w)
        }

        if (obj.sharding != null) {
          w.uint32(66)
          Sharding.codec().encode(obj.sharding, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          to: 0,
          ageMs: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.to = reader.uint64Number()
              break
            }
            case 2: {
              obj.ageMs = reader.uint64Number()
              break
            }
            case 3: {
              obj.restoredAgeMs = reader.uint64Number()
              break
            }
            case 4: {
              obj.quietMs = reader.uint64Number()
              break
            }
            case 5: {
              obj.damaged = reader.bool()
              break
            }
            case 6: {
              obj.fed = Fed.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.fed
              })
              break
            }
            case 7: {
              obj.follows = LogEnd.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.follows
              })
              break
            }
            case 8: {
              obj.sharding = Sharding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.sharding
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.to`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.ageMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.restoredAgeMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.quietMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.damaged`,
                value: reader.bool()
              }
              break
            }
            case 6: {
              yield * Fed.codec().stream(reader, reader.uint32(), `${prefix}.fed`, {
                limits: opts.limits?.fed
              })

              break
            }
            case 7: {
              yield * LogEnd.codec().stream(reader, reader.uint32(), `${prefix}.follows`, {
                limits: opts.limits?.follows
              })

              break
            }
            case 8: {
              yield * Sharding.codec().stream(reader, reader.uint32(), `${prefix}.sharding`, {
                limits: opts.limits?.sharding
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface TrimToFieldEvent {
    field: '$.to'
    value: number
  }

  export interface TrimAgeMsFieldEvent {
    field: '$.ageMs'
    value: number
  }

  export interface TrimRestoredAgeMsFieldEvent {
    field: '$.restoredAgeMs'
    value: number
  }

  export interface TrimQuietMsFieldEvent {
    field: '$.quietMs'
    value: number
  }

  export interface TrimDamagedFieldEvent {
    field: '$.damaged'
    value: boolean
  }

  export interface TrimFedIndexFieldEvent {
    field: '$.fed.index'
    value: string
  }

  export interface TrimFedToFieldEvent {
    field: '$.fed.to'
    value: number
  }

  export interface TrimFollowsEpochFieldEvent {
    field: '$.follows.epoch'
    value: string
  }

  export interface TrimFollowsLengthFieldEvent {
    field: '$.follows.length'
    value: number
  }

  export interface TrimShardingGenerationFieldEvent {
    field: '$.sharding.generation'
    value: number
  }

  export interface TrimShardingShardsFieldEvent {
    field: '$.sharding.shards'
    value: number
  }

  export interface TrimShardingWidestFieldEvent {
    field: '$.sharding.widest'
    value: number
  }

  export interface TrimShardingDormantFieldEvent {
    field: '$.sharding.dormant'
    value: boolean
  }

  export interface TrimShardingMergeBelowFieldEvent {
    field: '$.sharding.mergeBelow'
    value: number
  }

  export interface TrimShardingMarkerFieldEvent {
    field: '$.sharding.marker'
    value: boolean
  }

  export function encode (obj: Partial<Trim>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Trim.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Trim>): Trim {
    return decodeMessage(buf, Trim.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Trim>): Generator<TrimToFieldEvent | TrimAgeMsFieldEvent | TrimRestoredAgeMsFieldEvent | TrimQuietMsFieldEvent | TrimDamagedFieldEvent | TrimFedIndexFieldEvent | TrimFedToFieldEvent | TrimFollowsEpochFieldEvent | TrimFollowsLengthFieldEvent | TrimShardingGenerationFieldEvent | TrimShardingShardsFieldEvent | TrimShardingWidestFieldEvent | TrimShardingDormantFieldEvent | TrimShardingMergeBelowFieldEvent | TrimShardingMarkerFieldEvent> {
    return streamMessage(buf, Trim.codec(), opts)
  }
}

export interface Fed {
  index: string
  to: number
}

export namespace Fed {
  let _codec: Codec<Fed>

  export const codec = (): Codec<Fed> => {
    if (_codec == null) {
      _codec = message<Fed>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.index != null && obj.index !== '')) {
          w.uint32(10)
          w.string(obj.index)
        }

        if ((obj.to != null && obj.to !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.to)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          index: '',
          to: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.index = reader.string()
              break
            }
            case 2: {
              obj.to = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.index`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.to`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface FedIndexFieldEvent {
    field: '$.index'
    value: string
  }

  export interface FedToFieldEvent {
    field: '$.to'
    value: number
  }

  export function encode (obj: Partial<Fed>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Fed.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Fed>): Fed {
    return decodeMessage(buf, Fed.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Fed>): Generator<FedIndexFieldEvent | FedToFieldEvent> {
    return streamMessage(buf, Fed.codec(), opts)
  }
}

export interface Join {
  step: number
  fresh: boolean
  added: Want[]
  removed: Want[]
}

export namespace Join {
  let _codec: Codec<Join>

  export const codec = (): Codec<Join> => {
    if (_codec == null) {
      _codec = message<Join>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.step != null && obj.step !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.step)
        }

        if ((obj.fresh != null && obj.fresh !== false)) {
          w.uint32(16)
          w.bool(obj.fresh)
        }

        if (obj.added != null && obj.added.length > 0) {
          for (const value of obj.added) {
            w.uint32(26)
            Want.codec().encode(value, w)
          }
        }

        if (obj.removed != null && obj.removed.length > 0) {
          for (const value of obj.removed) {
            w.uint32(34)
            Want.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          step: 0,
          fresh: false,
          added: [],
          removed: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.step = reader.uint64Number()
              break
            }
            case 2: {
              obj.fresh = reader.bool()
              break
            }
            case 3: {
              if (opts.limits?.added != null && obj.added.length === opts.limits.added) {
                throw new MaxLengthError('Decode error - repeated field "added" had too many elements')
              }

              if (obj.added.length === 16384) {
                throw new MaxLengthError('Decode error - repeated field "added" had too many elements')
              }

              obj.added.push(Want.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.added$
              }))
              break
            }
            case 4: {
              if (opts.limits?.removed != null && obj.removed.length === opts.limits.removed) {
                throw new MaxLengthError('Decode error - repeated field "removed" had too many elements')
              }

              if (obj.removed.length === 16384) {
                throw new MaxLengthError('Decode error - repeated field "removed" had too many elements')
              }

              obj.removed.push(Want.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.removed$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          added: 16384,
          removed: 16384
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.step`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.fresh`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              if (opts.limits?.added != null && obj.added === opts.limits.added) {
                throw new MaxLengthError('Streaming decode error - repeated field "added" had too many elements')
              }

              if (obj.added === 16384) {
                throw new MaxLengthError('Streaming decode error - repeated field "added" had too many elements')
              }

              for (const evt of Want.codec().stream(reader, reader.uint32(), `${prefix}.added[]`, {
                limits: opts.limits?.added$
              })) {
                yield {
                  ...evt,
                  index: obj.added
                }
              }

              obj.added++

              break
            }
            case 4: {
              if (opts.limits?.removed != null && obj.removed === opts.limits.removed) {
                throw new MaxLengthError('Streaming decode error - repeated field "removed" had too many elements')
              }

              if (obj.removed === 16384) {
                throw new MaxLengthError('Streaming decode error - repeated field "removed" had too many elements')
              }

              for (const evt of Want.codec().stream(reader, reader.uint32(), `${prefix}.removed[]`, {
                limits: opts.limits?.removed$
              })) {
                yield {
                  ...evt,
                  index: obj.removed
                }
              }

              obj.removed++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface JoinStepFieldEvent {
    field: '$.step'
    value: number
  }

  export interface JoinFreshFieldEvent {
    field: '$.fresh'
    value: boolean
  }

  export interface JoinAddedFilterFieldEvent {
    field: '$.added[].filter'
    value: string
    index: number
  }

  export interface JoinAddedLackingFieldEvent {
    field: '$.added[].lacking'
    value: string
    index: number
  }

  export interface JoinRemovedFilterFieldEvent {
    field: '$.removed[].filter'
    value: string
    index: number
  }

  export interface JoinRemovedLackingFieldEvent {
    field: '$.removed[].lacking'
    value: string
    index: number
  }

  export function encode (obj: Partial<Join>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Join.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Join>): Join {
    return decodeMessage(buf, Join.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Join>): Generator<JoinStepFieldEvent | JoinFreshFieldEvent | JoinAddedFilterFieldEvent | JoinAddedLackingFieldEvent | JoinRemovedFilterFieldEvent | JoinRemovedLackingFieldEvent> {
    return streamMessage(buf, Join.codec(), opts)
  }
}

export interface Joined {
  step: number
  heads: Head[]
  homes: HomeHeads[]
}

export namespace Joined {
  let _codec: Codec<Joined>

  export const codec = (): Codec<Joined> => {
    if (_codec == null) {
      _codec = message<Joined>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.step != null && obj.step !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.step)
        }

        if (obj.heads != null && obj.heads.length > 0) {
          for (const value of obj.heads) {
            w.uint32(18)
            Head.codec().encode(value, w)
          }
        }

        if (obj.homes != null && obj.homes.length > 0) {
          for (const value of obj.homes) {
            w.uint32(26)
            HomeHeads.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          step: 0,
          heads: [],
          homes: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.step = reader.uint64Number()
              break
            }
            case 2: {
              if (opts.limits?.heads != null && obj.heads.length === opts.limits.heads) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads.length === 512) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              obj.heads.push(Head.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.heads$
              }))
              break
            }
            case 3: {
              if (opts.limits?.homes != null && obj.homes.length === opts.limits.homes) {
                throw new MaxLengthError('Decode error - repeated field "homes" had too many elements')
              }

              if (obj.homes.length === 8) {
                throw new MaxLengthError('Decode error - repeated field "homes" had too many elements')
              }

              obj.homes.push(HomeHeads.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.homes$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          heads: 512,
          homes: 8
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.step`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              if (opts.limits?.heads != null && obj.heads === opts.limits.heads) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads === 512) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              for (const evt of Head.codec().stream(reader, reader.uint32(), `${prefix}.heads[]`, {
                limits: opts.limits?.heads$
              })) {
                yield {
                  ...evt,
                  index: obj.heads
                }
              }

              obj.heads++

              break
            }
            case 3: {
              if (opts.limits?.homes != null && obj.homes === opts.limits.homes) {
                throw new MaxLengthError('Streaming decode error - repeated field "homes" had too many elements')
              }

              if (obj.homes === 8) {
                throw new MaxLengthError('Streaming decode error - repeated field "homes" had too many elements')
              }

              for (const evt of HomeHeads.codec().stream(reader, reader.uint32(), `${prefix}.homes[]`, {
                limits: opts.limits?.homes$
              })) {
                yield {
                  ...evt,
                  index: obj.homes
                }
              }

              obj.homes++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface JoinedStepFieldEvent {
    field: '$.step'
    value: number
  }

  export interface JoinedHeadsEpochFieldEvent {
    field: '$.heads[].epoch'
    value: string
    index: number
  }

  export interface JoinedHeadsLengthFieldEvent {
    field: '$.heads[].length'
    value: number
    index: number
  }

  export interface JoinedHeadsOpenFieldEvent {
    field: '$.heads[].open'
    value: boolean
    index: number
  }

  export interface JoinedHeadsFollowsEpochFieldEvent {
    field: '$.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface JoinedHeadsFollowsLengthFieldEvent {
    field: '$.heads[].follows.length'
    value: number
    index: number
  }

  export interface JoinedHeadsShardingGenerationFieldEvent {
    field: '$.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface JoinedHeadsShardingShardsFieldEvent {
    field: '$.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface JoinedHeadsShardingWidestFieldEvent {
    field: '$.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface JoinedHeadsShardingDormantFieldEvent {
    field: '$.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface JoinedHeadsShardingMergeBelowFieldEvent {
    field: '$.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface JoinedHeadsShardingMarkerFieldEvent {
    field: '$.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface JoinedHomesHomeFieldEvent {
    field: '$.homes[].home'
    value: number
    index: number
  }

  export interface JoinedHomesHeadsEpochFieldEvent {
    field: '$.homes[].heads[].epoch'
    value: string
    index: number
  }

  export interface JoinedHomesHeadsLengthFieldEvent {
    field: '$.homes[].heads[].length'
    value: number
    index: number
  }

  export interface JoinedHomesHeadsOpenFieldEvent {
    field: '$.homes[].heads[].open'
    value: boolean
    index: number
  }

  export interface JoinedHomesHeadsFollowsEpochFieldEvent {
    field: '$.homes[].heads[].follows.epoch'
    value: string
    index: number
  }

  export interface JoinedHomesHeadsFollowsLengthFieldEvent {
    field: '$.homes[].heads[].follows.length'
    value: number
    index: number
  }

  export interface JoinedHomesHeadsShardingGenerationFieldEvent {
    field: '$.homes[].heads[].sharding.generation'
    value: number
    index: number
  }

  export interface JoinedHomesHeadsShardingShardsFieldEvent {
    field: '$.homes[].heads[].sharding.shards'
    value: number
    index: number
  }

  export interface JoinedHomesHeadsShardingWidestFieldEvent {
    field: '$.homes[].heads[].sharding.widest'
    value: number
    index: number
  }

  export interface JoinedHomesHeadsShardingDormantFieldEvent {
    field: '$.homes[].heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface JoinedHomesHeadsShardingMergeBelowFieldEvent {
    field: '$.homes[].heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface JoinedHomesHeadsShardingMarkerFieldEvent {
    field: '$.homes[].heads[].sharding.marker'
    value: boolean
    index: number
  }

  export function encode (obj: Partial<Joined>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Joined.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Joined>): Joined {
    return decodeMessage(buf, Joined.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Joined>): Generator<JoinedStepFieldEvent | JoinedHeadsEpochFieldEvent | JoinedHeadsLengthFieldEvent | JoinedHeadsOpenFieldEvent | JoinedHeadsFollowsEpochFieldEvent | JoinedHeadsFollowsLengthFieldEvent | JoinedHeadsShardingGenerationFieldEvent | JoinedHeadsShardingShardsFieldEvent | JoinedHeadsShardingWidestFieldEvent | JoinedHeadsShardingDormantFieldEvent | JoinedHeadsShardingMergeBelowFieldEvent | JoinedHeadsShardingMarkerFieldEvent | JoinedHomesHomeFieldEvent | JoinedHomesHeadsEpochFieldEvent | JoinedHomesHeadsLengthFieldEvent | JoinedHomesHeadsOpenFieldEvent | JoinedHomesHeadsFollowsEpochFieldEvent | JoinedHomesHeadsFollowsLengthFieldEvent | JoinedHomesHeadsShardingGenerationFieldEvent | JoinedHomesHeadsShardingShardsFieldEvent | JoinedHomesHeadsShardingWidestFieldEvent | JoinedHomesHeadsShardingDormantFieldEvent | JoinedHomesHeadsShardingMergeBelowFieldEvent | JoinedHomesHeadsShardingMarkerFieldEvent> {
    return streamMessage(buf, Joined.codec(), opts)
  }
}

export interface HomeHeads {
  home: number
  heads: Head[]
}

export namespace HomeHeads {
  let _codec: Codec<HomeHeads>

  export const codec = (): Codec<HomeHeads> => {
    if (_codec == null) {
      _codec = message<HomeHeads>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.home != null && obj.home !== 0)) {
          w.uint32(8)
          w.uint32(obj.home)
        }

        if (obj.heads != null && obj.heads.length > 0) {
          for (const value of obj.heads) {
            w.uint32(18)
            Head.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          home: 0,
          heads: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.home = reader.uint32()
              break
            }
            case 2: {
              if (opts.limits?.heads != null && obj.heads.length === opts.limits.heads) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads.length === 512) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              obj.heads.push(Head.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.heads$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          heads: 512
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.home`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              if (opts.limits?.heads != null && obj.heads === opts.limits.heads) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads === 512) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              for (const evt of Head.codec().stream(reader, reader.uint32(), `${prefix}.heads[]`, {
                limits: opts.limits?.heads$
              })) {
                yield {
                  ...evt,
                  index: obj.heads
                }
              }

              obj.heads++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HomeHeadsHomeFieldEvent {
    field: '$.home'
    value: number
  }

  export interface HomeHeadsHeadsEpochFieldEvent {
    field: '$.heads[].epoch'
    value: string
    index: number
  }

  export interface HomeHeadsHeadsLengthFieldEvent {
    field: '$.heads[].length'
    value: number
    index: number
  }

  export interface HomeHeadsHeadsOpenFieldEvent {
    field: '$.heads[].open'
    value: boolean
    index: number
  }

  export interface HomeHeadsHeadsFollowsEpochFieldEvent {
    field: '$.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface HomeHeadsHeadsFollowsLengthFieldEvent {
    field: '$.heads[].follows.length'
    value: number
    index: number
  }

  export interface HomeHeadsHeadsShardingGenerationFieldEvent {
    field: '$.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface HomeHeadsHeadsShardingShardsFieldEvent {
    field: '$.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface HomeHeadsHeadsShardingWidestFieldEvent {
    field: '$.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface HomeHeadsHeadsShardingDormantFieldEvent {
    field: '$.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface HomeHeadsHeadsShardingMergeBelowFieldEvent {
    field: '$.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface HomeHeadsHeadsShardingMarkerFieldEvent {
    field: '$.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export function encode (obj: Partial<HomeHeads>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, HomeHeads.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<HomeHeads>): HomeHeads {
    return decodeMessage(buf, HomeHeads.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<HomeHeads>): Generator<HomeHeadsHomeFieldEvent | HomeHeadsHeadsEpochFieldEvent | HomeHeadsHeadsLengthFieldEvent | HomeHeadsHeadsOpenFieldEvent | HomeHeadsHeadsFollowsEpochFieldEvent | HomeHeadsHeadsFollowsLengthFieldEvent | HomeHeadsHeadsShardingGenerationFieldEvent | HomeHeadsHeadsShardingShardsFieldEvent | HomeHeadsHeadsShardingWidestFieldEvent | HomeHeadsHeadsShardingDormantFieldEvent | HomeHeadsHeadsShardingMergeBelowFieldEvent | HomeHeadsHeadsShardingMarkerFieldEvent> {
    return streamMessage(buf, HomeHeads.codec(), opts)
  }
}

export interface Redirect {
  sibling?: Contact
  limit?: string
}

export namespace Redirect {
  let _codec: Codec<Redirect>

  export const codec = (): Codec<Redirect> => {
    if (_codec == null) {
      _codec = message<Redirect>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.sibling != null) {
          w.uint32(10)
          Contact.codec().encode(obj.sibling, w)
        }

        if (obj.limit != null) {
          w.uint32(18)
          w.string(obj.limit)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.sibling = Contact.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.sibling
              })
              break
            }
            case 2: {
              obj.limit = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Contact.codec().stream(reader, reader.uint32(), `${prefix}.sibling`, {
                limits: opts.limits?.sibling
              })

              break
            }
            case 2: {
              yield {
                field: `${prefix}.limit`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface RedirectSiblingPeerFieldEvent {
    field: '$.sibling.peer'
    value: string
  }

  export interface RedirectSiblingAddressesFieldEvent {
    field: '$.sibling.addresses[]'
    index: number
    value: string
  }

  export interface RedirectLimitFieldEvent {
    field: '$.limit'
    value: string
  }

  export function encode (obj: Partial<Redirect>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Redirect.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Redirect>): Redirect {
    return decodeMessage(buf, Redirect.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Redirect>): Generator<RedirectSiblingPeerFieldEvent | RedirectSiblingAddressesFieldEvent | RedirectLimitFieldEvent> {
    return streamMessage(buf, Redirect.codec(), opts)
  }
}

export interface TreeSpan {
  span?: Span
  progress: boolean
  home: number
}

export namespace TreeSpan {
  let _codec: Codec<TreeSpan>

  export const codec = (): Codec<TreeSpan> => {
    if (_codec == null) {
      _codec = message<TreeSpan>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.span != null) {
          w.uint32(10)
          Span.codec().encode(obj.span, w)
        }

        if ((obj.progress != null && obj.progress !== false)) {
          w.uint32(16)
          w.bool(obj.progress)
        }

        if ((obj.home != null && obj.home !== 0)) {
          w.uint32(24)
          w.uint32(obj.home)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          progress: false,
          home: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.span = Span.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.span
              })
              break
            }
            case 2: {
              obj.progress = reader.bool()
              break
            }
            case 3: {
              obj.home = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Span.codec().stream(reader, reader.uint32(), `${prefix}.span`, {
                limits: opts.limits?.span
              })

              break
            }
            case 2: {
              yield {
                field: `${prefix}.progress`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.home`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface TreeSpanSpanEpochFieldEvent {
    field: '$.span.epoch'
    value: string
  }

  export interface TreeSpanSpanFromFieldEvent {
    field: '$.span.from'
    value: number
  }

  export interface TreeSpanSpanToFieldEvent {
    field: '$.span.to'
    value: number
  }

  export interface TreeSpanSpanEntriesPositionFieldEvent {
    field: '$.span.entries[].position'
    value: number
    index: number
  }

  export interface TreeSpanSpanEntriesAgeMsFieldEvent {
    field: '$.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface TreeSpanSpanEntriesBatchFieldEvent {
    field: '$.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface TreeSpanSpanEntriesStampFieldEvent {
    field: '$.span.entries[].stamp'
    value: number
    index: number
  }

  export interface TreeSpanSpanEntriesLateFieldEvent {
    field: '$.span.entries[].late'
    value: boolean
    index: number
  }

  export interface TreeSpanProgressFieldEvent {
    field: '$.progress'
    value: boolean
  }

  export interface TreeSpanHomeFieldEvent {
    field: '$.home'
    value: number
  }

  export function encode (obj: Partial<TreeSpan>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, TreeSpan.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<TreeSpan>): TreeSpan {
    return decodeMessage(buf, TreeSpan.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<TreeSpan>): Generator<TreeSpanSpanEpochFieldEvent | TreeSpanSpanFromFieldEvent | TreeSpanSpanToFieldEvent | TreeSpanSpanEntriesPositionFieldEvent | TreeSpanSpanEntriesAgeMsFieldEvent | TreeSpanSpanEntriesBatchFieldEvent | TreeSpanSpanEntriesStampFieldEvent | TreeSpanSpanEntriesLateFieldEvent | TreeSpanProgressFieldEvent | TreeSpanHomeFieldEvent> {
    return streamMessage(buf, TreeSpan.codec(), opts)
  }
}

export interface Progress {
  spans: TreeSpan[]
}

export namespace Progress {
  let _codec: Codec<Progress>

  export const codec = (): Codec<Progress> => {
    if (_codec == null) {
      _codec = message<Progress>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.spans != null && obj.spans.length > 0) {
          for (const value of obj.spans) {
            w.uint32(10)
            TreeSpan.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          spans: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.spans != null && obj.spans.length === opts.limits.spans) {
                throw new MaxLengthError('Decode error - repeated field "spans" had too many elements')
              }

              if (obj.spans.length === 8) {
                throw new MaxLengthError('Decode error - repeated field "spans" had too many elements')
              }

              obj.spans.push(TreeSpan.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.spans$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          spans: 8
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.spans != null && obj.spans === opts.limits.spans) {
                throw new MaxLengthError('Streaming decode error - repeated field "spans" had too many elements')
              }

              if (obj.spans === 8) {
                throw new MaxLengthError('Streaming decode error - repeated field "spans" had too many elements')
              }

              for (const evt of TreeSpan.codec().stream(reader, reader.uint32(), `${prefix}.spans[]`, {
                limits: opts.limits?.spans$
              })) {
                yield {
                  ...evt,
                  index: obj.spans
                }
              }

              obj.spans++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ProgressSpansSpanEpochFieldEvent {
    field: '$.spans[].span.epoch'
    value: string
    index: number
  }

  export interface ProgressSpansSpanFromFieldEvent {
    field: '$.spans[].span.from'
    value: number
    index: number
  }

  export interface ProgressSpansSpanToFieldEvent {
    field: '$.spans[].span.to'
    value: number
    index: number
  }

  export interface ProgressSpansSpanEntriesPositionFieldEvent {
    field: '$.spans[].span.entries[].position'
    value: number
    index: number
  }

  export interface ProgressSpansSpanEntriesAgeMsFieldEvent {
    field: '$.spans[].span.entries[].ageMs'
    value: number
    index: number
  }

  export interface ProgressSpansSpanEntriesBatchFieldEvent {
    field: '$.spans[].span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface ProgressSpansSpanEntriesStampFieldEvent {
    field: '$.spans[].span.entries[].stamp'
    value: number
    index: number
  }

  export interface ProgressSpansSpanEntriesLateFieldEvent {
    field: '$.spans[].span.entries[].late'
    value: boolean
    index: number
  }

  export interface ProgressSpansProgressFieldEvent {
    field: '$.spans[].progress'
    value: boolean
    index: number
  }

  export interface ProgressSpansHomeFieldEvent {
    field: '$.spans[].home'
    value: number
    index: number
  }

  export function encode (obj: Partial<Progress>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Progress.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Progress>): Progress {
    return decodeMessage(buf, Progress.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Progress>): Generator<ProgressSpansSpanEpochFieldEvent | ProgressSpansSpanFromFieldEvent | ProgressSpansSpanToFieldEvent | ProgressSpansSpanEntriesPositionFieldEvent | ProgressSpansSpanEntriesAgeMsFieldEvent | ProgressSpansSpanEntriesBatchFieldEvent | ProgressSpansSpanEntriesStampFieldEvent | ProgressSpansSpanEntriesLateFieldEvent | ProgressSpansProgressFieldEvent | ProgressSpansHomeFieldEvent> {
    return streamMessage(buf, Progress.codec(), opts)
  }
}

export interface Request {
  id: number
  publish?: Publish
  pull?: Pull
  survey?: Survey
  locate?: Nothing
  announce?: Announce
  shardReport?: ShardReport
  seal?: Seal
  relieve?: Relieve
  rollCall?: Nothing
  scan?: Scan
  feedKeys?: FeedKeys
  feedAgain?: Nothing
  lookUp?: LookUp
  count?: Count
  invoke?: Invoke
  listGroups?: Nothing
  changeGroup?: Uint8Array<ArrayBuffer>
  audit?: Audit
}

export namespace Request {
  let _codec: Codec<Request>

  export const codec = (): Codec<Request> => {
    if (_codec == null) {
      _codec = message<Request>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.id != null && obj.id !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.id)
        }

        if (obj.publish != null) {
          w.uint32(18)
          Publish.codec().encode(obj.publish, w)
        }

        if (obj.pull != null) {
          w.uint32(26)
          Pull.codec().encode(obj.pull, w)
        }

        if (obj.survey != null) {
          w.uint32(34)
          Survey.codec().encode(obj.survey, w)
        }

        if (obj.locate != null) {
          w.uint32(42)
          Nothing.codec().encode(obj.locate, w)
        }

        if (obj.announce != null) {
          w.uint32(50)
          Announce.codec().encode(obj.announce, w)
        }

        if (obj.shardReport != null) {
          w.uint32(58)
          ShardReport.codec().encode(obj.shardReport, w)
        }

        if (obj.seal != null) {
          w.uint32(66)
          Seal.codec().encode(obj.seal, w)
        }

        if (obj.relieve != null) {
          w.uint32(74)
          Relieve.codec().encode(obj.relieve, w)
        }

        if (obj.rollCall != null) {
          w.uint32(82)
          Nothing.codec().encode(obj.rollCall, w)
        }

        if (obj.scan != null) {
          w.uint32(242)
          Scan.codec().encode(obj.scan, w)
        }

        if (obj.feedKeys != null) {
          w.uint32(282)
          FeedKeys.codec().encode(obj.feedKeys, w)
        }

        if (obj.feedAgain != null) {
          w.uint32(290)
          Nothing.codec().encode(obj.feedAgain, w)
        }

        if (obj.lookUp != null) {
          w.uint32(298)
          LookUp.codec().encode(obj.lookUp, w)
        }

        if (obj.count != null) {
          w.uint32(362)
          Count.codec().encode(obj.count, w)
        }

        if (obj.invoke != null) {
          w.uint32(402)
          Invoke.codec().encode(obj.invoke, w)
        }

        if (obj.listGroups != null) {
          w.uint32(410)
          Nothing.codec().encode(obj.listGroups, w)
        }

        if (obj.changeGroup != null) {
          w.uint32(418)
          w.bytes(obj.changeGroup)
        }

        if (obj.audit != null) {
          w.uint32(426)
          Audit.codec().encode(obj.audit, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          id: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.id = reader.uint64Number()
              break
            }
            case 2: {
              obj.publish = Publish.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.publish
              })
              break
            }
            case 3: {
              obj.pull = Pull.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.pull
              })
              break
            }
            case 4: {
              obj.survey = Survey.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.survey
              })
              break
            }
            case 5: {
              obj.locate = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.locate
              })
              break
            }
            case 6: {
              obj.announce = Announce.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.announce
              })
              break
            }
            case 7: {
              obj.shardReport = ShardReport.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.shardReport
              })
              break
            }
            case 8: {
              obj.seal = Seal.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.seal
              })
              break
            }
            case 9: {
              obj.relieve = Relieve.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.relieve
              })
              break
            }
            case 10: {
              obj.rollCall = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.rollCall
              })
              break
            }
            case 30: {
              obj.scan = Scan.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.scan
              })
              break
            }
            case 35: {
              obj.feedKeys = FeedKeys.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.feedKeys
              })
              break
            }
            case 36: {
              obj.feedAgain = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.feedAgain
              })
              break
            }
            case 37: {
              obj.lookUp = LookUp.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.lookUp
              })
              break
            }
            case 45: {
              obj.count = Count.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.count
              })
              break
            }
            case 50: {
              obj.invoke = Invoke.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.invoke
              })
              break
            }
            case 51: {
              obj.listGroups = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.listGroups
              })
              break
            }
            case 52: {
              obj.changeGroup = reader.bytes()
              break
            }
            case 53: {
              obj.audit = Audit.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.audit
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.id`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield * Publish.codec().stream(reader, reader.uint32(), `${prefix}.publish`, {
                limits: opts.limits?.publish
              })

              break
            }
            case 3: {
              yield * Pull.codec().stream(reader, reader.uint32(), `${prefix}.pull`, {
                limits: opts.limits?.pull
              })

              break
            }
            case 4: {
              yield * Survey.codec().stream(reader, reader.uint32(), `${prefix}.survey`, {
                limits: opts.limits?.survey
              })

              break
            }
            case 5: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.locate`, {
                limits: opts.limits?.locate
              })

              break
            }
            case 6: {
              yield * Announce.codec().stream(reader, reader.uint32(), `${prefix}.announce`, {
                limits: opts.limits?.announce
              })

              break
            }
            case 7: {
              yield * ShardReport.codec().stream(reader, reader.uint32(), `${prefix}.shardReport`, {
                limits: opts.limits?.shardReport
              })

              break
            }
            case 8: {
              yield * Seal.codec().stream(reader, reader.uint32(), `${prefix}.seal`, {
                limits: opts.limits?.seal
              })

              break
            }
            case 9: {
              yield * Relieve.codec().stream(reader, reader.uint32(), `${prefix}.relieve`, {
                limits: opts.limits?.relieve
              })

              break
            }
            case 10: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.rollCall`, {
                limits: opts.limits?.rollCall
              })

              break
            }
            case 30: {
              yield * Scan.codec().stream(reader, reader.uint32(), `${prefix}.scan`, {
                limits: opts.limits?.scan
              })

              break
            }
            case 35: {
              yield * FeedKeys.codec().stream(reader, reader.uint32(), `${prefix}.feedKeys`, {
                limits: opts.limits?.feedKeys
              })

              break
            }
            case 36: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.feedAgain`, {
                limits: opts.limits?.feedAgain
              })

              break
            }
            case 37: {
              yield * LookUp.codec().stream(reader, reader.uint32(), `${prefix}.lookUp`, {
                limits: opts.limits?.lookUp
              })

              break
            }
            case 45: {
              yield * Count.codec().stream(reader, reader.uint32(), `${prefix}.count`, {
                limits: opts.limits?.count
              })

              break
            }
            case 50: {
              yield * Invoke.codec().stream(reader, reader.uint32(), `${prefix}.invoke`, {
                limits: opts.limits?.invoke
              })

              break
            }
            case 51: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.listGroups`, {
                limits: opts.limits?.listGroups
              })

              break
            }
            case 52: {
              yield {
                field: `${prefix}.changeGroup`,
                value: reader.bytes()
              }
              break
            }
            case 53: {
              yield * Audit.codec().stream(reader, reader.uint32(), `${prefix}.audit`, {
                limits: opts.limits?.audit
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface RequestIdFieldEvent {
    field: '$.id'
    value: number
  }

  export interface RequestPublishBatchFieldEvent {
    field: '$.publish.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface RequestPublishAfterFieldEvent {
    field: '$.publish.after'
    value: number
  }

  export interface RequestPublishMinReplicasFieldEvent {
    field: '$.publish.minReplicas'
    value: number
  }

  export interface RequestPublishGenerationFieldEvent {
    field: '$.publish.generation'
    value: number
  }

  export interface RequestPullWantFilterFieldEvent {
    field: '$.pull.want.filter'
    value: string
  }

  export interface RequestPullWantLackingFieldEvent {
    field: '$.pull.want.lacking'
    value: string
  }

  export interface RequestPullEpochFieldEvent {
    field: '$.pull.epoch'
    value: string
  }

  export interface RequestPullFromFieldEvent {
    field: '$.pull.from'
    value: number
  }

  export interface RequestPullToFieldEvent {
    field: '$.pull.to'
    value: number
  }

  export interface RequestPullMaxAgeMsFieldEvent {
    field: '$.pull.maxAgeMs'
    value: number
  }

  export interface RequestPullSinceMsFieldEvent {
    field: '$.pull.sinceMs'
    value: number
  }

  export interface RequestPullLatestOnlyFieldEvent {
    field: '$.pull.latestOnly'
    value: boolean
  }

  export interface RequestPullElapsedMsFieldEvent {
    field: '$.pull.elapsedMs'
    value: number
  }

  export interface RequestPullWithTwinsFieldEvent {
    field: '$.pull.withTwins'
    value: boolean
  }

  export interface RequestSurveyFromFieldEvent {
    field: '$.survey.from'
    value: string
  }

  export interface RequestSurveyKeyIndexFieldEvent {
    field: '$.survey.keyIndex'
    value: string
  }

  export interface RequestAnnounceRecordBodyFieldEvent {
    field: '$.announce.record.body'
    value: Uint8Array<ArrayBuffer>
  }

  export interface RequestAnnounceRecordSignatureFieldEvent {
    field: '$.announce.record.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export interface RequestAnnounceRecordHiddenHistoryFieldEvent {
    field: '$.announce.record.hidden.history'
    value: string
  }

  export interface RequestAnnounceRecordHiddenUntilMsFieldEvent {
    field: '$.announce.record.hidden.untilMs'
    value: number
  }

  export interface RequestShardReportShardFieldEvent {
    field: '$.shardReport.shard'
    value: number
  }

  export interface RequestShardReportShardingGenerationFieldEvent {
    field: '$.shardReport.sharding.generation'
    value: number
  }

  export interface RequestShardReportShardingShardsFieldEvent {
    field: '$.shardReport.sharding.shards'
    value: number
  }

  export interface RequestShardReportShardingWidestFieldEvent {
    field: '$.shardReport.sharding.widest'
    value: number
  }

  export interface RequestShardReportShardingDormantFieldEvent {
    field: '$.shardReport.sharding.dormant'
    value: boolean
  }

  export interface RequestShardReportShardingMergeBelowFieldEvent {
    field: '$.shardReport.sharding.mergeBelow'
    value: number
  }

  export interface RequestShardReportShardingMarkerFieldEvent {
    field: '$.shardReport.sharding.marker'
    value: boolean
  }

  export interface RequestShardReportEventsPerSecondFieldEvent {
    field: '$.shardReport.eventsPerSecond'
    value: number
  }

  export interface RequestShardReportActiveFieldEvent {
    field: '$.shardReport.active'
    value: boolean
  }

  export interface RequestSealShardingGenerationFieldEvent {
    field: '$.seal.sharding.generation'
    value: number
  }

  export interface RequestSealShardingShardsFieldEvent {
    field: '$.seal.sharding.shards'
    value: number
  }

  export interface RequestSealShardingWidestFieldEvent {
    field: '$.seal.sharding.widest'
    value: number
  }

  export interface RequestSealShardingDormantFieldEvent {
    field: '$.seal.sharding.dormant'
    value: boolean
  }

  export interface RequestSealShardingMergeBelowFieldEvent {
    field: '$.seal.sharding.mergeBelow'
    value: number
  }

  export interface RequestSealShardingMarkerFieldEvent {
    field: '$.seal.sharding.marker'
    value: boolean
  }

  export interface RequestSealAfterFieldEvent {
    field: '$.seal.after'
    value: number
  }

  export interface RequestRelieveShareFieldEvent {
    field: '$.relieve.share'
    value: number
  }

  export interface RequestScanWantFilterFieldEvent {
    field: '$.scan.want.filter'
    value: string
  }

  export interface RequestScanWantLackingFieldEvent {
    field: '$.scan.want.lacking'
    value: string
  }

  export interface RequestScanPlacesFromFieldEvent {
    field: '$.scan.places.from'
    value: string
  }

  export interface RequestScanPlacesToFieldEvent {
    field: '$.scan.places.to'
    value: string
  }

  export interface RequestScanSinceMsFieldEvent {
    field: '$.scan.sinceMs'
    value: number
  }

  export interface RequestScanUntilMsFieldEvent {
    field: '$.scan.untilMs'
    value: number
  }

  export interface RequestScanLastFieldEvent {
    field: '$.scan.last'
    value: number
  }

  export interface RequestScanElapsedMsFieldEvent {
    field: '$.scan.elapsedMs'
    value: number
  }

  export interface RequestScanHeadsEpochFieldEvent {
    field: '$.scan.heads[].epoch'
    value: string
    index: number
  }

  export interface RequestScanHeadsLengthFieldEvent {
    field: '$.scan.heads[].length'
    value: number
    index: number
  }

  export interface RequestScanHeadsOpenFieldEvent {
    field: '$.scan.heads[].open'
    value: boolean
    index: number
  }

  export interface RequestScanHeadsFollowsEpochFieldEvent {
    field: '$.scan.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface RequestScanHeadsFollowsLengthFieldEvent {
    field: '$.scan.heads[].follows.length'
    value: number
    index: number
  }

  export interface RequestScanHeadsShardingGenerationFieldEvent {
    field: '$.scan.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface RequestScanHeadsShardingShardsFieldEvent {
    field: '$.scan.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface RequestScanHeadsShardingWidestFieldEvent {
    field: '$.scan.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface RequestScanHeadsShardingDormantFieldEvent {
    field: '$.scan.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface RequestScanHeadsShardingMergeBelowFieldEvent {
    field: '$.scan.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface RequestScanHeadsShardingMarkerFieldEvent {
    field: '$.scan.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface RequestScanUnreadEpochFieldEvent {
    field: '$.scan.unread.epoch'
    value: string
  }

  export interface RequestScanUnreadPositionFieldEvent {
    field: '$.scan.unread.position'
    value: number
  }

  export interface RequestScanUnreadTrimmedToFieldEvent {
    field: '$.scan.unread.trimmedTo'
    value: number
  }

  export interface RequestFeedKeysWritesBatchFieldEvent {
    field: '$.feedKeys.writes[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface RequestFeedKeysWritesAgeMsFieldEvent {
    field: '$.feedKeys.writes[].ageMs'
    value: number
    index: number
  }

  export interface RequestFeedKeysWritesLiveFieldEvent {
    field: '$.feedKeys.writes[].live'
    value: boolean
    index: number
  }

  export interface RequestLookUpKeyFieldEvent {
    field: '$.lookUp.key'
    value: string
  }

  export interface RequestCountAgeMsFieldEvent {
    field: '$.count.ageMs'
    value: number
  }

  export interface RequestCountBytesFieldEvent {
    field: '$.count.bytes'
    value: number
  }

  export interface RequestInvokeBatchFieldEvent {
    field: '$.invoke.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface RequestInvokeTimeoutMsFieldEvent {
    field: '$.invoke.timeoutMs'
    value: number
  }

  export interface RequestInvokeDescendingFieldEvent {
    field: '$.invoke.descending'
    value: boolean
  }

  export interface RequestChangeGroupFieldEvent {
    field: '$.changeGroup'
    value: Uint8Array<ArrayBuffer>
  }

  export interface RequestAuditTowardFieldEvent {
    field: '$.audit.toward'
    value: Uint8Array<ArrayBuffer>
  }

  export interface RequestAuditInquiryFieldEvent {
    field: '$.audit.inquiry'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<Request>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Request.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Request>): Request {
    return decodeMessage(buf, Request.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Request>): Generator<RequestIdFieldEvent | RequestPublishBatchFieldEvent | RequestPublishAfterFieldEvent | RequestPublishMinReplicasFieldEvent | RequestPublishGenerationFieldEvent | RequestPullWantFilterFieldEvent | RequestPullWantLackingFieldEvent | RequestPullEpochFieldEvent | RequestPullFromFieldEvent | RequestPullToFieldEvent | RequestPullMaxAgeMsFieldEvent | RequestPullSinceMsFieldEvent | RequestPullLatestOnlyFieldEvent | RequestPullElapsedMsFieldEvent | RequestPullWithTwinsFieldEvent | RequestSurveyFromFieldEvent | RequestSurveyKeyIndexFieldEvent | RequestAnnounceRecordBodyFieldEvent | RequestAnnounceRecordSignatureFieldEvent | RequestAnnounceRecordHiddenHistoryFieldEvent | RequestAnnounceRecordHiddenUntilMsFieldEvent | RequestShardReportShardFieldEvent | RequestShardReportShardingGenerationFieldEvent | RequestShardReportShardingShardsFieldEvent | RequestShardReportShardingWidestFieldEvent | RequestShardReportShardingDormantFieldEvent | RequestShardReportShardingMergeBelowFieldEvent | RequestShardReportShardingMarkerFieldEvent | RequestShardReportEventsPerSecondFieldEvent | RequestShardReportActiveFieldEvent | RequestSealShardingGenerationFieldEvent | RequestSealShardingShardsFieldEvent | RequestSealShardingWidestFieldEvent | RequestSealShardingDormantFieldEvent | RequestSealShardingMergeBelowFieldEvent | RequestSealShardingMarkerFieldEvent | RequestSealAfterFieldEvent | RequestRelieveShareFieldEvent | RequestScanWantFilterFieldEvent | RequestScanWantLackingFieldEvent | RequestScanPlacesFromFieldEvent | RequestScanPlacesToFieldEvent | RequestScanSinceMsFieldEvent | RequestScanUntilMsFieldEvent | RequestScanLastFieldEvent | RequestScanElapsedMsFieldEvent | RequestScanHeadsEpochFieldEvent | RequestScanHeadsLengthFieldEvent | RequestScanHeadsOpenFieldEvent | RequestScanHeadsFollowsEpochFieldEvent | RequestScanHeadsFollowsLengthFieldEvent | RequestScanHeadsShardingGenerationFieldEvent | RequestScanHeadsShardingShardsFieldEvent | RequestScanHeadsShardingWidestFieldEvent | RequestScanHeadsShardingDormantFieldEvent | RequestScanHeadsShardingMergeBelowFieldEvent | RequestScanHeadsShardingMarkerFieldEvent | RequestScanUnreadEpochFieldEvent | RequestScanUnreadPositionFieldEvent | RequestScanUnreadTrimmedToFieldEvent | RequestFeedKeysWritesBatchFieldEvent | RequestFeedKeysWritesAgeMsFieldEvent | RequestFeedKeysWritesLiveFieldEvent | RequestLookUpKeyFieldEvent | RequestCountAgeMsFieldEvent | RequestCountBytesFieldEvent | RequestInvokeBatchFieldEvent | RequestInvokeTimeoutMsFieldEvent | RequestInvokeDescendingFieldEvent | RequestChangeGroupFieldEvent | RequestAuditTowardFieldEvent | RequestAuditInquiryFieldEvent> {
    return streamMessage(buf, Request.codec(), opts)
  }
}

export interface Publish {
  batch: Uint8Array<ArrayBuffer>
  after?: number
  minReplicas?: number
  generation?: number
}

export namespace Publish {
  let _codec: Codec<Publish>

  export const codec = (): Codec<Publish> => {
    if (_codec == null) {
      _codec = message<Publish>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.batch != null && obj.batch.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.batch)
        }

        if (obj.after != null) {
          w.uint32(16)
          w.uint64Number(obj.after)
        }

        if (obj.minReplicas != null) {
          w.uint32(24)
          w.uint32(obj.minReplicas)
        }

        if (obj.generation != null) {
          w.uint32(32)
          w.uint64Number(obj.generation)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          batch: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.batch = reader.bytes()
              break
            }
            case 2: {
              obj.after = reader.uint64Number()
              break
            }
            case 3: {
              obj.minReplicas = reader.uint32()
              break
            }
            case 4: {
              obj.generation = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.batch`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.after`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.minReplicas`,
                value: reader.uint32()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.generation`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PublishBatchFieldEvent {
    field: '$.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface PublishAfterFieldEvent {
    field: '$.after'
    value: number
  }

  export interface PublishMinReplicasFieldEvent {
    field: '$.minReplicas'
    value: number
  }

  export interface PublishGenerationFieldEvent {
    field: '$.generation'
    value: number
  }

  export function encode (obj: Partial<Publish>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Publish.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Publish>): Publish {
    return decodeMessage(buf, Publish.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Publish>): Generator<PublishBatchFieldEvent | PublishAfterFieldEvent | PublishMinReplicasFieldEvent | PublishGenerationFieldEvent> {
    return streamMessage(buf, Publish.codec(), opts)
  }
}

export interface Invoke {
  batch: Uint8Array<ArrayBuffer>
  timeoutMs: number
  descending: boolean
}

export namespace Invoke {
  let _codec: Codec<Invoke>

  export const codec = (): Codec<Invoke> => {
    if (_codec == null) {
      _codec = message<Invoke>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.batch != null && obj.batch.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.batch)
        }

        if ((obj.timeoutMs != null && obj.timeoutMs !== 0)) {
          w.uint32(16)
          w.uint32(obj.timeoutMs)
        }

        if ((obj.descending != null && obj.descending !== false)) {
          w.uint32(24)
          w.bool(obj.descending)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          batch: uint8ArrayAlloc(0),
          timeoutMs: 0,
          descending: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.batch = reader.bytes()
              break
            }
            case 2: {
              obj.timeoutMs = reader.uint32()
              break
            }
            case 3: {
              obj.descending = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.batch`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.timeoutMs`,
                value: reader.uint32()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.descending`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface InvokeBatchFieldEvent {
    field: '$.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface InvokeTimeoutMsFieldEvent {
    field: '$.timeoutMs'
    value: number
  }

  export interface InvokeDescendingFieldEvent {
    field: '$.descending'
    value: boolean
  }

  export function encode (obj: Partial<Invoke>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Invoke.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Invoke>): Invoke {
    return decodeMessage(buf, Invoke.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Invoke>): Generator<InvokeBatchFieldEvent | InvokeTimeoutMsFieldEvent | InvokeDescendingFieldEvent> {
    return streamMessage(buf, Invoke.codec(), opts)
  }
}

export interface Pull {
  want?: Want
  epoch: string
  from: number
  to: number
  maxAgeMs: number
  sinceMs?: number
  latestOnly: boolean
  elapsedMs?: number
  withTwins?: boolean
}

export namespace Pull {
  let _codec: Codec<Pull>

  export const codec = (): Codec<Pull> => {
    if (_codec == null) {
      _codec = message<Pull>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.want != null) {
          w.uint32(10)
          Want.codec().encode(obj.want, w)
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(18)
          w.string(obj.epoch)
        }

        if ((obj.from != null && obj.from !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.from)
        }

        if ((obj.to != null && obj.to !== 0)) {
          w.uint32(32)
          w.uint64Number(obj.to)
        }

        if ((obj.maxAgeMs != null && obj.maxAgeMs !== 0)) {
          w.uint32(40)
          w.uint64Number(obj.maxAgeMs)
        }

        if (obj.sinceMs != null) {
          w.uint32(48)
          w.uint64Number(obj.sinceMs)
        }

        if ((obj.latestOnly != null && obj.latestOnly !== false)) {
          w.uint32(56)
          w.bool(obj.latestOnly)
        }

        if (obj.elapsedMs != null) {
          w.uint32(64)
          w.uint64Number(obj.elapsedMs)
        }

        if (obj.withTwins != null) {
          w.uint32(72)
          w.bool(obj.withTwins)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          epoch: '',
          from: 0,
          to: 0,
          maxAgeMs: 0,
          latestOnly: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.want = Want.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.want
              })
              break
            }
            case 2: {
              obj.epoch = reader.string()
              break
            }
            case 3: {
              obj.from = reader.uint64Number()
              break
            }
            case 4: {
              obj.to = reader.uint64Number()
              break
            }
            case 5: {
              obj.maxAgeMs = reader.uint64Number()
              break
            }
            case 6: {
              obj.sinceMs = reader.uint64Number()
              break
            }
            case 7: {
              obj.latestOnly = reader.bool()
              break
            }
            case 8: {
              obj.elapsedMs = reader.uint64Number()
              break
            }
            case 9: {
              obj.withTwins = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Want.codec().stream(reader, reader.uint32(), `${prefix}.want`, {
                limits: opts.limits?.want
              })

              break
            }
            case 2: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.from`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.to`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.maxAgeMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.sinceMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.latestOnly`,
                value: reader.bool()
              }
              break
            }
            case 8: {
              yield {
                field: `${prefix}.elapsedMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 9: {
              yield {
                field: `${prefix}.withTwins`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PullWantFilterFieldEvent {
    field: '$.want.filter'
    value: string
  }

  export interface PullWantLackingFieldEvent {
    field: '$.want.lacking'
    value: string
  }

  export interface PullEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface PullFromFieldEvent {
    field: '$.from'
    value: number
  }

  export interface PullToFieldEvent {
    field: '$.to'
    value: number
  }

  export interface PullMaxAgeMsFieldEvent {
    field: '$.maxAgeMs'
    value: number
  }

  export interface PullSinceMsFieldEvent {
    field: '$.sinceMs'
    value: number
  }

  export interface PullLatestOnlyFieldEvent {
    field: '$.latestOnly'
    value: boolean
  }

  export interface PullElapsedMsFieldEvent {
    field: '$.elapsedMs'
    value: number
  }

  export interface PullWithTwinsFieldEvent {
    field: '$.withTwins'
    value: boolean
  }

  export function encode (obj: Partial<Pull>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Pull.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Pull>): Pull {
    return decodeMessage(buf, Pull.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Pull>): Generator<PullWantFilterFieldEvent | PullWantLackingFieldEvent | PullEpochFieldEvent | PullFromFieldEvent | PullToFieldEvent | PullMaxAgeMsFieldEvent | PullSinceMsFieldEvent | PullLatestOnlyFieldEvent | PullElapsedMsFieldEvent | PullWithTwinsFieldEvent> {
    return streamMessage(buf, Pull.codec(), opts)
  }
}

export interface Survey {
  from?: string
  keyIndex?: string
}

export namespace Survey {
  let _codec: Codec<Survey>

  export const codec = (): Codec<Survey> => {
    if (_codec == null) {
      _codec = message<Survey>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.from != null) {
          w.uint32(10)
          w.string(obj.from)
        }

        if (obj.keyIndex != null) {
          w.uint32(18)
          w.string(obj.keyIndex)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.from = reader.string()
              break
            }
            case 2: {
              obj.keyIndex = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.from`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.keyIndex`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SurveyFromFieldEvent {
    field: '$.from'
    value: string
  }

  export interface SurveyKeyIndexFieldEvent {
    field: '$.keyIndex'
    value: string
  }

  export function encode (obj: Partial<Survey>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Survey.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Survey>): Survey {
    return decodeMessage(buf, Survey.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Survey>): Generator<SurveyFromFieldEvent | SurveyKeyIndexFieldEvent> {
    return streamMessage(buf, Survey.codec(), opts)
  }
}

export interface FeedKeys {
  writes: KeyWrite[]
}

export namespace FeedKeys {
  let _codec: Codec<FeedKeys>

  export const codec = (): Codec<FeedKeys> => {
    if (_codec == null) {
      _codec = message<FeedKeys>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.writes != null && obj.writes.length > 0) {
          for (const value of obj.writes) {
            w.uint32(10)
            KeyWrite.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          writes: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.writes != null && obj.writes.length === opts.limits.writes) {
                throw new MaxLengthError('Decode error - repeated field "writes" had too many elements')
              }

              if (obj.writes.length === 1024) {
                throw new MaxLengthError('Decode error - repeated field "writes" had too many elements')
              }

              obj.writes.push(KeyWrite.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.writes$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          writes: 1024
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.writes != null && obj.writes === opts.limits.writes) {
                throw new MaxLengthError('Streaming decode error - repeated field "writes" had too many elements')
              }

              if (obj.writes === 1024) {
                throw new MaxLengthError('Streaming decode error - repeated field "writes" had too many elements')
              }

              for (const evt of KeyWrite.codec().stream(reader, reader.uint32(), `${prefix}.writes[]`, {
                limits: opts.limits?.writes$
              })) {
                yield {
                  ...evt,
                  index: obj.writes
                }
              }

              obj.writes++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface FeedKeysWritesBatchFieldEvent {
    field: '$.writes[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface FeedKeysWritesAgeMsFieldEvent {
    field: '$.writes[].ageMs'
    value: number
    index: number
  }

  export interface FeedKeysWritesLiveFieldEvent {
    field: '$.writes[].live'
    value: boolean
    index: number
  }

  export function encode (obj: Partial<FeedKeys>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, FeedKeys.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<FeedKeys>): FeedKeys {
    return decodeMessage(buf, FeedKeys.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<FeedKeys>): Generator<FeedKeysWritesBatchFieldEvent | FeedKeysWritesAgeMsFieldEvent | FeedKeysWritesLiveFieldEvent> {
    return streamMessage(buf, FeedKeys.codec(), opts)
  }
}

export interface KeyWrite {
  batch: Uint8Array<ArrayBuffer>
  ageMs: number
  live: boolean
}

export namespace KeyWrite {
  let _codec: Codec<KeyWrite>

  export const codec = (): Codec<KeyWrite> => {
    if (_codec == null) {
      _codec = message<KeyWrite>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.batch != null && obj.batch.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.batch)
        }

        if ((obj.ageMs != null && obj.ageMs !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.ageMs)
        }

        if ((obj.live != null && obj.live !== false)) {
          w.uint32(24)
          w.bool(obj.live)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          batch: uint8ArrayAlloc(0),
          ageMs: 0,
          live: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.batch = reader.bytes()
              break
            }
            case 2: {
              obj.ageMs = reader.uint64Number()
              break
            }
            case 3: {
              obj.live = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.batch`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.ageMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.live`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface KeyWriteBatchFieldEvent {
    field: '$.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface KeyWriteAgeMsFieldEvent {
    field: '$.ageMs'
    value: number
  }

  export interface KeyWriteLiveFieldEvent {
    field: '$.live'
    value: boolean
  }

  export function encode (obj: Partial<KeyWrite>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, KeyWrite.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<KeyWrite>): KeyWrite {
    return decodeMessage(buf, KeyWrite.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<KeyWrite>): Generator<KeyWriteBatchFieldEvent | KeyWriteAgeMsFieldEvent | KeyWriteLiveFieldEvent> {
    return streamMessage(buf, KeyWrite.codec(), opts)
  }
}

export interface LookUp {
  key: string
}

export namespace LookUp {
  let _codec: Codec<LookUp>

  export const codec = (): Codec<LookUp> => {
    if (_codec == null) {
      _codec = message<LookUp>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.key != null && obj.key !== '')) {
          w.uint32(10)
          w.string(obj.key)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          key: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.key = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.key`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface LookUpKeyFieldEvent {
    field: '$.key'
    value: string
  }

  export function encode (obj: Partial<LookUp>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, LookUp.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<LookUp>): LookUp {
    return decodeMessage(buf, LookUp.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<LookUp>): Generator<LookUpKeyFieldEvent> {
    return streamMessage(buf, LookUp.codec(), opts)
  }
}

export interface Scan {
  want?: Want
  places?: Places
  sinceMs: number
  untilMs?: number
  last?: number
  elapsedMs: number
  heads: Head[]
  unread?: Unread
}

export namespace Scan {
  let _codec: Codec<Scan>

  export const codec = (): Codec<Scan> => {
    if (_codec == null) {
      _codec = message<Scan>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.want != null) {
          w.uint32(10)
          Want.codec().encode(obj.want, w)
        }

        if (obj.places != null) {
          w.uint32(18)
          Places.codec().encode(obj.places, w)
        }

        if ((obj.sinceMs != null && obj.sinceMs !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.sinceMs)
        }

        if (obj.untilMs != null) {
          w.uint32(32)
          w.uint64Number(obj.untilMs)
        }

        if (obj.last != null) {
          w.uint32(40)
          w.uint64Number(obj.last)
        }

        if ((obj.elapsedMs != null && obj.elapsedMs !== 0)) {
          w.uint32(48)
          w.uint64Number(obj.elapsedMs)
        }

        if (obj.heads != null && obj.heads.length > 0) {
          for (const value of obj.heads) {
            w.uint32(58)
            Head.codec().encode(value, w)
          }
        }

        if (obj.unread != null) {
          w.uint32(66)
          Unread.codec().encode(obj.unread, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          sinceMs: 0,
          elapsedMs: 0,
          heads: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.want = Want.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.want
              })
              break
            }
            case 2: {
              obj.places = Places.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.places
              })
              break
            }
            case 3: {
              obj.sinceMs = reader.uint64Number()
              break
            }
            case 4: {
              obj.untilMs = reader.uint64Number()
              break
            }
            case 5: {
              obj.last = reader.uint64Number()
              break
            }
            case 6: {
              obj.elapsedMs = reader.uint64Number()
              break
            }
            case 7: {
              if (opts.limits?.heads != null && obj.heads.length === opts.limits.heads) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads.length === 512) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              obj.heads.push(Head.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.heads$
              }))
              break
            }
            case 8: {
              obj.unread = Unread.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.unread
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          heads: 512
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Want.codec().stream(reader, reader.uint32(), `${prefix}.want`, {
                limits: opts.limits?.want
              })

              break
            }
            case 2: {
              yield * Places.codec().stream(reader, reader.uint32(), `${prefix}.places`, {
                limits: opts.limits?.places
              })

              break
            }
            case 3: {
              yield {
                field: `${prefix}.sinceMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.untilMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.last`,
                value: reader.uint64Number()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.elapsedMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 7: {
              if (opts.limits?.heads != null && obj.heads === opts.limits.heads) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads === 512) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              for (const evt of Head.codec().stream(reader, reader.uint32(), `${prefix}.heads[]`, {
                limits: opts.limits?.heads$
              })) {
                yield {
                  ...evt,
                  index: obj.heads
                }
              }

              obj.heads++

              break
            }
            case 8: {
              yield * Unread.codec().stream(reader, reader.uint32(), `${prefix}.unread`, {
                limits: opts.limits?.unread
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ScanWantFilterFieldEvent {
    field: '$.want.filter'
    value: string
  }

  export interface ScanWantLackingFieldEvent {
    field: '$.want.lacking'
    value: string
  }

  export interface ScanPlacesFromFieldEvent {
    field: '$.places.from'
    value: string
  }

  export interface ScanPlacesToFieldEvent {
    field: '$.places.to'
    value: string
  }

  export interface ScanSinceMsFieldEvent {
    field: '$.sinceMs'
    value: number
  }

  export interface ScanUntilMsFieldEvent {
    field: '$.untilMs'
    value: number
  }

  export interface ScanLastFieldEvent {
    field: '$.last'
    value: number
  }

  export interface ScanElapsedMsFieldEvent {
    field: '$.elapsedMs'
    value: number
  }

  export interface ScanHeadsEpochFieldEvent {
    field: '$.heads[].epoch'
    value: string
    index: number
  }

  export interface ScanHeadsLengthFieldEvent {
    field: '$.heads[].length'
    value: number
    index: number
  }

  export interface ScanHeadsOpenFieldEvent {
    field: '$.heads[].open'
    value: boolean
    index: number
  }

  export interface ScanHeadsFollowsEpochFieldEvent {
    field: '$.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface ScanHeadsFollowsLengthFieldEvent {
    field: '$.heads[].follows.length'
    value: number
    index: number
  }

  export interface ScanHeadsShardingGenerationFieldEvent {
    field: '$.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface ScanHeadsShardingShardsFieldEvent {
    field: '$.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface ScanHeadsShardingWidestFieldEvent {
    field: '$.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface ScanHeadsShardingDormantFieldEvent {
    field: '$.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface ScanHeadsShardingMergeBelowFieldEvent {
    field: '$.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface ScanHeadsShardingMarkerFieldEvent {
    field: '$.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface ScanUnreadEpochFieldEvent {
    field: '$.unread.epoch'
    value: string
  }

  export interface ScanUnreadPositionFieldEvent {
    field: '$.unread.position'
    value: number
  }

  export interface ScanUnreadTrimmedToFieldEvent {
    field: '$.unread.trimmedTo'
    value: number
  }

  export function encode (obj: Partial<Scan>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Scan.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Scan>): Scan {
    return decodeMessage(buf, Scan.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Scan>): Generator<ScanWantFilterFieldEvent | ScanWantLackingFieldEvent | ScanPlacesFromFieldEvent | ScanPlacesToFieldEvent | ScanSinceMsFieldEvent | ScanUntilMsFieldEvent | ScanLastFieldEvent | ScanElapsedMsFieldEvent | ScanHeadsEpochFieldEvent | ScanHeadsLengthFieldEvent | ScanHeadsOpenFieldEvent | ScanHeadsFollowsEpochFieldEvent | ScanHeadsFollowsLengthFieldEvent | ScanHeadsShardingGenerationFieldEvent | ScanHeadsShardingShardsFieldEvent | ScanHeadsShardingWidestFieldEvent | ScanHeadsShardingDormantFieldEvent | ScanHeadsShardingMergeBelowFieldEvent | ScanHeadsShardingMarkerFieldEvent | ScanUnreadEpochFieldEvent | ScanUnreadPositionFieldEvent | ScanUnreadTrimmedToFieldEvent> {
    return streamMessage(buf, Scan.codec(), opts)
  }
}

export interface Unread {
  epoch: string
  position: number
  trimmedTo: number
}

export namespace Unread {
  let _codec: Codec<Unread>

  export const codec = (): Codec<Unread> => {
    if (_codec == null) {
      _codec = message<Unread>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(10)
          w.string(obj.epoch)
        }

        if ((obj.position != null && obj.position !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.position)
        }

        if ((obj.trimmedTo != null && obj.trimmedTo !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.trimmedTo)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          epoch: '',
          position: 0,
          trimmedTo: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.epoch = reader.string()
              break
            }
            case 2: {
              obj.position = reader.uint64Number()
              break
            }
            case 3: {
              obj.trimmedTo = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.position`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.trimmedTo`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface UnreadEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface UnreadPositionFieldEvent {
    field: '$.position'
    value: number
  }

  export interface UnreadTrimmedToFieldEvent {
    field: '$.trimmedTo'
    value: number
  }

  export function encode (obj: Partial<Unread>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Unread.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Unread>): Unread {
    return decodeMessage(buf, Unread.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Unread>): Generator<UnreadEpochFieldEvent | UnreadPositionFieldEvent | UnreadTrimmedToFieldEvent> {
    return streamMessage(buf, Unread.codec(), opts)
  }
}

export interface Announce {
  record?: SignedSchema
}

export namespace Announce {
  let _codec: Codec<Announce>

  export const codec = (): Codec<Announce> => {
    if (_codec == null) {
      _codec = message<Announce>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.record != null) {
          w.uint32(10)
          SignedSchema.codec().encode(obj.record, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.record = SignedSchema.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.record
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * SignedSchema.codec().stream(reader, reader.uint32(), `${prefix}.record`, {
                limits: opts.limits?.record
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface AnnounceRecordBodyFieldEvent {
    field: '$.record.body'
    value: Uint8Array<ArrayBuffer>
  }

  export interface AnnounceRecordSignatureFieldEvent {
    field: '$.record.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export interface AnnounceRecordHiddenHistoryFieldEvent {
    field: '$.record.hidden.history'
    value: string
  }

  export interface AnnounceRecordHiddenUntilMsFieldEvent {
    field: '$.record.hidden.untilMs'
    value: number
  }

  export function encode (obj: Partial<Announce>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Announce.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Announce>): Announce {
    return decodeMessage(buf, Announce.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Announce>): Generator<AnnounceRecordBodyFieldEvent | AnnounceRecordSignatureFieldEvent | AnnounceRecordHiddenHistoryFieldEvent | AnnounceRecordHiddenUntilMsFieldEvent> {
    return streamMessage(buf, Announce.codec(), opts)
  }
}

export interface Reply {
  id: number
  retry?: Retry
  refused?: Refused
  held?: Held
  page?: Page
  surveyed?: Surveyed
  located?: Contact
  announced?: Nothing
  sharded?: Sharding
  scanned?: Scanned
  counted?: Counted
  replied?: Uint8Array<ArrayBuffer>
  unserved?: Nothing
  lost?: Nothing
  groups?: Groups
  testimony?: Testimony
}

export namespace Reply {
  let _codec: Codec<Reply>

  export const codec = (): Codec<Reply> => {
    if (_codec == null) {
      _codec = message<Reply>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.id != null && obj.id !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.id)
        }

        if (obj.retry != null) {
          w.uint32(18)
          Retry.codec().encode(obj.retry, w)
        }

        if (obj.refused != null) {
          w.uint32(26)
          Refused.codec().encode(obj.refused, w)
        }

        if (obj.held != null) {
          w.uint32(34)
          Held.codec().encode(obj.held, w)
        }

        if (obj.page != null) {
          w.uint32(42)
          Page.codec().encode(obj.page, w)
        }

        if (obj.surveyed != null) {
          w.uint32(50)
          Surveyed.codec().encode(obj.surveyed, w)
        }

        if (obj.located != null) {
          w.uint32(58)
          Contact.codec().encode(obj.located, w)
        }

        if (obj.announced != null) {
          w.uint32(66)
          Nothing.codec().encode(obj.announced, w)
        }

        if (obj.sharded != null) {
          w.uint32(74)
          Sharding.codec().encode(obj.sharded, w)
        }

        if (obj.scanned != null) {
          w.uint32(242)
          Scanned.codec().encode(obj.scanned, w)
        }

        if (obj.counted != null) {
          w.uint32(362)
          Counted.codec().encode(obj.counted, w)
        }

        if (obj.replied != null) {
          w.uint32(402)
          w.bytes(obj.replied)
        }

        if (obj.unserved != null) {
          w.uint32(410)
          Nothing.codec().encode(obj.unserved, w)
        }

        if (obj.lost != null) {
          w.uint32(418)
          Nothing.codec().encode(obj.lost, w)
        }

        if (obj.groups != null) {
          w.uint32(426)
          Groups.codec().encode(obj.groups, w)
        }

        if (obj.testimony != null) {
          w.uint32(434)
          Testimony.codec().encode(obj.testimony, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          id: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.id = reader.uint64Number()
              break
            }
            case 2: {
              obj.retry = Retry.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.retry
              })
              break
            }
            case 3: {
              obj.refused = Refused.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.refused
              })
              break
            }
            case 4: {
              obj.held = Held.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.held
              })
              break
            }
            case 5: {
              obj.page = Page.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.page
              })
              break
            }
            case 6: {
              obj.surveyed = Surveyed.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.surveyed
              })
              break
            }
            case 7: {
              obj.located = Contact.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.located
              })
              break
            }
            case 8: {
              obj.announced = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.announced
              })
              break
            }
            case 9: {
              obj.sharded = Sharding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.sharded
              })
              break
            }
            case 30: {
              obj.scanned = Scanned.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.scanned
              })
              break
            }
            case 45: {
              obj.counted = Counted.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.counted
              })
              break
            }
            case 50: {
              obj.replied = reader.bytes()
              break
            }
            case 51: {
              obj.unserved = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.unserved
              })
              break
            }
            case 52: {
              obj.lost = Nothing.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.lost
              })
              break
            }
            case 53: {
              obj.groups = Groups.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.groups
              })
              break
            }
            case 54: {
              obj.testimony = Testimony.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.testimony
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.id`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield * Retry.codec().stream(reader, reader.uint32(), `${prefix}.retry`, {
                limits: opts.limits?.retry
              })

              break
            }
            case 3: {
              yield * Refused.codec().stream(reader, reader.uint32(), `${prefix}.refused`, {
                limits: opts.limits?.refused
              })

              break
            }
            case 4: {
              yield * Held.codec().stream(reader, reader.uint32(), `${prefix}.held`, {
                limits: opts.limits?.held
              })

              break
            }
            case 5: {
              yield * Page.codec().stream(reader, reader.uint32(), `${prefix}.page`, {
                limits: opts.limits?.page
              })

              break
            }
            case 6: {
              yield * Surveyed.codec().stream(reader, reader.uint32(), `${prefix}.surveyed`, {
                limits: opts.limits?.surveyed
              })

              break
            }
            case 7: {
              yield * Contact.codec().stream(reader, reader.uint32(), `${prefix}.located`, {
                limits: opts.limits?.located
              })

              break
            }
            case 8: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.announced`, {
                limits: opts.limits?.announced
              })

              break
            }
            case 9: {
              yield * Sharding.codec().stream(reader, reader.uint32(), `${prefix}.sharded`, {
                limits: opts.limits?.sharded
              })

              break
            }
            case 30: {
              yield * Scanned.codec().stream(reader, reader.uint32(), `${prefix}.scanned`, {
                limits: opts.limits?.scanned
              })

              break
            }
            case 45: {
              yield * Counted.codec().stream(reader, reader.uint32(), `${prefix}.counted`, {
                limits: opts.limits?.counted
              })

              break
            }
            case 50: {
              yield {
                field: `${prefix}.replied`,
                value: reader.bytes()
              }
              break
            }
            case 51: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.unserved`, {
                limits: opts.limits?.unserved
              })

              break
            }
            case 52: {
              yield * Nothing.codec().stream(reader, reader.uint32(), `${prefix}.lost`, {
                limits: opts.limits?.lost
              })

              break
            }
            case 53: {
              yield * Groups.codec().stream(reader, reader.uint32(), `${prefix}.groups`, {
                limits: opts.limits?.groups
              })

              break
            }
            case 54: {
              yield * Testimony.codec().stream(reader, reader.uint32(), `${prefix}.testimony`, {
                limits: opts.limits?.testimony
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ReplyIdFieldEvent {
    field: '$.id'
    value: number
  }

  export interface ReplyRetryCauseFieldEvent {
    field: '$.retry.cause'
    value: number
  }

  export interface ReplyRetryReasonFieldEvent {
    field: '$.retry.reason'
    value: string
  }

  export interface ReplyRefusedReasonFieldEvent {
    field: '$.refused.reason'
    value: string
  }

  export interface ReplyHeldSubscribersFieldEvent {
    field: '$.held.subscribers'
    value: boolean
  }

  export interface ReplyPageSpanEpochFieldEvent {
    field: '$.page.span.epoch'
    value: string
  }

  export interface ReplyPageSpanFromFieldEvent {
    field: '$.page.span.from'
    value: number
  }

  export interface ReplyPageSpanToFieldEvent {
    field: '$.page.span.to'
    value: number
  }

  export interface ReplyPageSpanEntriesPositionFieldEvent {
    field: '$.page.span.entries[].position'
    value: number
    index: number
  }

  export interface ReplyPageSpanEntriesAgeMsFieldEvent {
    field: '$.page.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface ReplyPageSpanEntriesBatchFieldEvent {
    field: '$.page.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface ReplyPageSpanEntriesStampFieldEvent {
    field: '$.page.span.entries[].stamp'
    value: number
    index: number
  }

  export interface ReplyPageSpanEntriesLateFieldEvent {
    field: '$.page.span.entries[].late'
    value: boolean
    index: number
  }

  export interface ReplyPageTrimToFieldEvent {
    field: '$.page.trim.to'
    value: number
  }

  export interface ReplyPageTrimAgeMsFieldEvent {
    field: '$.page.trim.ageMs'
    value: number
  }

  export interface ReplyPageTrimRestoredAgeMsFieldEvent {
    field: '$.page.trim.restoredAgeMs'
    value: number
  }

  export interface ReplyPageTrimQuietMsFieldEvent {
    field: '$.page.trim.quietMs'
    value: number
  }

  export interface ReplyPageTrimDamagedFieldEvent {
    field: '$.page.trim.damaged'
    value: boolean
  }

  export interface ReplyPageTrimFedIndexFieldEvent {
    field: '$.page.trim.fed.index'
    value: string
  }

  export interface ReplyPageTrimFedToFieldEvent {
    field: '$.page.trim.fed.to'
    value: number
  }

  export interface ReplyPageTrimFollowsEpochFieldEvent {
    field: '$.page.trim.follows.epoch'
    value: string
  }

  export interface ReplyPageTrimFollowsLengthFieldEvent {
    field: '$.page.trim.follows.length'
    value: number
  }

  export interface ReplyPageTrimShardingGenerationFieldEvent {
    field: '$.page.trim.sharding.generation'
    value: number
  }

  export interface ReplyPageTrimShardingShardsFieldEvent {
    field: '$.page.trim.sharding.shards'
    value: number
  }

  export interface ReplyPageTrimShardingWidestFieldEvent {
    field: '$.page.trim.sharding.widest'
    value: number
  }

  export interface ReplyPageTrimShardingDormantFieldEvent {
    field: '$.page.trim.sharding.dormant'
    value: boolean
  }

  export interface ReplyPageTrimShardingMergeBelowFieldEvent {
    field: '$.page.trim.sharding.mergeBelow'
    value: number
  }

  export interface ReplyPageTrimShardingMarkerFieldEvent {
    field: '$.page.trim.sharding.marker'
    value: boolean
  }

  export interface ReplySurveyedHeadsEpochFieldEvent {
    field: '$.surveyed.heads[].epoch'
    value: string
    index: number
  }

  export interface ReplySurveyedHeadsLengthFieldEvent {
    field: '$.surveyed.heads[].length'
    value: number
    index: number
  }

  export interface ReplySurveyedHeadsOpenFieldEvent {
    field: '$.surveyed.heads[].open'
    value: boolean
    index: number
  }

  export interface ReplySurveyedHeadsFollowsEpochFieldEvent {
    field: '$.surveyed.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface ReplySurveyedHeadsFollowsLengthFieldEvent {
    field: '$.surveyed.heads[].follows.length'
    value: number
    index: number
  }

  export interface ReplySurveyedHeadsShardingGenerationFieldEvent {
    field: '$.surveyed.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface ReplySurveyedHeadsShardingShardsFieldEvent {
    field: '$.surveyed.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface ReplySurveyedHeadsShardingWidestFieldEvent {
    field: '$.surveyed.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface ReplySurveyedHeadsShardingDormantFieldEvent {
    field: '$.surveyed.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface ReplySurveyedHeadsShardingMergeBelowFieldEvent {
    field: '$.surveyed.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface ReplySurveyedHeadsShardingMarkerFieldEvent {
    field: '$.surveyed.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface ReplySurveyedHoldersAbsentFieldEvent {
    field: '$.surveyed.holdersAbsent'
    value: boolean
  }

  export interface ReplySurveyedFromFieldEvent {
    field: '$.surveyed.from'
    value: string
  }

  export interface ReplySurveyedFedMsFieldEvent {
    field: '$.surveyed.fedMs'
    value: number
  }

  export interface ReplySurveyedShedValuesFieldEvent {
    field: '$.surveyed.shedValues'
    value: number
  }

  export interface ReplyLocatedPeerFieldEvent {
    field: '$.located.peer'
    value: string
  }

  export interface ReplyLocatedAddressesFieldEvent {
    field: '$.located.addresses[]'
    index: number
    value: string
  }

  export interface ReplyShardedGenerationFieldEvent {
    field: '$.sharded.generation'
    value: number
  }

  export interface ReplyShardedShardsFieldEvent {
    field: '$.sharded.shards'
    value: number
  }

  export interface ReplyShardedWidestFieldEvent {
    field: '$.sharded.widest'
    value: number
  }

  export interface ReplyShardedDormantFieldEvent {
    field: '$.sharded.dormant'
    value: boolean
  }

  export interface ReplyShardedMergeBelowFieldEvent {
    field: '$.sharded.mergeBelow'
    value: number
  }

  export interface ReplyShardedMarkerFieldEvent {
    field: '$.sharded.marker'
    value: boolean
  }

  export interface ReplyScannedEntriesPositionFieldEvent {
    field: '$.scanned.entries[].position'
    value: number
    index: number
  }

  export interface ReplyScannedEntriesAgeMsFieldEvent {
    field: '$.scanned.entries[].ageMs'
    value: number
    index: number
  }

  export interface ReplyScannedEntriesBatchFieldEvent {
    field: '$.scanned.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface ReplyScannedEntriesStampFieldEvent {
    field: '$.scanned.entries[].stamp'
    value: number
    index: number
  }

  export interface ReplyScannedEntriesLateFieldEvent {
    field: '$.scanned.entries[].late'
    value: boolean
    index: number
  }

  export interface ReplyScannedRestFieldEvent {
    field: '$.scanned.rest'
    value: string
  }

  export interface ReplyScannedHeadsEpochFieldEvent {
    field: '$.scanned.heads[].epoch'
    value: string
    index: number
  }

  export interface ReplyScannedHeadsLengthFieldEvent {
    field: '$.scanned.heads[].length'
    value: number
    index: number
  }

  export interface ReplyScannedHeadsOpenFieldEvent {
    field: '$.scanned.heads[].open'
    value: boolean
    index: number
  }

  export interface ReplyScannedHeadsFollowsEpochFieldEvent {
    field: '$.scanned.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface ReplyScannedHeadsFollowsLengthFieldEvent {
    field: '$.scanned.heads[].follows.length'
    value: number
    index: number
  }

  export interface ReplyScannedHeadsShardingGenerationFieldEvent {
    field: '$.scanned.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface ReplyScannedHeadsShardingShardsFieldEvent {
    field: '$.scanned.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface ReplyScannedHeadsShardingWidestFieldEvent {
    field: '$.scanned.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface ReplyScannedHeadsShardingDormantFieldEvent {
    field: '$.scanned.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface ReplyScannedHeadsShardingMergeBelowFieldEvent {
    field: '$.scanned.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface ReplyScannedHeadsShardingMarkerFieldEvent {
    field: '$.scanned.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface ReplyScannedUnreadEpochFieldEvent {
    field: '$.scanned.unread.epoch'
    value: string
  }

  export interface ReplyScannedUnreadPositionFieldEvent {
    field: '$.scanned.unread.position'
    value: number
  }

  export interface ReplyScannedUnreadTrimmedToFieldEvent {
    field: '$.scanned.unread.trimmedTo'
    value: number
  }

  export interface ReplyScannedQuietMsFieldEvent {
    field: '$.scanned.quietMs'
    value: number
  }

  export interface ReplyScannedHoldersAbsentFieldEvent {
    field: '$.scanned.holdersAbsent'
    value: boolean
  }

  export interface ReplyScannedDamagedFieldEvent {
    field: '$.scanned.damaged'
    value: boolean
  }

  export interface ReplyCountedEventsFieldEvent {
    field: '$.counted.events'
    value: number
  }

  export interface ReplyCountedBytesFieldEvent {
    field: '$.counted.bytes'
    value: number
  }

  export interface ReplyCountedOldestMsFieldEvent {
    field: '$.counted.oldestMs'
    value: number
  }

  export interface ReplyCountedNewestMsFieldEvent {
    field: '$.counted.newestMs'
    value: number
  }

  export interface ReplyCountedLeavingFieldEvent {
    field: '$.counted.leaving'
    value: number
  }

  export interface ReplyCountedHoldersFieldEvent {
    field: '$.counted.holders'
    value: number
  }

  export interface ReplyCountedGatheringFieldEvent {
    field: '$.counted.gathering'
    value: boolean
  }

  export interface ReplyCountedHoldersAbsentFieldEvent {
    field: '$.counted.holdersAbsent'
    value: boolean
  }

  export interface ReplyCountedShardsFieldEvent {
    field: '$.counted.shards'
    value: number
  }

  export interface ReplyRepliedFieldEvent {
    field: '$.replied'
    value: Uint8Array<ArrayBuffer>
  }

  export interface ReplyGroupsGroupsNameFieldEvent {
    field: '$.groups.groups[].name'
    value: string
    index: number
  }

  export interface ReplyGroupsGroupsFilterFieldEvent {
    field: '$.groups.groups[].filter'
    value: string
    index: number
  }

  export interface ReplyGroupsGroupsMembersFieldEvent {
    field: '$.groups.groups[].members'
    value: number
    index: number
  }

  export interface ReplyGroupsGroupsBacklogFieldEvent {
    field: '$.groups.groups[].backlog'
    value: number
    index: number
  }

  export interface ReplyGroupsGroupsInHandFieldEvent {
    field: '$.groups.groups[].inHand'
    value: number
    index: number
  }

  export interface ReplyGroupsGroupsRetriesFieldEvent {
    field: '$.groups.groups[].retries'
    value: number
    index: number
  }

  export interface ReplyGroupsGroupsIsCountingFieldEvent {
    field: '$.groups.groups[].isCounting'
    value: boolean
    index: number
  }

  export interface ReplyTestimonyStatementFieldEvent {
    field: '$.testimony.statement'
    value: Uint8Array<ArrayBuffer>
  }

  export interface ReplyTestimonySignatureFieldEvent {
    field: '$.testimony.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<Reply>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Reply.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Reply>): Reply {
    return decodeMessage(buf, Reply.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Reply>): Generator<ReplyIdFieldEvent | ReplyRetryCauseFieldEvent | ReplyRetryReasonFieldEvent | ReplyRefusedReasonFieldEvent | ReplyHeldSubscribersFieldEvent | ReplyPageSpanEpochFieldEvent | ReplyPageSpanFromFieldEvent | ReplyPageSpanToFieldEvent | ReplyPageSpanEntriesPositionFieldEvent | ReplyPageSpanEntriesAgeMsFieldEvent | ReplyPageSpanEntriesBatchFieldEvent | ReplyPageSpanEntriesStampFieldEvent | ReplyPageSpanEntriesLateFieldEvent | ReplyPageTrimToFieldEvent | ReplyPageTrimAgeMsFieldEvent | ReplyPageTrimRestoredAgeMsFieldEvent | ReplyPageTrimQuietMsFieldEvent | ReplyPageTrimDamagedFieldEvent | ReplyPageTrimFedIndexFieldEvent | ReplyPageTrimFedToFieldEvent | ReplyPageTrimFollowsEpochFieldEvent | ReplyPageTrimFollowsLengthFieldEvent | ReplyPageTrimShardingGenerationFieldEvent | ReplyPageTrimShardingShardsFieldEvent | ReplyPageTrimShardingWidestFieldEvent | ReplyPageTrimShardingDormantFieldEvent | ReplyPageTrimShardingMergeBelowFieldEvent | ReplyPageTrimShardingMarkerFieldEvent | ReplySurveyedHeadsEpochFieldEvent | ReplySurveyedHeadsLengthFieldEvent | ReplySurveyedHeadsOpenFieldEvent | ReplySurveyedHeadsFollowsEpochFieldEvent | ReplySurveyedHeadsFollowsLengthFieldEvent | ReplySurveyedHeadsShardingGenerationFieldEvent | ReplySurveyedHeadsShardingShardsFieldEvent | ReplySurveyedHeadsShardingWidestFieldEvent | ReplySurveyedHeadsShardingDormantFieldEvent | ReplySurveyedHeadsShardingMergeBelowFieldEvent | ReplySurveyedHeadsShardingMarkerFieldEvent | ReplySurveyedHoldersAbsentFieldEvent | ReplySurveyedFromFieldEvent | ReplySurveyedFedMsFieldEvent | ReplySurveyedShedValuesFieldEvent | ReplyLocatedPeerFieldEvent | ReplyLocatedAddressesFieldEvent | ReplyShardedGenerationFieldEvent | ReplyShardedShardsFieldEvent | ReplyShardedWidestFieldEvent | ReplyShardedDormantFieldEvent | ReplyShardedMergeBelowFieldEvent | ReplyShardedMarkerFieldEvent | ReplyScannedEntriesPositionFieldEvent | ReplyScannedEntriesAgeMsFieldEvent | ReplyScannedEntriesBatchFieldEvent | ReplyScannedEntriesStampFieldEvent | ReplyScannedEntriesLateFieldEvent | ReplyScannedRestFieldEvent | ReplyScannedHeadsEpochFieldEvent | ReplyScannedHeadsLengthFieldEvent | ReplyScannedHeadsOpenFieldEvent | ReplyScannedHeadsFollowsEpochFieldEvent | ReplyScannedHeadsFollowsLengthFieldEvent | ReplyScannedHeadsShardingGenerationFieldEvent | ReplyScannedHeadsShardingShardsFieldEvent | ReplyScannedHeadsShardingWidestFieldEvent | ReplyScannedHeadsShardingDormantFieldEvent | ReplyScannedHeadsShardingMergeBelowFieldEvent | ReplyScannedHeadsShardingMarkerFieldEvent | ReplyScannedUnreadEpochFieldEvent | ReplyScannedUnreadPositionFieldEvent | ReplyScannedUnreadTrimmedToFieldEvent | ReplyScannedQuietMsFieldEvent | ReplyScannedHoldersAbsentFieldEvent | ReplyScannedDamagedFieldEvent | ReplyCountedEventsFieldEvent | ReplyCountedBytesFieldEvent | ReplyCountedOldestMsFieldEvent | ReplyCountedNewestMsFieldEvent | ReplyCountedLeavingFieldEvent | ReplyCountedHoldersFieldEvent | ReplyCountedGatheringFieldEvent | ReplyCountedHoldersAbsentFieldEvent | ReplyCountedShardsFieldEvent | ReplyRepliedFieldEvent | ReplyGroupsGroupsNameFieldEvent | ReplyGroupsGroupsFilterFieldEvent | ReplyGroupsGroupsMembersFieldEvent | ReplyGroupsGroupsBacklogFieldEvent | ReplyGroupsGroupsInHandFieldEvent | ReplyGroupsGroupsRetriesFieldEvent | ReplyGroupsGroupsIsCountingFieldEvent | ReplyTestimonyStatementFieldEvent | ReplyTestimonySignatureFieldEvent> {
    return streamMessage(buf, Reply.codec(), opts)
  }
}

export interface Retry {
  cause: number
  reason?: string
}

export namespace Retry {
  let _codec: Codec<Retry>

  export const codec = (): Codec<Retry> => {
    if (_codec == null) {
      _codec = message<Retry>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.cause != null && obj.cause !== 0)) {
          w.uint32(8)
          w.uint32(obj.cause)
        }

        if (obj.reason != null) {
          w.uint32(18)
          w.string(obj.reason)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          cause: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.cause = reader.uint32()
              break
            }
            case 2: {
              obj.reason = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.cause`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.reason`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface RetryCauseFieldEvent {
    field: '$.cause'
    value: number
  }

  export interface RetryReasonFieldEvent {
    field: '$.reason'
    value: string
  }

  export function encode (obj: Partial<Retry>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Retry.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Retry>): Retry {
    return decodeMessage(buf, Retry.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Retry>): Generator<RetryCauseFieldEvent | RetryReasonFieldEvent> {
    return streamMessage(buf, Retry.codec(), opts)
  }
}

export interface Refused {
  reason: string
}

export namespace Refused {
  let _codec: Codec<Refused>

  export const codec = (): Codec<Refused> => {
    if (_codec == null) {
      _codec = message<Refused>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.reason != null && obj.reason !== '')) {
          w.uint32(10)
          w.string(obj.reason)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          reason: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.reason = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.reason`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface RefusedReasonFieldEvent {
    field: '$.reason'
    value: string
  }

  export function encode (obj: Partial<Refused>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Refused.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Refused>): Refused {
    return decodeMessage(buf, Refused.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Refused>): Generator<RefusedReasonFieldEvent> {
    return streamMessage(buf, Refused.codec(), opts)
  }
}

export interface Held {
  subscribers: boolean
}

export namespace Held {
  let _codec: Codec<Held>

  export const codec = (): Codec<Held> => {
    if (_codec == null) {
      _codec = message<Held>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.subscribers != null && obj.subscribers !== false)) {
          w.uint32(8)
          w.bool(obj.subscribers)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          subscribers: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.subscribers = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.subscribers`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HeldSubscribersFieldEvent {
    field: '$.subscribers'
    value: boolean
  }

  export function encode (obj: Partial<Held>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Held.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Held>): Held {
    return decodeMessage(buf, Held.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Held>): Generator<HeldSubscribersFieldEvent> {
    return streamMessage(buf, Held.codec(), opts)
  }
}

export interface Page {
  span?: Span
  trim?: Trim
}

export namespace Page {
  let _codec: Codec<Page>

  export const codec = (): Codec<Page> => {
    if (_codec == null) {
      _codec = message<Page>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.span != null) {
          w.uint32(10)
          Span.codec().encode(obj.span, w)
        }

        if (obj.trim != null) {
          w.uint32(18)
          Trim.codec().encode(obj.trim, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.span = Span.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.span
              })
              break
            }
            case 2: {
              obj.trim = Trim.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.trim
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Span.codec().stream(reader, reader.uint32(), `${prefix}.span`, {
                limits: opts.limits?.span
              })

              break
            }
            case 2: {
              yield * Trim.codec().stream(reader, reader.uint32(), `${prefix}.trim`, {
                limits: opts.limits?.trim
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PageSpanEpochFieldEvent {
    field: '$.span.epoch'
    value: string
  }

  export interface PageSpanFromFieldEvent {
    field: '$.span.from'
    value: number
  }

  export interface PageSpanToFieldEvent {
    field: '$.span.to'
    value: number
  }

  export interface PageSpanEntriesPositionFieldEvent {
    field: '$.span.entries[].position'
    value: number
    index: number
  }

  export interface PageSpanEntriesAgeMsFieldEvent {
    field: '$.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface PageSpanEntriesBatchFieldEvent {
    field: '$.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface PageSpanEntriesStampFieldEvent {
    field: '$.span.entries[].stamp'
    value: number
    index: number
  }

  export interface PageSpanEntriesLateFieldEvent {
    field: '$.span.entries[].late'
    value: boolean
    index: number
  }

  export interface PageTrimToFieldEvent {
    field: '$.trim.to'
    value: number
  }

  export interface PageTrimAgeMsFieldEvent {
    field: '$.trim.ageMs'
    value: number
  }

  export interface PageTrimRestoredAgeMsFieldEvent {
    field: '$.trim.restoredAgeMs'
    value: number
  }

  export interface PageTrimQuietMsFieldEvent {
    field: '$.trim.quietMs'
    value: number
  }

  export interface PageTrimDamagedFieldEvent {
    field: '$.trim.damaged'
    value: boolean
  }

  export interface PageTrimFedIndexFieldEvent {
    field: '$.trim.fed.index'
    value: string
  }

  export interface PageTrimFedToFieldEvent {
    field: '$.trim.fed.to'
    value: number
  }

  export interface PageTrimFollowsEpochFieldEvent {
    field: '$.trim.follows.epoch'
    value: string
  }

  export interface PageTrimFollowsLengthFieldEvent {
    field: '$.trim.follows.length'
    value: number
  }

  export interface PageTrimShardingGenerationFieldEvent {
    field: '$.trim.sharding.generation'
    value: number
  }

  export interface PageTrimShardingShardsFieldEvent {
    field: '$.trim.sharding.shards'
    value: number
  }

  export interface PageTrimShardingWidestFieldEvent {
    field: '$.trim.sharding.widest'
    value: number
  }

  export interface PageTrimShardingDormantFieldEvent {
    field: '$.trim.sharding.dormant'
    value: boolean
  }

  export interface PageTrimShardingMergeBelowFieldEvent {
    field: '$.trim.sharding.mergeBelow'
    value: number
  }

  export interface PageTrimShardingMarkerFieldEvent {
    field: '$.trim.sharding.marker'
    value: boolean
  }

  export function encode (obj: Partial<Page>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Page.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Page>): Page {
    return decodeMessage(buf, Page.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Page>): Generator<PageSpanEpochFieldEvent | PageSpanFromFieldEvent | PageSpanToFieldEvent | PageSpanEntriesPositionFieldEvent | PageSpanEntriesAgeMsFieldEvent | PageSpanEntriesBatchFieldEvent | PageSpanEntriesStampFieldEvent | PageSpanEntriesLateFieldEvent | PageTrimToFieldEvent | PageTrimAgeMsFieldEvent | PageTrimRestoredAgeMsFieldEvent | PageTrimQuietMsFieldEvent | PageTrimDamagedFieldEvent | PageTrimFedIndexFieldEvent | PageTrimFedToFieldEvent | PageTrimFollowsEpochFieldEvent | PageTrimFollowsLengthFieldEvent | PageTrimShardingGenerationFieldEvent | PageTrimShardingShardsFieldEvent | PageTrimShardingWidestFieldEvent | PageTrimShardingDormantFieldEvent | PageTrimShardingMergeBelowFieldEvent | PageTrimShardingMarkerFieldEvent> {
    return streamMessage(buf, Page.codec(), opts)
  }
}

export interface Scanned {
  entries: Entry[]
  rest?: string
  heads: Head[]
  unread?: Unread
  quietMs?: number
  holdersAbsent: boolean
  damaged: boolean
}

export namespace Scanned {
  let _codec: Codec<Scanned>

  export const codec = (): Codec<Scanned> => {
    if (_codec == null) {
      _codec = message<Scanned>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.entries != null && obj.entries.length > 0) {
          for (const value of obj.entries) {
            w.uint32(10)
            Entry.codec().encode(value, w)
          }
        }

        if (obj.rest != null) {
          w.uint32(18)
          w.string(obj.rest)
        }

        if (obj.heads != null && obj.heads.length > 0) {
          for (const value of obj.heads) {
            w.uint32(26)
            Head.codec().encode(value, w)
          }
        }

        if (obj.unread != null) {
          w.uint32(34)
          Unread.codec().encode(obj.unread, w)
        }

        if (obj.quietMs != null) {
          w.uint32(40)
          w.uint64Number(obj.quietMs)
        }

        if ((obj.holdersAbsent != null && obj.holdersAbsent !== false)) {
          w.uint32(48)
          w.bool(obj.holdersAbsent)
        }

        if ((obj.damaged != null && obj.damaged !== false)) {
          w.uint32(56)
          w.bool(obj.damaged)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          entries: [],
          heads: [],
          holdersAbsent: false,
          damaged: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.entries != null && obj.entries.length === opts.limits.entries) {
                throw new MaxLengthError('Decode error - repeated field "entries" had too many elements')
              }

              if (obj.entries.length === 1024) {
                throw new MaxLengthError('Decode error - repeated field "entries" had too many elements')
              }

              obj.entries.push(Entry.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.entries$
              }))
              break
            }
            case 2: {
              obj.rest = reader.string()
              break
            }
            case 3: {
              if (opts.limits?.heads != null && obj.heads.length === opts.limits.heads) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads.length === 512) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              obj.heads.push(Head.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.heads$
              }))
              break
            }
            case 4: {
              obj.unread = Unread.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.unread
              })
              break
            }
            case 5: {
              obj.quietMs = reader.uint64Number()
              break
            }
            case 6: {
              obj.holdersAbsent = reader.bool()
              break
            }
            case 7: {
              obj.damaged = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          entries: 1024,
          heads: 512
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.entries != null && obj.entries === opts.limits.entries) {
                throw new MaxLengthError('Streaming decode error - repeated field "entries" had too many elements')
              }

              if (obj.entries === 1024) {
                throw new MaxLengthError('Streaming decode error - repeated field "entries" had too many elements')
              }

              for (const evt of Entry.codec().stream(reader, reader.uint32(), `${prefix}.entries[]`, {
                limits: opts.limits?.entries$
              })) {
                yield {
                  ...evt,
                  index: obj.entries
                }
              }

              obj.entries++

              break
            }
            case 2: {
              yield {
                field: `${prefix}.rest`,
                value: reader.string()
              }
              break
            }
            case 3: {
              if (opts.limits?.heads != null && obj.heads === opts.limits.heads) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads === 512) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              for (const evt of Head.codec().stream(reader, reader.uint32(), `${prefix}.heads[]`, {
                limits: opts.limits?.heads$
              })) {
                yield {
                  ...evt,
                  index: obj.heads
                }
              }

              obj.heads++

              break
            }
            case 4: {
              yield * Unread.codec().stream(reader, reader.uint32(), `${prefix}.unread`, {
                limits: opts.limits?.unread
              })

              break
            }
            case 5: {
              yield {
                field: `${prefix}.quietMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.holdersAbsent`,
                value: reader.bool()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.damaged`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ScannedEntriesPositionFieldEvent {
    field: '$.entries[].position'
    value: number
    index: number
  }

  export interface ScannedEntriesAgeMsFieldEvent {
    field: '$.entries[].ageMs'
    value: number
    index: number
  }

  export interface ScannedEntriesBatchFieldEvent {
    field: '$.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface ScannedEntriesStampFieldEvent {
    field: '$.entries[].stamp'
    value: number
    index: number
  }

  export interface ScannedEntriesLateFieldEvent {
    field: '$.entries[].late'
    value: boolean
    index: number
  }

  export interface ScannedRestFieldEvent {
    field: '$.rest'
    value: string
  }

  export interface ScannedHeadsEpochFieldEvent {
    field: '$.heads[].epoch'
    value: string
    index: number
  }

  export interface ScannedHeadsLengthFieldEvent {
    field: '$.heads[].length'
    value: number
    index: number
  }

  export interface ScannedHeadsOpenFieldEvent {
    field: '$.heads[].open'
    value: boolean
    index: number
  }

  export interface ScannedHeadsFollowsEpochFieldEvent {
    field: '$.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface ScannedHeadsFollowsLengthFieldEvent {
    field: '$.heads[].follows.length'
    value: number
    index: number
  }

  export interface ScannedHeadsShardingGenerationFieldEvent {
    field: '$.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface ScannedHeadsShardingShardsFieldEvent {
    field: '$.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface ScannedHeadsShardingWidestFieldEvent {
    field: '$.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface ScannedHeadsShardingDormantFieldEvent {
    field: '$.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface ScannedHeadsShardingMergeBelowFieldEvent {
    field: '$.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface ScannedHeadsShardingMarkerFieldEvent {
    field: '$.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface ScannedUnreadEpochFieldEvent {
    field: '$.unread.epoch'
    value: string
  }

  export interface ScannedUnreadPositionFieldEvent {
    field: '$.unread.position'
    value: number
  }

  export interface ScannedUnreadTrimmedToFieldEvent {
    field: '$.unread.trimmedTo'
    value: number
  }

  export interface ScannedQuietMsFieldEvent {
    field: '$.quietMs'
    value: number
  }

  export interface ScannedHoldersAbsentFieldEvent {
    field: '$.holdersAbsent'
    value: boolean
  }

  export interface ScannedDamagedFieldEvent {
    field: '$.damaged'
    value: boolean
  }

  export function encode (obj: Partial<Scanned>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Scanned.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Scanned>): Scanned {
    return decodeMessage(buf, Scanned.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Scanned>): Generator<ScannedEntriesPositionFieldEvent | ScannedEntriesAgeMsFieldEvent | ScannedEntriesBatchFieldEvent | ScannedEntriesStampFieldEvent | ScannedEntriesLateFieldEvent | ScannedRestFieldEvent | ScannedHeadsEpochFieldEvent | ScannedHeadsLengthFieldEvent | ScannedHeadsOpenFieldEvent | ScannedHeadsFollowsEpochFieldEvent | ScannedHeadsFollowsLengthFieldEvent | ScannedHeadsShardingGenerationFieldEvent | ScannedHeadsShardingShardsFieldEvent | ScannedHeadsShardingWidestFieldEvent | ScannedHeadsShardingDormantFieldEvent | ScannedHeadsShardingMergeBelowFieldEvent | ScannedHeadsShardingMarkerFieldEvent | ScannedUnreadEpochFieldEvent | ScannedUnreadPositionFieldEvent | ScannedUnreadTrimmedToFieldEvent | ScannedQuietMsFieldEvent | ScannedHoldersAbsentFieldEvent | ScannedDamagedFieldEvent> {
    return streamMessage(buf, Scanned.codec(), opts)
  }
}

export interface Surveyed {
  heads: Head[]
  holdersAbsent: boolean
  from?: string
  fedMs?: number
  shedValues?: number
}

export namespace Surveyed {
  let _codec: Codec<Surveyed>

  export const codec = (): Codec<Surveyed> => {
    if (_codec == null) {
      _codec = message<Surveyed>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.heads != null && obj.heads.length > 0) {
          for (const value of obj.heads) {
            w.uint32(10)
            Head.codec().encode(value, w)
          }
        }

        if ((obj.holdersAbsent != null && obj.holdersAbsent !== false)) {
          w.uint32(16)
          w.bool(obj.holdersAbsent)
        }

        if (obj.from != null) {
          w.uint32(26)
          w.string(obj.from)
        }

        if (obj.fedMs != null) {
          w.uint32(32)
          w.uint64Number(obj.fedMs)
        }

        if (obj.shedValues != null) {
          w.uint32(40)
          w.uint64Number(obj.shedValues)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          heads: [],
          holdersAbsent: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.heads != null && obj.heads.length === opts.limits.heads) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads.length === 512) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              obj.heads.push(Head.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.heads$
              }))
              break
            }
            case 2: {
              obj.holdersAbsent = reader.bool()
              break
            }
            case 3: {
              obj.from = reader.string()
              break
            }
            case 4: {
              obj.fedMs = reader.uint64Number()
              break
            }
            case 5: {
              obj.shedValues = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          heads: 512
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.heads != null && obj.heads === opts.limits.heads) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads === 512) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              for (const evt of Head.codec().stream(reader, reader.uint32(), `${prefix}.heads[]`, {
                limits: opts.limits?.heads$
              })) {
                yield {
                  ...evt,
                  index: obj.heads
                }
              }

              obj.heads++

              break
            }
            case 2: {
              yield {
                field: `${prefix}.holdersAbsent`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.from`,
                value: reader.string()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.fedMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.shedValues`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SurveyedHeadsEpochFieldEvent {
    field: '$.heads[].epoch'
    value: string
    index: number
  }

  export interface SurveyedHeadsLengthFieldEvent {
    field: '$.heads[].length'
    value: number
    index: number
  }

  export interface SurveyedHeadsOpenFieldEvent {
    field: '$.heads[].open'
    value: boolean
    index: number
  }

  export interface SurveyedHeadsFollowsEpochFieldEvent {
    field: '$.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface SurveyedHeadsFollowsLengthFieldEvent {
    field: '$.heads[].follows.length'
    value: number
    index: number
  }

  export interface SurveyedHeadsShardingGenerationFieldEvent {
    field: '$.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface SurveyedHeadsShardingShardsFieldEvent {
    field: '$.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface SurveyedHeadsShardingWidestFieldEvent {
    field: '$.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface SurveyedHeadsShardingDormantFieldEvent {
    field: '$.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface SurveyedHeadsShardingMergeBelowFieldEvent {
    field: '$.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface SurveyedHeadsShardingMarkerFieldEvent {
    field: '$.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface SurveyedHoldersAbsentFieldEvent {
    field: '$.holdersAbsent'
    value: boolean
  }

  export interface SurveyedFromFieldEvent {
    field: '$.from'
    value: string
  }

  export interface SurveyedFedMsFieldEvent {
    field: '$.fedMs'
    value: number
  }

  export interface SurveyedShedValuesFieldEvent {
    field: '$.shedValues'
    value: number
  }

  export function encode (obj: Partial<Surveyed>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Surveyed.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Surveyed>): Surveyed {
    return decodeMessage(buf, Surveyed.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Surveyed>): Generator<SurveyedHeadsEpochFieldEvent | SurveyedHeadsLengthFieldEvent | SurveyedHeadsOpenFieldEvent | SurveyedHeadsFollowsEpochFieldEvent | SurveyedHeadsFollowsLengthFieldEvent | SurveyedHeadsShardingGenerationFieldEvent | SurveyedHeadsShardingShardsFieldEvent | SurveyedHeadsShardingWidestFieldEvent | SurveyedHeadsShardingDormantFieldEvent | SurveyedHeadsShardingMergeBelowFieldEvent | SurveyedHeadsShardingMarkerFieldEvent | SurveyedHoldersAbsentFieldEvent | SurveyedFromFieldEvent | SurveyedFedMsFieldEvent | SurveyedShedValuesFieldEvent> {
    return streamMessage(buf, Surveyed.codec(), opts)
  }
}

export interface Count {
  ageMs?: number
  bytes?: number
}

export namespace Count {
  let _codec: Codec<Count>

  export const codec = (): Codec<Count> => {
    if (_codec == null) {
      _codec = message<Count>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.ageMs != null) {
          w.uint32(8)
          w.uint64Number(obj.ageMs)
        }

        if (obj.bytes != null) {
          w.uint32(16)
          w.uint64Number(obj.bytes)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {}

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.ageMs = reader.uint64Number()
              break
            }
            case 2: {
              obj.bytes = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.ageMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.bytes`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CountAgeMsFieldEvent {
    field: '$.ageMs'
    value: number
  }

  export interface CountBytesFieldEvent {
    field: '$.bytes'
    value: number
  }

  export function encode (obj: Partial<Count>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Count.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Count>): Count {
    return decodeMessage(buf, Count.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Count>): Generator<CountAgeMsFieldEvent | CountBytesFieldEvent> {
    return streamMessage(buf, Count.codec(), opts)
  }
}

export interface Counted {
  events: number
  bytes: number
  oldestMs?: number
  newestMs?: number
  leaving: number
  holders?: number
  gathering: boolean
  holdersAbsent: boolean
  shards?: number
}

export namespace Counted {
  let _codec: Codec<Counted>

  export const codec = (): Codec<Counted> => {
    if (_codec == null) {
      _codec = message<Counted>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.events != null && obj.events !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.events)
        }

        if ((obj.bytes != null && obj.bytes !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.bytes)
        }

        if (obj.oldestMs != null) {
          w.uint32(24)
          w.uint64Number(obj.oldestMs)
        }

        if (obj.newestMs != null) {
          w.uint32(32)
          w.uint64Number(obj.newestMs)
        }

        if ((obj.leaving != null && obj.leaving !== 0)) {
          w.uint32(40)
          w.uint64Number(obj.leaving)
        }

        if (obj.holders != null) {
          w.uint32(48)
          w.uint32(obj.holders)
        }

        if ((obj.gathering != null && obj.gathering !== false)) {
          w.uint32(56)
          w.bool(obj.gathering)
        }

        if ((obj.holdersAbsent != null && obj.holdersAbsent !== false)) {
          w.uint32(64)
          w.bool(obj.holdersAbsent)
        }

        if (obj.shards != null) {
          w.uint32(72)
          w.uint32(obj.shards)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          events: 0,
          bytes: 0,
          leaving: 0,
          gathering: false,
          holdersAbsent: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.events = reader.uint64Number()
              break
            }
            case 2: {
              obj.bytes = reader.uint64Number()
              break
            }
            case 3: {
              obj.oldestMs = reader.uint64Number()
              break
            }
            case 4: {
              obj.newestMs = reader.uint64Number()
              break
            }
            case 5: {
              obj.leaving = reader.uint64Number()
              break
            }
            case 6: {
              obj.holders = reader.uint32()
              break
            }
            case 7: {
              obj.gathering = reader.bool()
              break
            }
            case 8: {
              obj.holdersAbsent = reader.bool()
              break
            }
            case 9: {
              obj.shards = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.events`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.bytes`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.oldestMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.newestMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.leaving`,
                value: reader.uint64Number()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.holders`,
                value: reader.uint32()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.gathering`,
                value: reader.bool()
              }
              break
            }
            case 8: {
              yield {
                field: `${prefix}.holdersAbsent`,
                value: reader.bool()
              }
              break
            }
            case 9: {
              yield {
                field: `${prefix}.shards`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CountedEventsFieldEvent {
    field: '$.events'
    value: number
  }

  export interface CountedBytesFieldEvent {
    field: '$.bytes'
    value: number
  }

  export interface CountedOldestMsFieldEvent {
    field: '$.oldestMs'
    value: number
  }

  export interface CountedNewestMsFieldEvent {
    field: '$.newestMs'
    value: number
  }

  export interface CountedLeavingFieldEvent {
    field: '$.leaving'
    value: number
  }

  export interface CountedHoldersFieldEvent {
    field: '$.holders'
    value: number
  }

  export interface CountedGatheringFieldEvent {
    field: '$.gathering'
    value: boolean
  }

  export interface CountedHoldersAbsentFieldEvent {
    field: '$.holdersAbsent'
    value: boolean
  }

  export interface CountedShardsFieldEvent {
    field: '$.shards'
    value: number
  }

  export function encode (obj: Partial<Counted>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Counted.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Counted>): Counted {
    return decodeMessage(buf, Counted.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Counted>): Generator<CountedEventsFieldEvent | CountedBytesFieldEvent | CountedOldestMsFieldEvent | CountedNewestMsFieldEvent | CountedLeavingFieldEvent | CountedHoldersFieldEvent | CountedGatheringFieldEvent | CountedHoldersAbsentFieldEvent | CountedShardsFieldEvent> {
    return streamMessage(buf, Counted.codec(), opts)
  }
}

export interface Report {
  channel: number
  attend?: Attend
  number: number
  limit: number
  received: number
  jobs: SegmentJobs[]
  tookGap: boolean
  leaving: boolean
}

export namespace Report {
  let _codec: Codec<Report>

  export const codec = (): Codec<Report> => {
    if (_codec == null) {
      _codec = message<Report>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.channel != null && obj.channel !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.channel)
        }

        if (obj.attend != null) {
          w.uint32(18)
          Attend.codec().encode(obj.attend, w)
        }

        if ((obj.number != null && obj.number !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.number)
        }

        if ((obj.limit != null && obj.limit !== 0)) {
          w.uint32(32)
          w.uint32(obj.limit)
        }

        if ((obj.received != null && obj.received !== 0)) {
          w.uint32(40)
          w.uint64Number(obj.received)
        }

        if (obj.jobs != null && obj.jobs.length > 0) {
          for (const value of obj.jobs) {
            w.uint32(50)
            SegmentJobs.codec().encode(value, w)
          }
        }

        if ((obj.tookGap != null && obj.tookGap !== false)) {
          w.uint32(56)
          w.bool(obj.tookGap)
        }

        if ((obj.leaving != null && obj.leaving !== false)) {
          w.uint32(64)
          w.bool(obj.leaving)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          channel: 0,
          number: 0,
          limit: 0,
          received: 0,
          jobs: [],
          tookGap: false,
          leaving: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.channel = reader.uint64Number()
              break
            }
            case 2: {
              obj.attend = Attend.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.attend
              })
              break
            }
            case 3: {
              obj.number = reader.uint64Number()
              break
            }
            case 4: {
              obj.limit = reader.uint32()
              break
            }
            case 5: {
              obj.received = reader.uint64Number()
              break
            }
            case 6: {
              if (opts.limits?.jobs != null && obj.jobs.length === opts.limits.jobs) {
                throw new MaxLengthError('Decode error - repeated field "jobs" had too many elements')
              }

              if (obj.jobs.length === 4096) {
                throw new MaxLengthError('Decode error - repeated field "jobs" had too many elements')
              }

              obj.jobs.push(SegmentJobs.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.jobs$
              }))
              break
            }
            case 7: {
              obj.tookGap = reader.bool()
              break
            }
            case 8: {
              obj.leaving = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          jobs: 4096
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.channel`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield * Attend.codec().stream(reader, reader.uint32(), `${prefix}.attend`, {
                limits: opts.limits?.attend
              })

              break
            }
            case 3: {
              yield {
                field: `${prefix}.number`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.limit`,
                value: reader.uint32()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.received`,
                value: reader.uint64Number()
              }
              break
            }
            case 6: {
              if (opts.limits?.jobs != null && obj.jobs === opts.limits.jobs) {
                throw new MaxLengthError('Streaming decode error - repeated field "jobs" had too many elements')
              }

              if (obj.jobs === 4096) {
                throw new MaxLengthError('Streaming decode error - repeated field "jobs" had too many elements')
              }

              for (const evt of SegmentJobs.codec().stream(reader, reader.uint32(), `${prefix}.jobs[]`, {
                limits: opts.limits?.jobs$
              })) {
                yield {
                  ...evt,
                  index: obj.jobs
                }
              }

              obj.jobs++

              break
            }
            case 7: {
              yield {
                field: `${prefix}.tookGap`,
                value: reader.bool()
              }
              break
            }
            case 8: {
              yield {
                field: `${prefix}.leaving`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ReportChannelFieldEvent {
    field: '$.channel'
    value: number
  }

  export interface ReportAttendCallFieldEvent {
    field: '$.attend.call'
    value: Uint8Array<ArrayBuffer>
  }

  export interface ReportAttendMemberFieldEvent {
    field: '$.attend.member'
    value: string
  }

  export interface ReportAttendKnownIdFieldEvent {
    field: '$.attend.known.id'
    value: string
  }

  export interface ReportAttendKnownFilterFieldEvent {
    field: '$.attend.known.filter'
    value: string
  }

  export interface ReportAttendKnownAckTimeoutMsFieldEvent {
    field: '$.attend.known.ackTimeoutMs'
    value: number
  }

  export interface ReportAttendKnownMaxAttemptsFieldEvent {
    field: '$.attend.known.maxAttempts'
    value: number
  }

  export interface ReportAttendKnownDeadLetterFieldEvent {
    field: '$.attend.known.deadLetter'
    value: string
  }

  export interface ReportAttendKnownStartedAtMsFieldEvent {
    field: '$.attend.known.startedAtMs'
    value: number
  }

  export interface ReportAttendKnownSinceMsFieldEvent {
    field: '$.attend.known.sinceMs'
    value: number
  }

  export interface ReportAttendPassedOnFieldEvent {
    field: '$.attend.passedOn'
    value: boolean
  }

  export interface ReportNumberFieldEvent {
    field: '$.number'
    value: number
  }

  export interface ReportLimitFieldEvent {
    field: '$.limit'
    value: number
  }

  export interface ReportReceivedFieldEvent {
    field: '$.received'
    value: number
  }

  export interface ReportJobsHomeFieldEvent {
    field: '$.jobs[].home'
    value: number
    index: number
  }

  export interface ReportJobsEpochFieldEvent {
    field: '$.jobs[].epoch'
    value: string
    index: number
  }

  export interface ReportJobsJobsPositionFieldEvent {
    field: '$.jobs[].jobs[].position'
    value: number
    index: number
  }

  export interface ReportJobsJobsFromFieldEvent {
    field: '$.jobs[].jobs[].from'
    value: number
    index: number
  }

  export interface ReportJobsJobsPlacesFieldEvent {
    field: '$.jobs[].jobs[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface ReportJobsJobsStateFieldEvent {
    field: '$.jobs[].jobs[].state'
    value: number
    index: number
  }

  export interface ReportJobsJobsAttemptsFieldEvent {
    field: '$.jobs[].jobs[].attempts'
    value: number
    index: number
  }

  export interface ReportJobsJobsDelayMsFieldEvent {
    field: '$.jobs[].jobs[].delayMs'
    value: number
    index: number
  }

  export interface ReportJobsJobsMemberFieldEvent {
    field: '$.jobs[].jobs[].member'
    value: number
    index: number
  }

  export interface ReportTookGapFieldEvent {
    field: '$.tookGap'
    value: boolean
  }

  export interface ReportLeavingFieldEvent {
    field: '$.leaving'
    value: boolean
  }

  export function encode (obj: Partial<Report>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Report.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Report>): Report {
    return decodeMessage(buf, Report.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Report>): Generator<ReportChannelFieldEvent | ReportAttendCallFieldEvent | ReportAttendMemberFieldEvent | ReportAttendKnownIdFieldEvent | ReportAttendKnownFilterFieldEvent | ReportAttendKnownAckTimeoutMsFieldEvent | ReportAttendKnownMaxAttemptsFieldEvent | ReportAttendKnownDeadLetterFieldEvent | ReportAttendKnownStartedAtMsFieldEvent | ReportAttendKnownSinceMsFieldEvent | ReportAttendPassedOnFieldEvent | ReportNumberFieldEvent | ReportLimitFieldEvent | ReportReceivedFieldEvent | ReportJobsHomeFieldEvent | ReportJobsEpochFieldEvent | ReportJobsJobsPositionFieldEvent | ReportJobsJobsFromFieldEvent | ReportJobsJobsPlacesFieldEvent | ReportJobsJobsStateFieldEvent | ReportJobsJobsAttemptsFieldEvent | ReportJobsJobsDelayMsFieldEvent | ReportJobsJobsMemberFieldEvent | ReportTookGapFieldEvent | ReportLeavingFieldEvent> {
    return streamMessage(buf, Report.codec(), opts)
  }
}

export interface Attend {
  call: Uint8Array<ArrayBuffer>
  member: string
  known?: Founding
  passedOn: boolean
}

export namespace Attend {
  let _codec: Codec<Attend>

  export const codec = (): Codec<Attend> => {
    if (_codec == null) {
      _codec = message<Attend>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.call != null && obj.call.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.call)
        }

        if ((obj.member != null && obj.member !== '')) {
          w.uint32(18)
          w.string(obj.member)
        }

        if (obj.known != null) {
          w.uint32(26)
          Founding.codec().encode(obj.known, w)
        }

        if ((obj.passedOn != null && obj.passedOn !== false)) {
          w.uint32(32)
          w.bool(obj.passedOn)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          call: uint8ArrayAlloc(0),
          member: '',
          passedOn: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.call = reader.bytes()
              break
            }
            case 2: {
              obj.member = reader.string()
              break
            }
            case 3: {
              obj.known = Founding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.known
              })
              break
            }
            case 4: {
              obj.passedOn = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.call`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.member`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield * Founding.codec().stream(reader, reader.uint32(), `${prefix}.known`, {
                limits: opts.limits?.known
              })

              break
            }
            case 4: {
              yield {
                field: `${prefix}.passedOn`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface AttendCallFieldEvent {
    field: '$.call'
    value: Uint8Array<ArrayBuffer>
  }

  export interface AttendMemberFieldEvent {
    field: '$.member'
    value: string
  }

  export interface AttendKnownIdFieldEvent {
    field: '$.known.id'
    value: string
  }

  export interface AttendKnownFilterFieldEvent {
    field: '$.known.filter'
    value: string
  }

  export interface AttendKnownAckTimeoutMsFieldEvent {
    field: '$.known.ackTimeoutMs'
    value: number
  }

  export interface AttendKnownMaxAttemptsFieldEvent {
    field: '$.known.maxAttempts'
    value: number
  }

  export interface AttendKnownDeadLetterFieldEvent {
    field: '$.known.deadLetter'
    value: string
  }

  export interface AttendKnownStartedAtMsFieldEvent {
    field: '$.known.startedAtMs'
    value: number
  }

  export interface AttendKnownSinceMsFieldEvent {
    field: '$.known.sinceMs'
    value: number
  }

  export interface AttendPassedOnFieldEvent {
    field: '$.passedOn'
    value: boolean
  }

  export function encode (obj: Partial<Attend>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Attend.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Attend>): Attend {
    return decodeMessage(buf, Attend.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Attend>): Generator<AttendCallFieldEvent | AttendMemberFieldEvent | AttendKnownIdFieldEvent | AttendKnownFilterFieldEvent | AttendKnownAckTimeoutMsFieldEvent | AttendKnownMaxAttemptsFieldEvent | AttendKnownDeadLetterFieldEvent | AttendKnownStartedAtMsFieldEvent | AttendKnownSinceMsFieldEvent | AttendPassedOnFieldEvent> {
    return streamMessage(buf, Attend.codec(), opts)
  }
}

export interface Lease {
  channel: number
  welcome?: Founding
  entries: LeasedEntry[]
  saved?: number
  gap?: string
  refusal?: string
}

export namespace Lease {
  let _codec: Codec<Lease>

  export const codec = (): Codec<Lease> => {
    if (_codec == null) {
      _codec = message<Lease>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.channel != null && obj.channel !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.channel)
        }

        if (obj.welcome != null) {
          w.uint32(18)
          Founding.codec().encode(obj.welcome, w)
        }

        if (obj.entries != null && obj.entries.length > 0) {
          for (const value of obj.entries) {
            w.uint32(26)
            LeasedEntry.codec().encode(value, w)
          }
        }

        if (obj.saved != null) {
          w.uint32(32)
          w.uint64Number(obj.saved)
        }

        if (obj.gap != null) {
          w.uint32(42)
          w.string(obj.gap)
        }

        if (obj.refusal != null) {
          w.uint32(50)
          w.string(obj.refusal)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          channel: 0,
          entries: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.channel = reader.uint64Number()
              break
            }
            case 2: {
              obj.welcome = Founding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.welcome
              })
              break
            }
            case 3: {
              if (opts.limits?.entries != null && obj.entries.length === opts.limits.entries) {
                throw new MaxLengthError('Decode error - repeated field "entries" had too many elements')
              }

              if (obj.entries.length === 1024) {
                throw new MaxLengthError('Decode error - repeated field "entries" had too many elements')
              }

              obj.entries.push(LeasedEntry.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.entries$
              }))
              break
            }
            case 4: {
              obj.saved = reader.uint64Number()
              break
            }
            case 5: {
              obj.gap = reader.string()
              break
            }
            case 6: {
              obj.refusal = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          entries: 1024
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.channel`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield * Founding.codec().stream(reader, reader.uint32(), `${prefix}.welcome`, {
                limits: opts.limits?.welcome
              })

              break
            }
            case 3: {
              if (opts.limits?.entries != null && obj.entries === opts.limits.entries) {
                throw new MaxLengthError('Streaming decode error - repeated field "entries" had too many elements')
              }

              if (obj.entries === 1024) {
                throw new MaxLengthError('Streaming decode error - repeated field "entries" had too many elements')
              }

              for (const evt of LeasedEntry.codec().stream(reader, reader.uint32(), `${prefix}.entries[]`, {
                limits: opts.limits?.entries$
              })) {
                yield {
                  ...evt,
                  index: obj.entries
                }
              }

              obj.entries++

              break
            }
            case 4: {
              yield {
                field: `${prefix}.saved`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.gap`,
                value: reader.string()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.refusal`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface LeaseChannelFieldEvent {
    field: '$.channel'
    value: number
  }

  export interface LeaseWelcomeIdFieldEvent {
    field: '$.welcome.id'
    value: string
  }

  export interface LeaseWelcomeFilterFieldEvent {
    field: '$.welcome.filter'
    value: string
  }

  export interface LeaseWelcomeAckTimeoutMsFieldEvent {
    field: '$.welcome.ackTimeoutMs'
    value: number
  }

  export interface LeaseWelcomeMaxAttemptsFieldEvent {
    field: '$.welcome.maxAttempts'
    value: number
  }

  export interface LeaseWelcomeDeadLetterFieldEvent {
    field: '$.welcome.deadLetter'
    value: string
  }

  export interface LeaseWelcomeStartedAtMsFieldEvent {
    field: '$.welcome.startedAtMs'
    value: number
  }

  export interface LeaseWelcomeSinceMsFieldEvent {
    field: '$.welcome.sinceMs'
    value: number
  }

  export interface LeaseEntriesHomeFieldEvent {
    field: '$.entries[].home'
    value: number
    index: number
  }

  export interface LeaseEntriesEpochFieldEvent {
    field: '$.entries[].epoch'
    value: string
    index: number
  }

  export interface LeaseEntriesEntryPositionFieldEvent {
    field: '$.entries[].entry.position'
    value: number
    index: number
  }

  export interface LeaseEntriesEntryAgeMsFieldEvent {
    field: '$.entries[].entry.ageMs'
    value: number
    index: number
  }

  export interface LeaseEntriesEntryBatchFieldEvent {
    field: '$.entries[].entry.batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface LeaseEntriesEntryStampFieldEvent {
    field: '$.entries[].entry.stamp'
    value: number
    index: number
  }

  export interface LeaseEntriesEntryLateFieldEvent {
    field: '$.entries[].entry.late'
    value: boolean
    index: number
  }

  export interface LeaseEntriesAttemptFieldEvent {
    field: '$.entries[].attempt'
    value: number
    index: number
  }

  export interface LeaseEntriesFromFieldEvent {
    field: '$.entries[].from'
    value: number
    index: number
  }

  export interface LeaseEntriesPlacesFieldEvent {
    field: '$.entries[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface LeaseSavedFieldEvent {
    field: '$.saved'
    value: number
  }

  export interface LeaseGapFieldEvent {
    field: '$.gap'
    value: string
  }

  export interface LeaseRefusalFieldEvent {
    field: '$.refusal'
    value: string
  }

  export function encode (obj: Partial<Lease>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Lease.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Lease>): Lease {
    return decodeMessage(buf, Lease.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Lease>): Generator<LeaseChannelFieldEvent | LeaseWelcomeIdFieldEvent | LeaseWelcomeFilterFieldEvent | LeaseWelcomeAckTimeoutMsFieldEvent | LeaseWelcomeMaxAttemptsFieldEvent | LeaseWelcomeDeadLetterFieldEvent | LeaseWelcomeStartedAtMsFieldEvent | LeaseWelcomeSinceMsFieldEvent | LeaseEntriesHomeFieldEvent | LeaseEntriesEpochFieldEvent | LeaseEntriesEntryPositionFieldEvent | LeaseEntriesEntryAgeMsFieldEvent | LeaseEntriesEntryBatchFieldEvent | LeaseEntriesEntryStampFieldEvent | LeaseEntriesEntryLateFieldEvent | LeaseEntriesAttemptFieldEvent | LeaseEntriesFromFieldEvent | LeaseEntriesPlacesFieldEvent | LeaseSavedFieldEvent | LeaseGapFieldEvent | LeaseRefusalFieldEvent> {
    return streamMessage(buf, Lease.codec(), opts)
  }
}

export interface LeasedEntry {
  home: number
  epoch: string
  entry?: Entry
  attempt: number
  from: number
  places: Uint8Array<ArrayBuffer>
}

export namespace LeasedEntry {
  let _codec: Codec<LeasedEntry>

  export const codec = (): Codec<LeasedEntry> => {
    if (_codec == null) {
      _codec = message<LeasedEntry>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.home != null && obj.home !== 0)) {
          w.uint32(8)
          w.uint32(obj.home)
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(18)
          w.string(obj.epoch)
        }

        if (obj.entry != null) {
          w.uint32(26)
          Entry.codec().encode(obj.entry, w)
        }

        if ((obj.attempt != null && obj.attempt !== 0)) {
          w.uint32(32)
          w.uint32(obj.attempt)
        }

        if ((obj.from != null && obj.from !== 0)) {
          w.uint32(40)
          w.uint32(obj.from)
        }

        if ((obj.places != null && obj.places.byteLength > 0)) {
          w.uint32(50)
          w.bytes(obj.places)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          home: 0,
          epoch: '',
          attempt: 0,
          from: 0,
          places: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.home = reader.uint32()
              break
            }
            case 2: {
              obj.epoch = reader.string()
              break
            }
            case 3: {
              obj.entry = Entry.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.entry
              })
              break
            }
            case 4: {
              obj.attempt = reader.uint32()
              break
            }
            case 5: {
              obj.from = reader.uint32()
              break
            }
            case 6: {
              obj.places = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.home`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield * Entry.codec().stream(reader, reader.uint32(), `${prefix}.entry`, {
                limits: opts.limits?.entry
              })

              break
            }
            case 4: {
              yield {
                field: `${prefix}.attempt`,
                value: reader.uint32()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.from`,
                value: reader.uint32()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.places`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface LeasedEntryHomeFieldEvent {
    field: '$.home'
    value: number
  }

  export interface LeasedEntryEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface LeasedEntryEntryPositionFieldEvent {
    field: '$.entry.position'
    value: number
  }

  export interface LeasedEntryEntryAgeMsFieldEvent {
    field: '$.entry.ageMs'
    value: number
  }

  export interface LeasedEntryEntryBatchFieldEvent {
    field: '$.entry.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export interface LeasedEntryEntryStampFieldEvent {
    field: '$.entry.stamp'
    value: number
  }

  export interface LeasedEntryEntryLateFieldEvent {
    field: '$.entry.late'
    value: boolean
  }

  export interface LeasedEntryAttemptFieldEvent {
    field: '$.attempt'
    value: number
  }

  export interface LeasedEntryFromFieldEvent {
    field: '$.from'
    value: number
  }

  export interface LeasedEntryPlacesFieldEvent {
    field: '$.places'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<LeasedEntry>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, LeasedEntry.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<LeasedEntry>): LeasedEntry {
    return decodeMessage(buf, LeasedEntry.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<LeasedEntry>): Generator<LeasedEntryHomeFieldEvent | LeasedEntryEpochFieldEvent | LeasedEntryEntryPositionFieldEvent | LeasedEntryEntryAgeMsFieldEvent | LeasedEntryEntryBatchFieldEvent | LeasedEntryEntryStampFieldEvent | LeasedEntryEntryLateFieldEvent | LeasedEntryAttemptFieldEvent | LeasedEntryFromFieldEvent | LeasedEntryPlacesFieldEvent> {
    return streamMessage(buf, LeasedEntry.codec(), opts)
  }
}

export interface HangUp {
  channel: number
  toRoot: boolean
  memberLost: boolean
}

export namespace HangUp {
  let _codec: Codec<HangUp>

  export const codec = (): Codec<HangUp> => {
    if (_codec == null) {
      _codec = message<HangUp>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.channel != null && obj.channel !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.channel)
        }

        if ((obj.toRoot != null && obj.toRoot !== false)) {
          w.uint32(16)
          w.bool(obj.toRoot)
        }

        if ((obj.memberLost != null && obj.memberLost !== false)) {
          w.uint32(24)
          w.bool(obj.memberLost)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          channel: 0,
          toRoot: false,
          memberLost: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.channel = reader.uint64Number()
              break
            }
            case 2: {
              obj.toRoot = reader.bool()
              break
            }
            case 3: {
              obj.memberLost = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.channel`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.toRoot`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.memberLost`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HangUpChannelFieldEvent {
    field: '$.channel'
    value: number
  }

  export interface HangUpToRootFieldEvent {
    field: '$.toRoot'
    value: boolean
  }

  export interface HangUpMemberLostFieldEvent {
    field: '$.memberLost'
    value: boolean
  }

  export function encode (obj: Partial<HangUp>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, HangUp.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<HangUp>): HangUp {
    return decodeMessage(buf, HangUp.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<HangUp>): Generator<HangUpChannelFieldEvent | HangUpToRootFieldEvent | HangUpMemberLostFieldEvent> {
    return streamMessage(buf, HangUp.codec(), opts)
  }
}

export interface Founding {
  id: string
  filter: string
  ackTimeoutMs: number
  maxAttempts: number
  deadLetter?: string
  startedAtMs: number
  sinceMs?: number
}

export namespace Founding {
  let _codec: Codec<Founding>

  export const codec = (): Codec<Founding> => {
    if (_codec == null) {
      _codec = message<Founding>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.id != null && obj.id !== '')) {
          w.uint32(10)
          w.string(obj.id)
        }

        if ((obj.filter != null && obj.filter !== '')) {
          w.uint32(18)
          w.string(obj.filter)
        }

        if ((obj.ackTimeoutMs != null && obj.ackTimeoutMs !== 0)) {
          w.uint32(24)
          w.uint32(obj.ackTimeoutMs)
        }

        if ((obj.maxAttempts != null && obj.maxAttempts !== 0)) {
          w.uint32(32)
          w.uint32(obj.maxAttempts)
        }

        if (obj.deadLetter != null) {
          w.uint32(42)
          w.string(obj.deadLetter)
        }

        if ((obj.startedAtMs != null && obj.startedAtMs !== 0)) {
          w.uint32(48)
          w.uint64Number(obj.startedAtMs)
        }

        if (obj.sinceMs != null) {
          w.uint32(56)
          w.uint64Number(obj.sinceMs)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          id: '',
          filter: '',
          ackTimeoutMs: 0,
          maxAttempts: 0,
          startedAtMs: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.id = reader.string()
              break
            }
            case 2: {
              obj.filter = reader.string()
              break
            }
            case 3: {
              obj.ackTimeoutMs = reader.uint32()
              break
            }
            case 4: {
              obj.maxAttempts = reader.uint32()
              break
            }
            case 5: {
              obj.deadLetter = reader.string()
              break
            }
            case 6: {
              obj.startedAtMs = reader.uint64Number()
              break
            }
            case 7: {
              obj.sinceMs = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.id`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.filter`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.ackTimeoutMs`,
                value: reader.uint32()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.maxAttempts`,
                value: reader.uint32()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.deadLetter`,
                value: reader.string()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.startedAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.sinceMs`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface FoundingIdFieldEvent {
    field: '$.id'
    value: string
  }

  export interface FoundingFilterFieldEvent {
    field: '$.filter'
    value: string
  }

  export interface FoundingAckTimeoutMsFieldEvent {
    field: '$.ackTimeoutMs'
    value: number
  }

  export interface FoundingMaxAttemptsFieldEvent {
    field: '$.maxAttempts'
    value: number
  }

  export interface FoundingDeadLetterFieldEvent {
    field: '$.deadLetter'
    value: string
  }

  export interface FoundingStartedAtMsFieldEvent {
    field: '$.startedAtMs'
    value: number
  }

  export interface FoundingSinceMsFieldEvent {
    field: '$.sinceMs'
    value: number
  }

  export function encode (obj: Partial<Founding>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Founding.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Founding>): Founding {
    return decodeMessage(buf, Founding.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Founding>): Generator<FoundingIdFieldEvent | FoundingFilterFieldEvent | FoundingAckTimeoutMsFieldEvent | FoundingMaxAttemptsFieldEvent | FoundingDeadLetterFieldEvent | FoundingStartedAtMsFieldEvent | FoundingSinceMsFieldEvent> {
    return streamMessage(buf, Founding.codec(), opts)
  }
}

export interface SegmentJobs {
  home: number
  epoch: string
  jobs: Jobs[]
}

export namespace SegmentJobs {
  let _codec: Codec<SegmentJobs>

  export const codec = (): Codec<SegmentJobs> => {
    if (_codec == null) {
      _codec = message<SegmentJobs>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.home != null && obj.home !== 0)) {
          w.uint32(8)
          w.uint32(obj.home)
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(18)
          w.string(obj.epoch)
        }

        if (obj.jobs != null && obj.jobs.length > 0) {
          for (const value of obj.jobs) {
            w.uint32(26)
            Jobs.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          home: 0,
          epoch: '',
          jobs: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.home = reader.uint32()
              break
            }
            case 2: {
              obj.epoch = reader.string()
              break
            }
            case 3: {
              if (opts.limits?.jobs != null && obj.jobs.length === opts.limits.jobs) {
                throw new MaxLengthError('Decode error - repeated field "jobs" had too many elements')
              }

              if (obj.jobs.length === 131072) {
                throw new MaxLengthError('Decode error - repeated field "jobs" had too many elements')
              }

              obj.jobs.push(Jobs.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.jobs$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          jobs: 131072
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.home`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 3: {
              if (opts.limits?.jobs != null && obj.jobs === opts.limits.jobs) {
                throw new MaxLengthError('Streaming decode error - repeated field "jobs" had too many elements')
              }

              if (obj.jobs === 131072) {
                throw new MaxLengthError('Streaming decode error - repeated field "jobs" had too many elements')
              }

              for (const evt of Jobs.codec().stream(reader, reader.uint32(), `${prefix}.jobs[]`, {
                limits: opts.limits?.jobs$
              })) {
                yield {
                  ...evt,
                  index: obj.jobs
                }
              }

              obj.jobs++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SegmentJobsHomeFieldEvent {
    field: '$.home'
    value: number
  }

  export interface SegmentJobsEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface SegmentJobsJobsPositionFieldEvent {
    field: '$.jobs[].position'
    value: number
    index: number
  }

  export interface SegmentJobsJobsFromFieldEvent {
    field: '$.jobs[].from'
    value: number
    index: number
  }

  export interface SegmentJobsJobsPlacesFieldEvent {
    field: '$.jobs[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface SegmentJobsJobsStateFieldEvent {
    field: '$.jobs[].state'
    value: number
    index: number
  }

  export interface SegmentJobsJobsAttemptsFieldEvent {
    field: '$.jobs[].attempts'
    value: number
    index: number
  }

  export interface SegmentJobsJobsDelayMsFieldEvent {
    field: '$.jobs[].delayMs'
    value: number
    index: number
  }

  export interface SegmentJobsJobsMemberFieldEvent {
    field: '$.jobs[].member'
    value: number
    index: number
  }

  export function encode (obj: Partial<SegmentJobs>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, SegmentJobs.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SegmentJobs>): SegmentJobs {
    return decodeMessage(buf, SegmentJobs.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SegmentJobs>): Generator<SegmentJobsHomeFieldEvent | SegmentJobsEpochFieldEvent | SegmentJobsJobsPositionFieldEvent | SegmentJobsJobsFromFieldEvent | SegmentJobsJobsPlacesFieldEvent | SegmentJobsJobsStateFieldEvent | SegmentJobsJobsAttemptsFieldEvent | SegmentJobsJobsDelayMsFieldEvent | SegmentJobsJobsMemberFieldEvent> {
    return streamMessage(buf, SegmentJobs.codec(), opts)
  }
}

export interface Jobs {
  position: number
  from: number
  places: Uint8Array<ArrayBuffer>
  state: number
  attempts: number
  delayMs: number
  member: number
}

export namespace Jobs {
  let _codec: Codec<Jobs>

  export const codec = (): Codec<Jobs> => {
    if (_codec == null) {
      _codec = message<Jobs>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.position != null && obj.position !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.position)
        }

        if ((obj.from != null && obj.from !== 0)) {
          w.uint32(16)
          w.uint32(obj.from)
        }

        if ((obj.places != null && obj.places.byteLength > 0)) {
          w.uint32(26)
          w.bytes(obj.places)
        }

        if ((obj.state != null && obj.state !== 0)) {
          w.uint32(32)
          w.uint32(obj.state)
        }

        if ((obj.attempts != null && obj.attempts !== 0)) {
          w.uint32(40)
          w.uint32(obj.attempts)
        }

        if ((obj.delayMs != null && obj.delayMs !== 0)) {
          w.uint32(48)
          w.uint64Number(obj.delayMs)
        }

        if ((obj.member != null && obj.member !== 0)) {
          w.uint32(56)
          w.uint32(obj.member)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          position: 0,
          from: 0,
          places: uint8ArrayAlloc(0),
          state: 0,
          attempts: 0,
          delayMs: 0,
          member: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.position = reader.uint64Number()
              break
            }
            case 2: {
              obj.from = reader.uint32()
              break
            }
            case 3: {
              obj.places = reader.bytes()
              break
            }
            case 4: {
              obj.state = reader.uint32()
              break
            }
            case 5: {
              obj.attempts = reader.uint32()
              break
            }
            case 6: {
              obj.delayMs = reader.uint64Number()
              break
            }
            case 7: {
              obj.member = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.position`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.from`,
                value: reader.uint32()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.places`,
                value: reader.bytes()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.state`,
                value: reader.uint32()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.attempts`,
                value: reader.uint32()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.delayMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.member`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface JobsPositionFieldEvent {
    field: '$.position'
    value: number
  }

  export interface JobsFromFieldEvent {
    field: '$.from'
    value: number
  }

  export interface JobsPlacesFieldEvent {
    field: '$.places'
    value: Uint8Array<ArrayBuffer>
  }

  export interface JobsStateFieldEvent {
    field: '$.state'
    value: number
  }

  export interface JobsAttemptsFieldEvent {
    field: '$.attempts'
    value: number
  }

  export interface JobsDelayMsFieldEvent {
    field: '$.delayMs'
    value: number
  }

  export interface JobsMemberFieldEvent {
    field: '$.member'
    value: number
  }

  export function encode (obj: Partial<Jobs>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Jobs.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Jobs>): Jobs {
    return decodeMessage(buf, Jobs.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Jobs>): Generator<JobsPositionFieldEvent | JobsFromFieldEvent | JobsPlacesFieldEvent | JobsStateFieldEvent | JobsAttemptsFieldEvent | JobsDelayMsFieldEvent | JobsMemberFieldEvent> {
    return streamMessage(buf, Jobs.codec(), opts)
  }
}

export interface Checkpoint {
  founding?: Founding
  cells: CellPosition[]
  jobs: SegmentJobs[]
  members: string[]
  read: ReadBatches[]
  gap?: string
  retries: number
}

export namespace Checkpoint {
  let _codec: Codec<Checkpoint>

  export const codec = (): Codec<Checkpoint> => {
    if (_codec == null) {
      _codec = message<Checkpoint>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.founding != null) {
          w.uint32(10)
          Founding.codec().encode(obj.founding, w)
        }

        if (obj.cells != null && obj.cells.length > 0) {
          for (const value of obj.cells) {
            w.uint32(18)
            CellPosition.codec().encode(value, w)
          }
        }

        if (obj.jobs != null && obj.jobs.length > 0) {
          for (const value of obj.jobs) {
            w.uint32(26)
            SegmentJobs.codec().encode(value, w)
          }
        }

        if (obj.members != null && obj.members.length > 0) {
          for (const value of obj.members) {
            w.uint32(34)
            w.string(value)
          }
        }

        if (obj.read != null && obj.read.length > 0) {
          for (const value of obj.read) {
            w.uint32(42)
            ReadBatches.codec().encode(value, w)
          }
        }

        if (obj.gap != null) {
          w.uint32(50)
          w.string(obj.gap)
        }

        if ((obj.retries != null && obj.retries !== 0)) {
          w.uint32(56)
          w.uint64Number(obj.retries)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          cells: [],
          jobs: [],
          members: [],
          read: [],
          retries: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.founding = Founding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.founding
              })
              break
            }
            case 2: {
              if (opts.limits?.cells != null && obj.cells.length === opts.limits.cells) {
                throw new MaxLengthError('Decode error - repeated field "cells" had too many elements')
              }

              if (obj.cells.length === 264) {
                throw new MaxLengthError('Decode error - repeated field "cells" had too many elements')
              }

              obj.cells.push(CellPosition.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.cells$
              }))
              break
            }
            case 3: {
              if (opts.limits?.jobs != null && obj.jobs.length === opts.limits.jobs) {
                throw new MaxLengthError('Decode error - repeated field "jobs" had too many elements')
              }

              if (obj.jobs.length === 4096) {
                throw new MaxLengthError('Decode error - repeated field "jobs" had too many elements')
              }

              obj.jobs.push(SegmentJobs.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.jobs$
              }))
              break
            }
            case 4: {
              if (opts.limits?.members != null && obj.members.length === opts.limits.members) {
                throw new MaxLengthError('Decode error - repeated field "members" had too many elements')
              }

              if (obj.members.length === 1024) {
                throw new MaxLengthError('Decode error - repeated field "members" had too many elements')
              }

              obj.members.push(reader.string())
              break
            }
            case 5: {
              if (opts.limits?.read != null && obj.read.length === opts.limits.read) {
                throw new MaxLengthError('Decode error - repeated field "read" had too many elements')
              }

              if (obj.read.length === 256) {
                throw new MaxLengthError('Decode error - repeated field "read" had too many elements')
              }

              obj.read.push(ReadBatches.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.read$
              }))
              break
            }
            case 6: {
              obj.gap = reader.string()
              break
            }
            case 7: {
              obj.retries = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          cells: 264,
          jobs: 4096,
          members: 1024,
          read: 256
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Founding.codec().stream(reader, reader.uint32(), `${prefix}.founding`, {
                limits: opts.limits?.founding
              })

              break
            }
            case 2: {
              if (opts.limits?.cells != null && obj.cells === opts.limits.cells) {
                throw new MaxLengthError('Streaming decode error - repeated field "cells" had too many elements')
              }

              if (obj.cells === 264) {
                throw new MaxLengthError('Streaming decode error - repeated field "cells" had too many elements')
              }

              for (const evt of CellPosition.codec().stream(reader, reader.uint32(), `${prefix}.cells[]`, {
                limits: opts.limits?.cells$
              })) {
                yield {
                  ...evt,
                  index: obj.cells
                }
              }

              obj.cells++

              break
            }
            case 3: {
              if (opts.limits?.jobs != null && obj.jobs === opts.limits.jobs) {
                throw new MaxLengthError('Streaming decode error - repeated field "jobs" had too many elements')
              }

              if (obj.jobs === 4096) {
                throw new MaxLengthError('Streaming decode error - repeated field "jobs" had too many elements')
              }

              for (const evt of SegmentJobs.codec().stream(reader, reader.uint32(), `${prefix}.jobs[]`, {
                limits: opts.limits?.jobs$
              })) {
                yield {
                  ...evt,
                  index: obj.jobs
                }
              }

              obj.jobs++

              break
            }
            case 4: {
              if (opts.limits?.members != null && obj.members === opts.limits.members) {
                throw new MaxLengthError('Streaming decode error - repeated field "members" had too many elements')
              }

              if (obj.members === 1024) {
                throw new MaxLengthError('Streaming decode error - repeated field "members" had too many elements')
              }

              yield {
                field: `${prefix}.members[]`,
                index: obj.members,
                value: reader.string()
              }

              obj.members++

              break
            }
            case 5: {
              if (opts.limits?.read != null && obj.read === opts.limits.read) {
                throw new MaxLengthError('Streaming decode error - repeated field "read" had too many elements')
              }

              if (obj.read === 256) {
                throw new MaxLengthError('Streaming decode error - repeated field "read" had too many elements')
              }

              for (const evt of ReadBatches.codec().stream(reader, reader.uint32(), `${prefix}.read[]`, {
                limits: opts.limits?.read$
              })) {
                yield {
                  ...evt,
                  index: obj.read
                }
              }

              obj.read++

              break
            }
            case 6: {
              yield {
                field: `${prefix}.gap`,
                value: reader.string()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.retries`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CheckpointFoundingIdFieldEvent {
    field: '$.founding.id'
    value: string
  }

  export interface CheckpointFoundingFilterFieldEvent {
    field: '$.founding.filter'
    value: string
  }

  export interface CheckpointFoundingAckTimeoutMsFieldEvent {
    field: '$.founding.ackTimeoutMs'
    value: number
  }

  export interface CheckpointFoundingMaxAttemptsFieldEvent {
    field: '$.founding.maxAttempts'
    value: number
  }

  export interface CheckpointFoundingDeadLetterFieldEvent {
    field: '$.founding.deadLetter'
    value: string
  }

  export interface CheckpointFoundingStartedAtMsFieldEvent {
    field: '$.founding.startedAtMs'
    value: number
  }

  export interface CheckpointFoundingSinceMsFieldEvent {
    field: '$.founding.sinceMs'
    value: number
  }

  export interface CheckpointCellsNumberFieldEvent {
    field: '$.cells[].number'
    value: number
    index: number
  }

  export interface CheckpointCellsCursorsEpochFieldEvent {
    field: '$.cells[].cursors[].epoch'
    value: string
    index: number
  }

  export interface CheckpointCellsCursorsLengthFieldEvent {
    field: '$.cells[].cursors[].length'
    value: number
    index: number
  }

  export interface CheckpointCellsCursorsOpenFieldEvent {
    field: '$.cells[].cursors[].open'
    value: boolean
    index: number
  }

  export interface CheckpointCellsCursorsWaitedMsFieldEvent {
    field: '$.cells[].cursors[].waitedMs'
    value: number
    index: number
  }

  export interface CheckpointCellsCursorsKnownFieldEvent {
    field: '$.cells[].cursors[].known'
    value: number
    index: number
  }

  export interface CheckpointCellsFloorFieldEvent {
    field: '$.cells[].floor'
    value: string
    index: number
  }

  export interface CheckpointCellsGenerationFieldEvent {
    field: '$.cells[].generation'
    value: number
    index: number
  }

  export interface CheckpointJobsHomeFieldEvent {
    field: '$.jobs[].home'
    value: number
    index: number
  }

  export interface CheckpointJobsEpochFieldEvent {
    field: '$.jobs[].epoch'
    value: string
    index: number
  }

  export interface CheckpointJobsJobsPositionFieldEvent {
    field: '$.jobs[].jobs[].position'
    value: number
    index: number
  }

  export interface CheckpointJobsJobsFromFieldEvent {
    field: '$.jobs[].jobs[].from'
    value: number
    index: number
  }

  export interface CheckpointJobsJobsPlacesFieldEvent {
    field: '$.jobs[].jobs[].places'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface CheckpointJobsJobsStateFieldEvent {
    field: '$.jobs[].jobs[].state'
    value: number
    index: number
  }

  export interface CheckpointJobsJobsAttemptsFieldEvent {
    field: '$.jobs[].jobs[].attempts'
    value: number
    index: number
  }

  export interface CheckpointJobsJobsDelayMsFieldEvent {
    field: '$.jobs[].jobs[].delayMs'
    value: number
    index: number
  }

  export interface CheckpointJobsJobsMemberFieldEvent {
    field: '$.jobs[].jobs[].member'
    value: number
    index: number
  }

  export interface CheckpointMembersFieldEvent {
    field: '$.members[]'
    index: number
    value: string
  }

  export interface CheckpointReadSourceFieldEvent {
    field: '$.read[].source'
    value: string
    index: number
  }

  export interface CheckpointReadBatchesFieldEvent {
    field: '$.read[].batches[]'
    index: number
    value: string
  }

  export interface CheckpointGapFieldEvent {
    field: '$.gap'
    value: string
  }

  export interface CheckpointRetriesFieldEvent {
    field: '$.retries'
    value: number
  }

  export function encode (obj: Partial<Checkpoint>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Checkpoint.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Checkpoint>): Checkpoint {
    return decodeMessage(buf, Checkpoint.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Checkpoint>): Generator<CheckpointFoundingIdFieldEvent | CheckpointFoundingFilterFieldEvent | CheckpointFoundingAckTimeoutMsFieldEvent | CheckpointFoundingMaxAttemptsFieldEvent | CheckpointFoundingDeadLetterFieldEvent | CheckpointFoundingStartedAtMsFieldEvent | CheckpointFoundingSinceMsFieldEvent | CheckpointCellsNumberFieldEvent | CheckpointCellsCursorsEpochFieldEvent | CheckpointCellsCursorsLengthFieldEvent | CheckpointCellsCursorsOpenFieldEvent | CheckpointCellsCursorsWaitedMsFieldEvent | CheckpointCellsCursorsKnownFieldEvent | CheckpointCellsFloorFieldEvent | CheckpointCellsGenerationFieldEvent | CheckpointJobsHomeFieldEvent | CheckpointJobsEpochFieldEvent | CheckpointJobsJobsPositionFieldEvent | CheckpointJobsJobsFromFieldEvent | CheckpointJobsJobsPlacesFieldEvent | CheckpointJobsJobsStateFieldEvent | CheckpointJobsJobsAttemptsFieldEvent | CheckpointJobsJobsDelayMsFieldEvent | CheckpointJobsJobsMemberFieldEvent | CheckpointMembersFieldEvent | CheckpointReadSourceFieldEvent | CheckpointReadBatchesFieldEvent | CheckpointGapFieldEvent | CheckpointRetriesFieldEvent> {
    return streamMessage(buf, Checkpoint.codec(), opts)
  }
}

export interface ReadBatches {
  source: string
  batches: string[]
}

export namespace ReadBatches {
  let _codec: Codec<ReadBatches>

  export const codec = (): Codec<ReadBatches> => {
    if (_codec == null) {
      _codec = message<ReadBatches>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.source != null && obj.source !== '')) {
          w.uint32(10)
          w.string(obj.source)
        }

        if (obj.batches != null && obj.batches.length > 0) {
          for (const value of obj.batches) {
            w.uint32(18)
            w.string(value)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          source: '',
          batches: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.source = reader.string()
              break
            }
            case 2: {
              if (opts.limits?.batches != null && obj.batches.length === opts.limits.batches) {
                throw new MaxLengthError('Decode error - repeated field "batches" had too many elements')
              }

              if (obj.batches.length === 256) {
                throw new MaxLengthError('Decode error - repeated field "batches" had too many elements')
              }

              obj.batches.push(reader.string())
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          batches: 256
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.source`,
                value: reader.string()
              }
              break
            }
            case 2: {
              if (opts.limits?.batches != null && obj.batches === opts.limits.batches) {
                throw new MaxLengthError('Streaming decode error - repeated field "batches" had too many elements')
              }

              if (obj.batches === 256) {
                throw new MaxLengthError('Streaming decode error - repeated field "batches" had too many elements')
              }

              yield {
                field: `${prefix}.batches[]`,
                index: obj.batches,
                value: reader.string()
              }

              obj.batches++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ReadBatchesSourceFieldEvent {
    field: '$.source'
    value: string
  }

  export interface ReadBatchesBatchesFieldEvent {
    field: '$.batches[]'
    index: number
    value: string
  }

  export function encode (obj: Partial<ReadBatches>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, ReadBatches.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<ReadBatches>): ReadBatches {
    return decodeMessage(buf, ReadBatches.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<ReadBatches>): Generator<ReadBatchesSourceFieldEvent | ReadBatchesBatchesFieldEvent> {
    return streamMessage(buf, ReadBatches.codec(), opts)
  }
}

export interface Groups {
  groups: GroupFigures[]
}

export namespace Groups {
  let _codec: Codec<Groups>

  export const codec = (): Codec<Groups> => {
    if (_codec == null) {
      _codec = message<Groups>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.groups != null && obj.groups.length > 0) {
          for (const value of obj.groups) {
            w.uint32(10)
            GroupFigures.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          groups: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.groups != null && obj.groups.length === opts.limits.groups) {
                throw new MaxLengthError('Decode error - repeated field "groups" had too many elements')
              }

              if (obj.groups.length === 1024) {
                throw new MaxLengthError('Decode error - repeated field "groups" had too many elements')
              }

              obj.groups.push(GroupFigures.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.groups$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          groups: 1024
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.groups != null && obj.groups === opts.limits.groups) {
                throw new MaxLengthError('Streaming decode error - repeated field "groups" had too many elements')
              }

              if (obj.groups === 1024) {
                throw new MaxLengthError('Streaming decode error - repeated field "groups" had too many elements')
              }

              for (const evt of GroupFigures.codec().stream(reader, reader.uint32(), `${prefix}.groups[]`, {
                limits: opts.limits?.groups$
              })) {
                yield {
                  ...evt,
                  index: obj.groups
                }
              }

              obj.groups++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface GroupsGroupsNameFieldEvent {
    field: '$.groups[].name'
    value: string
    index: number
  }

  export interface GroupsGroupsFilterFieldEvent {
    field: '$.groups[].filter'
    value: string
    index: number
  }

  export interface GroupsGroupsMembersFieldEvent {
    field: '$.groups[].members'
    value: number
    index: number
  }

  export interface GroupsGroupsBacklogFieldEvent {
    field: '$.groups[].backlog'
    value: number
    index: number
  }

  export interface GroupsGroupsInHandFieldEvent {
    field: '$.groups[].inHand'
    value: number
    index: number
  }

  export interface GroupsGroupsRetriesFieldEvent {
    field: '$.groups[].retries'
    value: number
    index: number
  }

  export interface GroupsGroupsIsCountingFieldEvent {
    field: '$.groups[].isCounting'
    value: boolean
    index: number
  }

  export function encode (obj: Partial<Groups>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Groups.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Groups>): Groups {
    return decodeMessage(buf, Groups.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Groups>): Generator<GroupsGroupsNameFieldEvent | GroupsGroupsFilterFieldEvent | GroupsGroupsMembersFieldEvent | GroupsGroupsBacklogFieldEvent | GroupsGroupsInHandFieldEvent | GroupsGroupsRetriesFieldEvent | GroupsGroupsIsCountingFieldEvent> {
    return streamMessage(buf, Groups.codec(), opts)
  }
}

export interface GroupFigures {
  name: string
  filter: string
  members: number
  backlog: number
  inHand: number
  retries: number
  isCounting: boolean
}

export namespace GroupFigures {
  let _codec: Codec<GroupFigures>

  export const codec = (): Codec<GroupFigures> => {
    if (_codec == null) {
      _codec = message<GroupFigures>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.name != null && obj.name !== '')) {
          w.uint32(10)
          w.string(obj.name)
        }

        if ((obj.filter != null && obj.filter !== '')) {
          w.uint32(18)
          w.string(obj.filter)
        }

        if ((obj.members != null && obj.members !== 0)) {
          w.uint32(24)
          w.uint32(obj.members)
        }

        if ((obj.backlog != null && obj.backlog !== 0)) {
          w.uint32(32)
          w.uint64Number(obj.backlog)
        }

        if ((obj.inHand != null && obj.inHand !== 0)) {
          w.uint32(40)
          w.uint32(obj.inHand)
        }

        if ((obj.retries != null && obj.retries !== 0)) {
          w.uint32(48)
          w.uint64Number(obj.retries)
        }

        if ((obj.isCounting != null && obj.isCounting !== false)) {
          w.uint32(56)
          w.bool(obj.isCounting)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          name: '',
          filter: '',
          members: 0,
          backlog: 0,
          inHand: 0,
          retries: 0,
          isCounting: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.name = reader.string()
              break
            }
            case 2: {
              obj.filter = reader.string()
              break
            }
            case 3: {
              obj.members = reader.uint32()
              break
            }
            case 4: {
              obj.backlog = reader.uint64Number()
              break
            }
            case 5: {
              obj.inHand = reader.uint32()
              break
            }
            case 6: {
              obj.retries = reader.uint64Number()
              break
            }
            case 7: {
              obj.isCounting = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.name`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.filter`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.members`,
                value: reader.uint32()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.backlog`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.inHand`,
                value: reader.uint32()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.retries`,
                value: reader.uint64Number()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.isCounting`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface GroupFiguresNameFieldEvent {
    field: '$.name'
    value: string
  }

  export interface GroupFiguresFilterFieldEvent {
    field: '$.filter'
    value: string
  }

  export interface GroupFiguresMembersFieldEvent {
    field: '$.members'
    value: number
  }

  export interface GroupFiguresBacklogFieldEvent {
    field: '$.backlog'
    value: number
  }

  export interface GroupFiguresInHandFieldEvent {
    field: '$.inHand'
    value: number
  }

  export interface GroupFiguresRetriesFieldEvent {
    field: '$.retries'
    value: number
  }

  export interface GroupFiguresIsCountingFieldEvent {
    field: '$.isCounting'
    value: boolean
  }

  export function encode (obj: Partial<GroupFigures>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, GroupFigures.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<GroupFigures>): GroupFigures {
    return decodeMessage(buf, GroupFigures.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<GroupFigures>): Generator<GroupFiguresNameFieldEvent | GroupFiguresFilterFieldEvent | GroupFiguresMembersFieldEvent | GroupFiguresBacklogFieldEvent | GroupFiguresInHandFieldEvent | GroupFiguresRetriesFieldEvent | GroupFiguresIsCountingFieldEvent> {
    return streamMessage(buf, GroupFigures.codec(), opts)
  }
}

export interface Audit {
  toward: Uint8Array<ArrayBuffer>
  inquiry: Uint8Array<ArrayBuffer>
}

export namespace Audit {
  let _codec: Codec<Audit>

  export const codec = (): Codec<Audit> => {
    if (_codec == null) {
      _codec = message<Audit>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.toward != null && obj.toward.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.toward)
        }

        if ((obj.inquiry != null && obj.inquiry.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.inquiry)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          toward: uint8ArrayAlloc(0),
          inquiry: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.toward = reader.bytes()
              break
            }
            case 2: {
              obj.inquiry = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.toward`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.inquiry`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface AuditTowardFieldEvent {
    field: '$.toward'
    value: Uint8Array<ArrayBuffer>
  }

  export interface AuditInquiryFieldEvent {
    field: '$.inquiry'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<Audit>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Audit.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Audit>): Audit {
    return decodeMessage(buf, Audit.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Audit>): Generator<AuditTowardFieldEvent | AuditInquiryFieldEvent> {
    return streamMessage(buf, Audit.codec(), opts)
  }
}

export interface Testimony {
  statement: Uint8Array<ArrayBuffer>
  signature: Uint8Array<ArrayBuffer>
}

export namespace Testimony {
  let _codec: Codec<Testimony>

  export const codec = (): Codec<Testimony> => {
    if (_codec == null) {
      _codec = message<Testimony>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.statement != null && obj.statement.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.statement)
        }

        if ((obj.signature != null && obj.signature.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.signature)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          statement: uint8ArrayAlloc(0),
          signature: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.statement = reader.bytes()
              break
            }
            case 2: {
              obj.signature = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.statement`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.signature`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface TestimonyStatementFieldEvent {
    field: '$.statement'
    value: Uint8Array<ArrayBuffer>
  }

  export interface TestimonySignatureFieldEvent {
    field: '$.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<Testimony>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Testimony.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Testimony>): Testimony {
    return decodeMessage(buf, Testimony.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Testimony>): Generator<TestimonyStatementFieldEvent | TestimonySignatureFieldEvent> {
    return streamMessage(buf, Testimony.codec(), opts)
  }
}

export interface Inquiry {
  nonce: Uint8Array<ArrayBuffer>
  knownNeighbours: Uint8Array<ArrayBuffer>
  batches: BatchName[]
  check?: Check
  tree?: Cell
}

export namespace Inquiry {
  let _codec: Codec<Inquiry>

  export const codec = (): Codec<Inquiry> => {
    if (_codec == null) {
      _codec = message<Inquiry>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.nonce != null && obj.nonce.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.nonce)
        }

        if ((obj.knownNeighbours != null && obj.knownNeighbours.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.knownNeighbours)
        }

        if (obj.batches != null && obj.batches.length > 0) {
          for (const value of obj.batches) {
            w.uint32(26)
            BatchName.codec().encode(value, w)
          }
        }

        if (obj.check != null) {
          w.uint32(34)
          Check.codec().encode(obj.check, w)
        }

        if (obj.tree != null) {
          w.uint32(42)
          Cell.codec().encode(obj.tree, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          nonce: uint8ArrayAlloc(0),
          knownNeighbours: uint8ArrayAlloc(0),
          batches: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.nonce = reader.bytes()
              break
            }
            case 2: {
              obj.knownNeighbours = reader.bytes()
              break
            }
            case 3: {
              if (opts.limits?.batches != null && obj.batches.length === opts.limits.batches) {
                throw new MaxLengthError('Decode error - repeated field "batches" had too many elements')
              }

              if (obj.batches.length === 256) {
                throw new MaxLengthError('Decode error - repeated field "batches" had too many elements')
              }

              obj.batches.push(BatchName.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.batches$
              }))
              break
            }
            case 4: {
              obj.check = Check.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.check
              })
              break
            }
            case 5: {
              obj.tree = Cell.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.tree
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          batches: 256
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.nonce`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.knownNeighbours`,
                value: reader.bytes()
              }
              break
            }
            case 3: {
              if (opts.limits?.batches != null && obj.batches === opts.limits.batches) {
                throw new MaxLengthError('Streaming decode error - repeated field "batches" had too many elements')
              }

              if (obj.batches === 256) {
                throw new MaxLengthError('Streaming decode error - repeated field "batches" had too many elements')
              }

              for (const evt of BatchName.codec().stream(reader, reader.uint32(), `${prefix}.batches[]`, {
                limits: opts.limits?.batches$
              })) {
                yield {
                  ...evt,
                  index: obj.batches
                }
              }

              obj.batches++

              break
            }
            case 4: {
              yield * Check.codec().stream(reader, reader.uint32(), `${prefix}.check`, {
                limits: opts.limits?.check
              })

              break
            }
            case 5: {
              yield * Cell.codec().stream(reader, reader.uint32(), `${prefix}.tree`, {
                limits: opts.limits?.tree
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface InquiryNonceFieldEvent {
    field: '$.nonce'
    value: Uint8Array<ArrayBuffer>
  }

  export interface InquiryKnownNeighboursFieldEvent {
    field: '$.knownNeighbours'
    value: Uint8Array<ArrayBuffer>
  }

  export interface InquiryBatchesSourceFieldEvent {
    field: '$.batches[].source'
    value: string
    index: number
  }

  export interface InquiryBatchesFirstFieldEvent {
    field: '$.batches[].first'
    value: number
    index: number
  }

  export interface InquiryBatchesLengthFieldEvent {
    field: '$.batches[].length'
    value: number
    index: number
  }

  export interface InquiryCheckFiltersFieldEvent {
    field: '$.check.filters[]'
    index: number
    value: string
  }

  export interface InquiryCheckFiltersDigestFieldEvent {
    field: '$.check.filtersDigest'
    value: Uint8Array<ArrayBuffer>
  }

  export interface InquiryCheckCheckedEpochFieldEvent {
    field: '$.check.checked[].epoch'
    value: string
    index: number
  }

  export interface InquiryCheckCheckedLengthFieldEvent {
    field: '$.check.checked[].length'
    value: number
    index: number
  }

  export interface InquiryCheckCheckedOpenFieldEvent {
    field: '$.check.checked[].open'
    value: boolean
    index: number
  }

  export interface InquiryCheckCheckedFollowsEpochFieldEvent {
    field: '$.check.checked[].follows.epoch'
    value: string
    index: number
  }

  export interface InquiryCheckCheckedFollowsLengthFieldEvent {
    field: '$.check.checked[].follows.length'
    value: number
    index: number
  }

  export interface InquiryCheckCheckedShardingGenerationFieldEvent {
    field: '$.check.checked[].sharding.generation'
    value: number
    index: number
  }

  export interface InquiryCheckCheckedShardingShardsFieldEvent {
    field: '$.check.checked[].sharding.shards'
    value: number
    index: number
  }

  export interface InquiryCheckCheckedShardingWidestFieldEvent {
    field: '$.check.checked[].sharding.widest'
    value: number
    index: number
  }

  export interface InquiryCheckCheckedShardingDormantFieldEvent {
    field: '$.check.checked[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface InquiryCheckCheckedShardingMergeBelowFieldEvent {
    field: '$.check.checked[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface InquiryCheckCheckedShardingMarkerFieldEvent {
    field: '$.check.checked[].sharding.marker'
    value: boolean
    index: number
  }

  export interface InquiryCheckMaxAgeMsFieldEvent {
    field: '$.check.maxAgeMs'
    value: number
  }

  export interface InquiryCheckWantsEntriesFieldEvent {
    field: '$.check.wantsEntries'
    value: boolean
  }

  export interface InquiryTreeDomainFieldEvent {
    field: '$.tree.domain'
    value: string
  }

  export interface InquiryTreeIndexFieldEvent {
    field: '$.tree.index'
    value: string
  }

  export interface InquiryTreeNumberFieldEvent {
    field: '$.tree.number'
    value: number
  }

  export interface InquiryTreeTappedFieldEvent {
    field: '$.tree.tapped'
    value: boolean
  }

  export function encode (obj: Partial<Inquiry>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Inquiry.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Inquiry>): Inquiry {
    return decodeMessage(buf, Inquiry.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Inquiry>): Generator<InquiryNonceFieldEvent | InquiryKnownNeighboursFieldEvent | InquiryBatchesSourceFieldEvent | InquiryBatchesFirstFieldEvent | InquiryBatchesLengthFieldEvent | InquiryCheckFiltersFieldEvent | InquiryCheckFiltersDigestFieldEvent | InquiryCheckCheckedEpochFieldEvent | InquiryCheckCheckedLengthFieldEvent | InquiryCheckCheckedOpenFieldEvent | InquiryCheckCheckedFollowsEpochFieldEvent | InquiryCheckCheckedFollowsLengthFieldEvent | InquiryCheckCheckedShardingGenerationFieldEvent | InquiryCheckCheckedShardingShardsFieldEvent | InquiryCheckCheckedShardingWidestFieldEvent | InquiryCheckCheckedShardingDormantFieldEvent | InquiryCheckCheckedShardingMergeBelowFieldEvent | InquiryCheckCheckedShardingMarkerFieldEvent | InquiryCheckMaxAgeMsFieldEvent | InquiryCheckWantsEntriesFieldEvent | InquiryTreeDomainFieldEvent | InquiryTreeIndexFieldEvent | InquiryTreeNumberFieldEvent | InquiryTreeTappedFieldEvent> {
    return streamMessage(buf, Inquiry.codec(), opts)
  }
}

export interface BatchName {
  source: string
  first: number
  length: number
}

export namespace BatchName {
  let _codec: Codec<BatchName>

  export const codec = (): Codec<BatchName> => {
    if (_codec == null) {
      _codec = message<BatchName>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.source != null && obj.source !== '')) {
          w.uint32(10)
          w.string(obj.source)
        }

        if ((obj.first != null && obj.first !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.first)
        }

        if ((obj.length != null && obj.length !== 0)) {
          w.uint32(24)
          w.uint32(obj.length)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          source: '',
          first: 0,
          length: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.source = reader.string()
              break
            }
            case 2: {
              obj.first = reader.uint64Number()
              break
            }
            case 3: {
              obj.length = reader.uint32()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.source`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.first`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.length`,
                value: reader.uint32()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface BatchNameSourceFieldEvent {
    field: '$.source'
    value: string
  }

  export interface BatchNameFirstFieldEvent {
    field: '$.first'
    value: number
  }

  export interface BatchNameLengthFieldEvent {
    field: '$.length'
    value: number
  }

  export function encode (obj: Partial<BatchName>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, BatchName.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<BatchName>): BatchName {
    return decodeMessage(buf, BatchName.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<BatchName>): Generator<BatchNameSourceFieldEvent | BatchNameFirstFieldEvent | BatchNameLengthFieldEvent> {
    return streamMessage(buf, BatchName.codec(), opts)
  }
}

export interface Check {
  filters: string[]
  filtersDigest: Uint8Array<ArrayBuffer>
  checked: Head[]
  maxAgeMs: number
  wantsEntries: boolean
}

export namespace Check {
  let _codec: Codec<Check>

  export const codec = (): Codec<Check> => {
    if (_codec == null) {
      _codec = message<Check>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.filters != null && obj.filters.length > 0) {
          for (const value of obj.filters) {
            w.uint32(10)
            w.string(value)
          }
        }

        if ((obj.filtersDigest != null && obj.filtersDigest.byteLength > 0)) {
          w.uint32(42)
          w.bytes(obj.filtersDigest)
        }

        if (obj.checked != null && obj.checked.length > 0) {
          for (const value of obj.checked) {
            w.uint32(18)
            Head.codec().encode(value, w)
          }
        }

        if ((obj.maxAgeMs != null && obj.maxAgeMs !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.maxAgeMs)
        }

        if ((obj.wantsEntries != null && obj.wantsEntries !== false)) {
          w.uint32(32)
          w.bool(obj.wantsEntries)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          filters: [],
          filtersDigest: uint8ArrayAlloc(0),
          checked: [],
          maxAgeMs: 0,
          wantsEntries: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.filters != null && obj.filters.length === opts.limits.filters) {
                throw new MaxLengthError('Decode error - repeated field "filters" had too many elements')
              }

              if (obj.filters.length === 64) {
                throw new MaxLengthError('Decode error - repeated field "filters" had too many elements')
              }

              obj.filters.push(reader.string())
              break
            }
            case 5: {
              obj.filtersDigest = reader.bytes()
              break
            }
            case 2: {
              if (opts.limits?.checked != null && obj.checked.length === opts.limits.checked) {
                throw new MaxLengthError('Decode error - repeated field "checked" had too many elements')
              }

              if (obj.checked.length === 64) {
                throw new MaxLengthError('Decode error - repeated field "checked" had too many elements')
              }

              obj.checked.push(Head.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.checked$
              }))
              break
            }
            case 3: {
              obj.maxAgeMs = reader.uint64Number()
              break
            }
            case 4: {
              obj.wantsEntries = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          filters: 64,
          checked: 64
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.filters != null && obj.filters === opts.limits.filters) {
                throw new MaxLengthError('Streaming decode error - repeated field "filters" had too many elements')
              }

              if (obj.filters === 64) {
                throw new MaxLengthError('Streaming decode error - repeated field "filters" had too many elements')
              }

              yield {
                field: `${prefix}.filters[]`,
                index: obj.filters,
                value: reader.string()
              }

              obj.filters++

              break
            }
            case 5: {
              yield {
                field: `${prefix}.filtersDigest`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              if (opts.limits?.checked != null && obj.checked === opts.limits.checked) {
                throw new MaxLengthError('Streaming decode error - repeated field "checked" had too many elements')
              }

              if (obj.checked === 64) {
                throw new MaxLengthError('Streaming decode error - repeated field "checked" had too many elements')
              }

              for (const evt of Head.codec().stream(reader, reader.uint32(), `${prefix}.checked[]`, {
                limits: opts.limits?.checked$
              })) {
                yield {
                  ...evt,
                  index: obj.checked
                }
              }

              obj.checked++

              break
            }
            case 3: {
              yield {
                field: `${prefix}.maxAgeMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.wantsEntries`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CheckFiltersFieldEvent {
    field: '$.filters[]'
    index: number
    value: string
  }

  export interface CheckFiltersDigestFieldEvent {
    field: '$.filtersDigest'
    value: Uint8Array<ArrayBuffer>
  }

  export interface CheckCheckedEpochFieldEvent {
    field: '$.checked[].epoch'
    value: string
    index: number
  }

  export interface CheckCheckedLengthFieldEvent {
    field: '$.checked[].length'
    value: number
    index: number
  }

  export interface CheckCheckedOpenFieldEvent {
    field: '$.checked[].open'
    value: boolean
    index: number
  }

  export interface CheckCheckedFollowsEpochFieldEvent {
    field: '$.checked[].follows.epoch'
    value: string
    index: number
  }

  export interface CheckCheckedFollowsLengthFieldEvent {
    field: '$.checked[].follows.length'
    value: number
    index: number
  }

  export interface CheckCheckedShardingGenerationFieldEvent {
    field: '$.checked[].sharding.generation'
    value: number
    index: number
  }

  export interface CheckCheckedShardingShardsFieldEvent {
    field: '$.checked[].sharding.shards'
    value: number
    index: number
  }

  export interface CheckCheckedShardingWidestFieldEvent {
    field: '$.checked[].sharding.widest'
    value: number
    index: number
  }

  export interface CheckCheckedShardingDormantFieldEvent {
    field: '$.checked[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface CheckCheckedShardingMergeBelowFieldEvent {
    field: '$.checked[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface CheckCheckedShardingMarkerFieldEvent {
    field: '$.checked[].sharding.marker'
    value: boolean
    index: number
  }

  export interface CheckMaxAgeMsFieldEvent {
    field: '$.maxAgeMs'
    value: number
  }

  export interface CheckWantsEntriesFieldEvent {
    field: '$.wantsEntries'
    value: boolean
  }

  export function encode (obj: Partial<Check>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Check.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Check>): Check {
    return decodeMessage(buf, Check.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Check>): Generator<CheckFiltersFieldEvent | CheckFiltersDigestFieldEvent | CheckCheckedEpochFieldEvent | CheckCheckedLengthFieldEvent | CheckCheckedOpenFieldEvent | CheckCheckedFollowsEpochFieldEvent | CheckCheckedFollowsLengthFieldEvent | CheckCheckedShardingGenerationFieldEvent | CheckCheckedShardingShardsFieldEvent | CheckCheckedShardingWidestFieldEvent | CheckCheckedShardingDormantFieldEvent | CheckCheckedShardingMergeBelowFieldEvent | CheckCheckedShardingMarkerFieldEvent | CheckMaxAgeMsFieldEvent | CheckWantsEntriesFieldEvent> {
    return streamMessage(buf, Check.codec(), opts)
  }
}

export interface Statement {
  neighbours?: Neighbours
  receipts: Uint8Array<ArrayBuffer>
  stretches: Stretch[]
  hasMore: boolean
  lacksFilters: boolean
  parent?: Parent
}

export namespace Statement {
  let _codec: Codec<Statement>

  export const codec = (): Codec<Statement> => {
    if (_codec == null) {
      _codec = message<Statement>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.neighbours != null) {
          w.uint32(10)
          Neighbours.codec().encode(obj.neighbours, w)
        }

        if ((obj.receipts != null && obj.receipts.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.receipts)
        }

        if (obj.stretches != null && obj.stretches.length > 0) {
          for (const value of obj.stretches) {
            w.uint32(26)
            Stretch.codec().encode(value, w)
          }
        }

        if ((obj.hasMore != null && obj.hasMore !== false)) {
          w.uint32(32)
          w.bool(obj.hasMore)
        }

        if ((obj.lacksFilters != null && obj.lacksFilters !== false)) {
          w.uint32(40)
          w.bool(obj.lacksFilters)
        }

        if (obj.parent != null) {
          w.uint32(50)
          Parent.codec().encode(obj.parent, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          receipts: uint8ArrayAlloc(0),
          stretches: [],
          hasMore: false,
          lacksFilters: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.neighbours = Neighbours.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.neighbours
              })
              break
            }
            case 2: {
              obj.receipts = reader.bytes()
              break
            }
            case 3: {
              if (opts.limits?.stretches != null && obj.stretches.length === opts.limits.stretches) {
                throw new MaxLengthError('Decode error - repeated field "stretches" had too many elements')
              }

              if (obj.stretches.length === 64) {
                throw new MaxLengthError('Decode error - repeated field "stretches" had too many elements')
              }

              obj.stretches.push(Stretch.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.stretches$
              }))
              break
            }
            case 4: {
              obj.hasMore = reader.bool()
              break
            }
            case 5: {
              obj.lacksFilters = reader.bool()
              break
            }
            case 6: {
              obj.parent = Parent.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.parent
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          stretches: 64
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Neighbours.codec().stream(reader, reader.uint32(), `${prefix}.neighbours`, {
                limits: opts.limits?.neighbours
              })

              break
            }
            case 2: {
              yield {
                field: `${prefix}.receipts`,
                value: reader.bytes()
              }
              break
            }
            case 3: {
              if (opts.limits?.stretches != null && obj.stretches === opts.limits.stretches) {
                throw new MaxLengthError('Streaming decode error - repeated field "stretches" had too many elements')
              }

              if (obj.stretches === 64) {
                throw new MaxLengthError('Streaming decode error - repeated field "stretches" had too many elements')
              }

              for (const evt of Stretch.codec().stream(reader, reader.uint32(), `${prefix}.stretches[]`, {
                limits: opts.limits?.stretches$
              })) {
                yield {
                  ...evt,
                  index: obj.stretches
                }
              }

              obj.stretches++

              break
            }
            case 4: {
              yield {
                field: `${prefix}.hasMore`,
                value: reader.bool()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.lacksFilters`,
                value: reader.bool()
              }
              break
            }
            case 6: {
              yield * Parent.codec().stream(reader, reader.uint32(), `${prefix}.parent`, {
                limits: opts.limits?.parent
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StatementNeighboursPeersFieldEvent {
    field: '$.neighbours.peers[]'
    index: number
    value: string
  }

  export interface StatementNeighboursFirstReleaseFieldEvent {
    field: '$.neighbours.firstRelease[]'
    index: number
    value: string
  }

  export interface StatementNeighboursDigestFieldEvent {
    field: '$.neighbours.digest'
    value: Uint8Array<ArrayBuffer>
  }

  export interface StatementReceiptsFieldEvent {
    field: '$.receipts'
    value: Uint8Array<ArrayBuffer>
  }

  export interface StatementStretchesSpanEpochFieldEvent {
    field: '$.stretches[].span.epoch'
    value: string
    index: number
  }

  export interface StatementStretchesSpanFromFieldEvent {
    field: '$.stretches[].span.from'
    value: number
    index: number
  }

  export interface StatementStretchesSpanToFieldEvent {
    field: '$.stretches[].span.to'
    value: number
    index: number
  }

  export interface StatementStretchesSpanEntriesPositionFieldEvent {
    field: '$.stretches[].span.entries[].position'
    value: number
    index: number
  }

  export interface StatementStretchesSpanEntriesAgeMsFieldEvent {
    field: '$.stretches[].span.entries[].ageMs'
    value: number
    index: number
  }

  export interface StatementStretchesSpanEntriesBatchFieldEvent {
    field: '$.stretches[].span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface StatementStretchesSpanEntriesStampFieldEvent {
    field: '$.stretches[].span.entries[].stamp'
    value: number
    index: number
  }

  export interface StatementStretchesSpanEntriesLateFieldEvent {
    field: '$.stretches[].span.entries[].late'
    value: boolean
    index: number
  }

  export interface StatementStretchesDigestFieldEvent {
    field: '$.stretches[].digest'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface StatementStretchesIsRestoredFieldEvent {
    field: '$.stretches[].isRestored'
    value: boolean
    index: number
  }

  export interface StatementStretchesGenerationFieldEvent {
    field: '$.stretches[].generation'
    value: number
    index: number
  }

  export interface StatementHasMoreFieldEvent {
    field: '$.hasMore'
    value: boolean
  }

  export interface StatementLacksFiltersFieldEvent {
    field: '$.lacksFilters'
    value: boolean
  }

  export interface StatementParentPeerFieldEvent {
    field: '$.parent.peer'
    value: string
  }

  export interface StatementParentIsInHomeTreeFieldEvent {
    field: '$.parent.isInHomeTree'
    value: boolean
  }

  export function encode (obj: Partial<Statement>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Statement.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Statement>): Statement {
    return decodeMessage(buf, Statement.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Statement>): Generator<StatementNeighboursPeersFieldEvent | StatementNeighboursFirstReleaseFieldEvent | StatementNeighboursDigestFieldEvent | StatementReceiptsFieldEvent | StatementStretchesSpanEpochFieldEvent | StatementStretchesSpanFromFieldEvent | StatementStretchesSpanToFieldEvent | StatementStretchesSpanEntriesPositionFieldEvent | StatementStretchesSpanEntriesAgeMsFieldEvent | StatementStretchesSpanEntriesBatchFieldEvent | StatementStretchesSpanEntriesStampFieldEvent | StatementStretchesSpanEntriesLateFieldEvent | StatementStretchesDigestFieldEvent | StatementStretchesIsRestoredFieldEvent | StatementStretchesGenerationFieldEvent | StatementHasMoreFieldEvent | StatementLacksFiltersFieldEvent | StatementParentPeerFieldEvent | StatementParentIsInHomeTreeFieldEvent> {
    return streamMessage(buf, Statement.codec(), opts)
  }
}

export interface Parent {
  peer: string
  isInHomeTree: boolean
}

export namespace Parent {
  let _codec: Codec<Parent>

  export const codec = (): Codec<Parent> => {
    if (_codec == null) {
      _codec = message<Parent>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.peer != null && obj.peer !== '')) {
          w.uint32(10)
          w.string(obj.peer)
        }

        if ((obj.isInHomeTree != null && obj.isInHomeTree !== false)) {
          w.uint32(16)
          w.bool(obj.isInHomeTree)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          peer: '',
          isInHomeTree: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.peer = reader.string()
              break
            }
            case 2: {
              obj.isInHomeTree = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.peer`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.isInHomeTree`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ParentPeerFieldEvent {
    field: '$.peer'
    value: string
  }

  export interface ParentIsInHomeTreeFieldEvent {
    field: '$.isInHomeTree'
    value: boolean
  }

  export function encode (obj: Partial<Parent>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Parent.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Parent>): Parent {
    return decodeMessage(buf, Parent.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Parent>): Generator<ParentPeerFieldEvent | ParentIsInHomeTreeFieldEvent> {
    return streamMessage(buf, Parent.codec(), opts)
  }
}

export interface Neighbours {
  peers: string[]
  firstRelease: string[]
  digest: Uint8Array<ArrayBuffer>
}

export namespace Neighbours {
  let _codec: Codec<Neighbours>

  export const codec = (): Codec<Neighbours> => {
    if (_codec == null) {
      _codec = message<Neighbours>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.peers != null && obj.peers.length > 0) {
          for (const value of obj.peers) {
            w.uint32(10)
            w.string(value)
          }
        }

        if (obj.firstRelease != null && obj.firstRelease.length > 0) {
          for (const value of obj.firstRelease) {
            w.uint32(18)
            w.string(value)
          }
        }

        if ((obj.digest != null && obj.digest.byteLength > 0)) {
          w.uint32(26)
          w.bytes(obj.digest)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          peers: [],
          firstRelease: [],
          digest: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.peers != null && obj.peers.length === opts.limits.peers) {
                throw new MaxLengthError('Decode error - repeated field "peers" had too many elements')
              }

              if (obj.peers.length === 32) {
                throw new MaxLengthError('Decode error - repeated field "peers" had too many elements')
              }

              obj.peers.push(reader.string())
              break
            }
            case 2: {
              if (opts.limits?.firstRelease != null && obj.firstRelease.length === opts.limits.firstRelease) {
                throw new MaxLengthError('Decode error - repeated field "firstRelease" had too many elements')
              }

              if (obj.firstRelease.length === 32) {
                throw new MaxLengthError('Decode error - repeated field "firstRelease" had too many elements')
              }

              obj.firstRelease.push(reader.string())
              break
            }
            case 3: {
              obj.digest = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          peers: 32,
          firstRelease: 32
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.peers != null && obj.peers === opts.limits.peers) {
                throw new MaxLengthError('Streaming decode error - repeated field "peers" had too many elements')
              }

              if (obj.peers === 32) {
                throw new MaxLengthError('Streaming decode error - repeated field "peers" had too many elements')
              }

              yield {
                field: `${prefix}.peers[]`,
                index: obj.peers,
                value: reader.string()
              }

              obj.peers++

              break
            }
            case 2: {
              if (opts.limits?.firstRelease != null && obj.firstRelease === opts.limits.firstRelease) {
                throw new MaxLengthError('Streaming decode error - repeated field "firstRelease" had too many elements')
              }

              if (obj.firstRelease === 32) {
                throw new MaxLengthError('Streaming decode error - repeated field "firstRelease" had too many elements')
              }

              yield {
                field: `${prefix}.firstRelease[]`,
                index: obj.firstRelease,
                value: reader.string()
              }

              obj.firstRelease++

              break
            }
            case 3: {
              yield {
                field: `${prefix}.digest`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface NeighboursPeersFieldEvent {
    field: '$.peers[]'
    index: number
    value: string
  }

  export interface NeighboursFirstReleaseFieldEvent {
    field: '$.firstRelease[]'
    index: number
    value: string
  }

  export interface NeighboursDigestFieldEvent {
    field: '$.digest'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<Neighbours>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Neighbours.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Neighbours>): Neighbours {
    return decodeMessage(buf, Neighbours.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Neighbours>): Generator<NeighboursPeersFieldEvent | NeighboursFirstReleaseFieldEvent | NeighboursDigestFieldEvent> {
    return streamMessage(buf, Neighbours.codec(), opts)
  }
}

export interface Stretch {
  span?: Span
  digest: Uint8Array<ArrayBuffer>
  isRestored: boolean
  generation: number
}

export namespace Stretch {
  let _codec: Codec<Stretch>

  export const codec = (): Codec<Stretch> => {
    if (_codec == null) {
      _codec = message<Stretch>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.span != null) {
          w.uint32(10)
          Span.codec().encode(obj.span, w)
        }

        if ((obj.digest != null && obj.digest.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.digest)
        }

        if ((obj.isRestored != null && obj.isRestored !== false)) {
          w.uint32(24)
          w.bool(obj.isRestored)
        }

        if ((obj.generation != null && obj.generation !== 0)) {
          w.uint32(32)
          w.uint64Number(obj.generation)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          digest: uint8ArrayAlloc(0),
          isRestored: false,
          generation: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.span = Span.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.span
              })
              break
            }
            case 2: {
              obj.digest = reader.bytes()
              break
            }
            case 3: {
              obj.isRestored = reader.bool()
              break
            }
            case 4: {
              obj.generation = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield * Span.codec().stream(reader, reader.uint32(), `${prefix}.span`, {
                limits: opts.limits?.span
              })

              break
            }
            case 2: {
              yield {
                field: `${prefix}.digest`,
                value: reader.bytes()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.isRestored`,
                value: reader.bool()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.generation`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StretchSpanEpochFieldEvent {
    field: '$.span.epoch'
    value: string
  }

  export interface StretchSpanFromFieldEvent {
    field: '$.span.from'
    value: number
  }

  export interface StretchSpanToFieldEvent {
    field: '$.span.to'
    value: number
  }

  export interface StretchSpanEntriesPositionFieldEvent {
    field: '$.span.entries[].position'
    value: number
    index: number
  }

  export interface StretchSpanEntriesAgeMsFieldEvent {
    field: '$.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface StretchSpanEntriesBatchFieldEvent {
    field: '$.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface StretchSpanEntriesStampFieldEvent {
    field: '$.span.entries[].stamp'
    value: number
    index: number
  }

  export interface StretchSpanEntriesLateFieldEvent {
    field: '$.span.entries[].late'
    value: boolean
    index: number
  }

  export interface StretchDigestFieldEvent {
    field: '$.digest'
    value: Uint8Array<ArrayBuffer>
  }

  export interface StretchIsRestoredFieldEvent {
    field: '$.isRestored'
    value: boolean
  }

  export interface StretchGenerationFieldEvent {
    field: '$.generation'
    value: number
  }

  export function encode (obj: Partial<Stretch>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Stretch.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Stretch>): Stretch {
    return decodeMessage(buf, Stretch.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Stretch>): Generator<StretchSpanEpochFieldEvent | StretchSpanFromFieldEvent | StretchSpanToFieldEvent | StretchSpanEntriesPositionFieldEvent | StretchSpanEntriesAgeMsFieldEvent | StretchSpanEntriesBatchFieldEvent | StretchSpanEntriesStampFieldEvent | StretchSpanEntriesLateFieldEvent | StretchDigestFieldEvent | StretchIsRestoredFieldEvent | StretchGenerationFieldEvent> {
    return streamMessage(buf, Stretch.codec(), opts)
  }
}

export interface Prepared {
  hasMore: boolean
}

export namespace Prepared {
  let _codec: Codec<Prepared>

  export const codec = (): Codec<Prepared> => {
    if (_codec == null) {
      _codec = message<Prepared>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.hasMore != null && obj.hasMore !== false)) {
          w.uint32(8)
          w.bool(obj.hasMore)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          hasMore: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.hasMore = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.hasMore`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PreparedHasMoreFieldEvent {
    field: '$.hasMore'
    value: boolean
  }

  export function encode (obj: Partial<Prepared>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Prepared.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Prepared>): Prepared {
    return decodeMessage(buf, Prepared.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Prepared>): Generator<PreparedHasMoreFieldEvent> {
    return streamMessage(buf, Prepared.codec(), opts)
  }
}

export interface Hold {
  session: number
  heads: Head[]
  more?: boolean
}

export namespace Hold {
  let _codec: Codec<Hold>

  export const codec = (): Codec<Hold> => {
    if (_codec == null) {
      _codec = message<Hold>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.session != null && obj.session !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.session)
        }

        if (obj.heads != null && obj.heads.length > 0) {
          for (const value of obj.heads) {
            w.uint32(18)
            Head.codec().encode(value, w)
          }
        }

        if (obj.more != null) {
          w.uint32(24)
          w.bool(obj.more)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          session: 0,
          heads: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.session = reader.uint64Number()
              break
            }
            case 2: {
              if (opts.limits?.heads != null && obj.heads.length === opts.limits.heads) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads.length === 512) {
                throw new MaxLengthError('Decode error - repeated field "heads" had too many elements')
              }

              obj.heads.push(Head.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.heads$
              }))
              break
            }
            case 3: {
              obj.more = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          heads: 512
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.session`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              if (opts.limits?.heads != null && obj.heads === opts.limits.heads) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              if (obj.heads === 512) {
                throw new MaxLengthError('Streaming decode error - repeated field "heads" had too many elements')
              }

              for (const evt of Head.codec().stream(reader, reader.uint32(), `${prefix}.heads[]`, {
                limits: opts.limits?.heads$
              })) {
                yield {
                  ...evt,
                  index: obj.heads
                }
              }

              obj.heads++

              break
            }
            case 3: {
              yield {
                field: `${prefix}.more`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HoldSessionFieldEvent {
    field: '$.session'
    value: number
  }

  export interface HoldHeadsEpochFieldEvent {
    field: '$.heads[].epoch'
    value: string
    index: number
  }

  export interface HoldHeadsLengthFieldEvent {
    field: '$.heads[].length'
    value: number
    index: number
  }

  export interface HoldHeadsOpenFieldEvent {
    field: '$.heads[].open'
    value: boolean
    index: number
  }

  export interface HoldHeadsFollowsEpochFieldEvent {
    field: '$.heads[].follows.epoch'
    value: string
    index: number
  }

  export interface HoldHeadsFollowsLengthFieldEvent {
    field: '$.heads[].follows.length'
    value: number
    index: number
  }

  export interface HoldHeadsShardingGenerationFieldEvent {
    field: '$.heads[].sharding.generation'
    value: number
    index: number
  }

  export interface HoldHeadsShardingShardsFieldEvent {
    field: '$.heads[].sharding.shards'
    value: number
    index: number
  }

  export interface HoldHeadsShardingWidestFieldEvent {
    field: '$.heads[].sharding.widest'
    value: number
    index: number
  }

  export interface HoldHeadsShardingDormantFieldEvent {
    field: '$.heads[].sharding.dormant'
    value: boolean
    index: number
  }

  export interface HoldHeadsShardingMergeBelowFieldEvent {
    field: '$.heads[].sharding.mergeBelow'
    value: number
    index: number
  }

  export interface HoldHeadsShardingMarkerFieldEvent {
    field: '$.heads[].sharding.marker'
    value: boolean
    index: number
  }

  export interface HoldMoreFieldEvent {
    field: '$.more'
    value: boolean
  }

  export function encode (obj: Partial<Hold>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Hold.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Hold>): Hold {
    return decodeMessage(buf, Hold.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Hold>): Generator<HoldSessionFieldEvent | HoldHeadsEpochFieldEvent | HoldHeadsLengthFieldEvent | HoldHeadsOpenFieldEvent | HoldHeadsFollowsEpochFieldEvent | HoldHeadsFollowsLengthFieldEvent | HoldHeadsShardingGenerationFieldEvent | HoldHeadsShardingShardsFieldEvent | HoldHeadsShardingWidestFieldEvent | HoldHeadsShardingDormantFieldEvent | HoldHeadsShardingMergeBelowFieldEvent | HoldHeadsShardingMarkerFieldEvent | HoldMoreFieldEvent> {
    return streamMessage(buf, Hold.codec(), opts)
  }
}

export interface Copy {
  session: number
  toRoot: boolean
  span?: Span
  trim?: Trim
}

export namespace Copy {
  let _codec: Codec<Copy>

  export const codec = (): Codec<Copy> => {
    if (_codec == null) {
      _codec = message<Copy>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.session != null && obj.session !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.session)
        }

        if ((obj.toRoot != null && obj.toRoot !== false)) {
          w.uint32(16)
          w.bool(obj.toRoot)
        }

        if (obj.span != null) {
          w.uint32(26)
          Span.codec().encode(obj.span, w)
        }

        if (obj.trim != null) {
          w.uint32(34)
          Trim.codec().encode(obj.trim, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          session: 0,
          toRoot: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.session = reader.uint64Number()
              break
            }
            case 2: {
              obj.toRoot = reader.bool()
              break
            }
            case 3: {
              obj.span = Span.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.span
              })
              break
            }
            case 4: {
              obj.trim = Trim.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.trim
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.session`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.toRoot`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              yield * Span.codec().stream(reader, reader.uint32(), `${prefix}.span`, {
                limits: opts.limits?.span
              })

              break
            }
            case 4: {
              yield * Trim.codec().stream(reader, reader.uint32(), `${prefix}.trim`, {
                limits: opts.limits?.trim
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CopySessionFieldEvent {
    field: '$.session'
    value: number
  }

  export interface CopyToRootFieldEvent {
    field: '$.toRoot'
    value: boolean
  }

  export interface CopySpanEpochFieldEvent {
    field: '$.span.epoch'
    value: string
  }

  export interface CopySpanFromFieldEvent {
    field: '$.span.from'
    value: number
  }

  export interface CopySpanToFieldEvent {
    field: '$.span.to'
    value: number
  }

  export interface CopySpanEntriesPositionFieldEvent {
    field: '$.span.entries[].position'
    value: number
    index: number
  }

  export interface CopySpanEntriesAgeMsFieldEvent {
    field: '$.span.entries[].ageMs'
    value: number
    index: number
  }

  export interface CopySpanEntriesBatchFieldEvent {
    field: '$.span.entries[].batch'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export interface CopySpanEntriesStampFieldEvent {
    field: '$.span.entries[].stamp'
    value: number
    index: number
  }

  export interface CopySpanEntriesLateFieldEvent {
    field: '$.span.entries[].late'
    value: boolean
    index: number
  }

  export interface CopyTrimToFieldEvent {
    field: '$.trim.to'
    value: number
  }

  export interface CopyTrimAgeMsFieldEvent {
    field: '$.trim.ageMs'
    value: number
  }

  export interface CopyTrimRestoredAgeMsFieldEvent {
    field: '$.trim.restoredAgeMs'
    value: number
  }

  export interface CopyTrimQuietMsFieldEvent {
    field: '$.trim.quietMs'
    value: number
  }

  export interface CopyTrimDamagedFieldEvent {
    field: '$.trim.damaged'
    value: boolean
  }

  export interface CopyTrimFedIndexFieldEvent {
    field: '$.trim.fed.index'
    value: string
  }

  export interface CopyTrimFedToFieldEvent {
    field: '$.trim.fed.to'
    value: number
  }

  export interface CopyTrimFollowsEpochFieldEvent {
    field: '$.trim.follows.epoch'
    value: string
  }

  export interface CopyTrimFollowsLengthFieldEvent {
    field: '$.trim.follows.length'
    value: number
  }

  export interface CopyTrimShardingGenerationFieldEvent {
    field: '$.trim.sharding.generation'
    value: number
  }

  export interface CopyTrimShardingShardsFieldEvent {
    field: '$.trim.sharding.shards'
    value: number
  }

  export interface CopyTrimShardingWidestFieldEvent {
    field: '$.trim.sharding.widest'
    value: number
  }

  export interface CopyTrimShardingDormantFieldEvent {
    field: '$.trim.sharding.dormant'
    value: boolean
  }

  export interface CopyTrimShardingMergeBelowFieldEvent {
    field: '$.trim.sharding.mergeBelow'
    value: number
  }

  export interface CopyTrimShardingMarkerFieldEvent {
    field: '$.trim.sharding.marker'
    value: boolean
  }

  export function encode (obj: Partial<Copy>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Copy.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Copy>): Copy {
    return decodeMessage(buf, Copy.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Copy>): Generator<CopySessionFieldEvent | CopyToRootFieldEvent | CopySpanEpochFieldEvent | CopySpanFromFieldEvent | CopySpanToFieldEvent | CopySpanEntriesPositionFieldEvent | CopySpanEntriesAgeMsFieldEvent | CopySpanEntriesBatchFieldEvent | CopySpanEntriesStampFieldEvent | CopySpanEntriesLateFieldEvent | CopyTrimToFieldEvent | CopyTrimAgeMsFieldEvent | CopyTrimRestoredAgeMsFieldEvent | CopyTrimQuietMsFieldEvent | CopyTrimDamagedFieldEvent | CopyTrimFedIndexFieldEvent | CopyTrimFedToFieldEvent | CopyTrimFollowsEpochFieldEvent | CopyTrimFollowsLengthFieldEvent | CopyTrimShardingGenerationFieldEvent | CopyTrimShardingShardsFieldEvent | CopyTrimShardingWidestFieldEvent | CopyTrimShardingDormantFieldEvent | CopyTrimShardingMergeBelowFieldEvent | CopyTrimShardingMarkerFieldEvent> {
    return streamMessage(buf, Copy.codec(), opts)
  }
}

export interface Copied {
  session: number
  toRoot: boolean
  epoch: string
  length: number
}

export namespace Copied {
  let _codec: Codec<Copied>

  export const codec = (): Codec<Copied> => {
    if (_codec == null) {
      _codec = message<Copied>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.session != null && obj.session !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.session)
        }

        if ((obj.toRoot != null && obj.toRoot !== false)) {
          w.uint32(16)
          w.bool(obj.toRoot)
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(26)
          w.string(obj.epoch)
        }

        if ((obj.length != null && obj.length !== 0)) {
          w.uint32(32)
          w.uint64Number(obj.length)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          session: 0,
          toRoot: false,
          epoch: '',
          length: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.session = reader.uint64Number()
              break
            }
            case 2: {
              obj.toRoot = reader.bool()
              break
            }
            case 3: {
              obj.epoch = reader.string()
              break
            }
            case 4: {
              obj.length = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.session`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.toRoot`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.length`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CopiedSessionFieldEvent {
    field: '$.session'
    value: number
  }

  export interface CopiedToRootFieldEvent {
    field: '$.toRoot'
    value: boolean
  }

  export interface CopiedEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface CopiedLengthFieldEvent {
    field: '$.length'
    value: number
  }

  export function encode (obj: Partial<Copied>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Copied.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Copied>): Copied {
    return decodeMessage(buf, Copied.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Copied>): Generator<CopiedSessionFieldEvent | CopiedToRootFieldEvent | CopiedEpochFieldEvent | CopiedLengthFieldEvent> {
    return streamMessage(buf, Copied.codec(), opts)
  }
}

export interface Mend {
  session: number
  toRoot: boolean
  epoch: string
  from: number
  to: number
}

export namespace Mend {
  let _codec: Codec<Mend>

  export const codec = (): Codec<Mend> => {
    if (_codec == null) {
      _codec = message<Mend>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.session != null && obj.session !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.session)
        }

        if ((obj.toRoot != null && obj.toRoot !== false)) {
          w.uint32(16)
          w.bool(obj.toRoot)
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(26)
          w.string(obj.epoch)
        }

        if ((obj.from != null && obj.from !== 0)) {
          w.uint32(32)
          w.uint64Number(obj.from)
        }

        if ((obj.to != null && obj.to !== 0)) {
          w.uint32(40)
          w.uint64Number(obj.to)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          session: 0,
          toRoot: false,
          epoch: '',
          from: 0,
          to: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.session = reader.uint64Number()
              break
            }
            case 2: {
              obj.toRoot = reader.bool()
              break
            }
            case 3: {
              obj.epoch = reader.string()
              break
            }
            case 4: {
              obj.from = reader.uint64Number()
              break
            }
            case 5: {
              obj.to = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.session`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.toRoot`,
                value: reader.bool()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.from`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.to`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface MendSessionFieldEvent {
    field: '$.session'
    value: number
  }

  export interface MendToRootFieldEvent {
    field: '$.toRoot'
    value: boolean
  }

  export interface MendEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface MendFromFieldEvent {
    field: '$.from'
    value: number
  }

  export interface MendToFieldEvent {
    field: '$.to'
    value: number
  }

  export function encode (obj: Partial<Mend>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Mend.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Mend>): Mend {
    return decodeMessage(buf, Mend.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Mend>): Generator<MendSessionFieldEvent | MendToRootFieldEvent | MendEpochFieldEvent | MendFromFieldEvent | MendToFieldEvent> {
    return streamMessage(buf, Mend.codec(), opts)
  }
}

export interface Release {
  session: number
  safe: boolean
}

export namespace Release {
  let _codec: Codec<Release>

  export const codec = (): Codec<Release> => {
    if (_codec == null) {
      _codec = message<Release>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.session != null && obj.session !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.session)
        }

        if ((obj.safe != null && obj.safe !== false)) {
          w.uint32(16)
          w.bool(obj.safe)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          session: 0,
          safe: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.session = reader.uint64Number()
              break
            }
            case 2: {
              obj.safe = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.session`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.safe`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface ReleaseSessionFieldEvent {
    field: '$.session'
    value: number
  }

  export interface ReleaseSafeFieldEvent {
    field: '$.safe'
    value: boolean
  }

  export function encode (obj: Partial<Release>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Release.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Release>): Release {
    return decodeMessage(buf, Release.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Release>): Generator<ReleaseSessionFieldEvent | ReleaseSafeFieldEvent> {
    return streamMessage(buf, Release.codec(), opts)
  }
}

export interface Decline {
  session: number
  limit?: string
}

export namespace Decline {
  let _codec: Codec<Decline>

  export const codec = (): Codec<Decline> => {
    if (_codec == null) {
      _codec = message<Decline>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.session != null && obj.session !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.session)
        }

        if (obj.limit != null) {
          w.uint32(18)
          w.string(obj.limit)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          session: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.session = reader.uint64Number()
              break
            }
            case 2: {
              obj.limit = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.session`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.limit`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface DeclineSessionFieldEvent {
    field: '$.session'
    value: number
  }

  export interface DeclineLimitFieldEvent {
    field: '$.limit'
    value: string
  }

  export function encode (obj: Partial<Decline>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Decline.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Decline>): Decline {
    return decodeMessage(buf, Decline.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Decline>): Generator<DeclineSessionFieldEvent | DeclineLimitFieldEvent> {
    return streamMessage(buf, Decline.codec(), opts)
  }
}

export interface Batch {
  header: Uint8Array<ArrayBuffer>
  signature: Uint8Array<ArrayBuffer>
  leaves: Uint8Array<ArrayBuffer>
  proof: Uint8Array<ArrayBuffer>
  root?: Uint8Array<ArrayBuffer>
}

export namespace Batch {
  let _codec: Codec<Batch>

  export const codec = (): Codec<Batch> => {
    if (_codec == null) {
      _codec = message<Batch>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.header != null && obj.header.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.header)
        }

        if ((obj.signature != null && obj.signature.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.signature)
        }

        if ((obj.leaves != null && obj.leaves.byteLength > 0)) {
          w.uint32(26)
          w.bytes(obj.leaves)
        }

        if ((obj.proof != null && obj.proof.byteLength > 0)) {
          w.uint32(34)
          w.bytes(obj.proof)
        }

        if (obj.root != null) {
          w.uint32(42)
          w.bytes(obj.root)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          header: uint8ArrayAlloc(0),
          signature: uint8ArrayAlloc(0),
          leaves: uint8ArrayAlloc(0),
          proof: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.header = reader.bytes()
              break
            }
            case 2: {
              obj.signature = reader.bytes()
              break
            }
            case 3: {
              obj.leaves = reader.bytes()
              break
            }
            case 4: {
              obj.proof = reader.bytes()
              break
            }
            case 5: {
              obj.root = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.header`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.signature`,
                value: reader.bytes()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.leaves`,
                value: reader.bytes()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.proof`,
                value: reader.bytes()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.root`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface BatchHeaderFieldEvent {
    field: '$.header'
    value: Uint8Array<ArrayBuffer>
  }

  export interface BatchSignatureFieldEvent {
    field: '$.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export interface BatchLeavesFieldEvent {
    field: '$.leaves'
    value: Uint8Array<ArrayBuffer>
  }

  export interface BatchProofFieldEvent {
    field: '$.proof'
    value: Uint8Array<ArrayBuffer>
  }

  export interface BatchRootFieldEvent {
    field: '$.root'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<Batch>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Batch.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Batch>): Batch {
    return decodeMessage(buf, Batch.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Batch>): Generator<BatchHeaderFieldEvent | BatchSignatureFieldEvent | BatchLeavesFieldEvent | BatchProofFieldEvent | BatchRootFieldEvent> {
    return streamMessage(buf, Batch.codec(), opts)
  }
}

export interface BatchHeader {
  domain: string
  publisher: string
  run: string
  first: number
  count: number
  timeMs: number
  schemaVersion: number
  indices: string[]
  digest?: Uint8Array<ArrayBuffer>
  ttlMs?: number
  setBackMs?: number
  inReplyTo?: string
  failed?: boolean
  purpose?: number
  attachment?: Attachment
}

export namespace BatchHeader {
  let _codec: Codec<BatchHeader>

  export const codec = (): Codec<BatchHeader> => {
    if (_codec == null) {
      _codec = message<BatchHeader>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.domain != null && obj.domain !== '')) {
          w.uint32(10)
          w.string(obj.domain)
        }

        if ((obj.publisher != null && obj.publisher !== '')) {
          w.uint32(18)
          w.string(obj.publisher)
        }

        if ((obj.run != null && obj.run !== '')) {
          w.uint32(26)
          w.string(obj.run)
        }

        if ((obj.first != null && obj.first !== 0)) {
          w.uint32(32)
          w.uint64Number(obj.first)
        }

        if ((obj.count != null && obj.count !== 0)) {
          w.uint32(40)
          w.uint32(obj.count)
        }

        if ((obj.timeMs != null && obj.timeMs !== 0)) {
          w.uint32(48)
          w.uint64Number(obj.timeMs)
        }

        if ((obj.schemaVersion != null && obj.schemaVersion !== 0)) {
          w.uint32(56)
          w.uint64Number(obj.schemaVersion)
        }

        if (obj.indices != null && obj.indices.length > 0) {
          for (const value of obj.indices) {
            w.uint32(66)
            w.string(value)
          }
        }

        if (obj.digest != null) {
          w.uint32(74)
          w.bytes(obj.digest)
        }

        if (obj.ttlMs != null) {
          w.uint32(80)
          w.uint64Number(obj.ttlMs)
        }

        if (obj.setBackMs != null) {
          w.uint32(88)
          w.uint32(obj.setBackMs)
        }

        if (obj.inReplyTo != null) {
          w.uint32(98)
          w.string(obj.inReplyTo)
        }

        if (obj.failed != null) {
          w.uint32(104)
          w.bool(obj.failed)
        }

        if (obj.purpose != null) {
          w.uint32(112)
          w.uint32(obj.purpose)
        }

        if (obj.attachment != null) {
          w.uint32(122)
          Attachment.codec().encode(obj.attachment, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          domain: '',
          publisher: '',
          run: '',
          first: 0,
          count: 0,
          timeMs: 0,
          schemaVersion: 0,
          indices: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.domain = reader.string()
              break
            }
            case 2: {
              obj.publisher = reader.string()
              break
            }
            case 3: {
              obj.run = reader.string()
              break
            }
            case 4: {
              obj.first = reader.uint64Number()
              break
            }
            case 5: {
              obj.count = reader.uint32()
              break
            }
            case 6: {
              obj.timeMs = reader.uint64Number()
              break
            }
            case 7: {
              obj.schemaVersion = reader.uint64Number()
              break
            }
            case 8: {
              if (opts.limits?.indices != null && obj.indices.length === opts.limits.indices) {
                throw new MaxLengthError('Decode error - repeated field "indices" had too many elements')
              }

              if (obj.indices.length === 8) {
                throw new MaxLengthError('Decode error - repeated field "indices" had too many elements')
              }

              obj.indices.push(reader.string())
              break
            }
            case 9: {
              obj.digest = reader.bytes()
              break
            }
            case 10: {
              obj.ttlMs = reader.uint64Number()
              break
            }
            case 11: {
              obj.setBackMs = reader.uint32()
              break
            }
            case 12: {
              obj.inReplyTo = reader.string()
              break
            }
            case 13: {
              obj.failed = reader.bool()
              break
            }
            case 14: {
              obj.purpose = reader.uint32()
              break
            }
            case 15: {
              obj.attachment = Attachment.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.attachment
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          indices: 8
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.domain`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.publisher`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.run`,
                value: reader.string()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.first`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.count`,
                value: reader.uint32()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.timeMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.schemaVersion`,
                value: reader.uint64Number()
              }
              break
            }
            case 8: {
              if (opts.limits?.indices != null && obj.indices === opts.limits.indices) {
                throw new MaxLengthError('Streaming decode error - repeated field "indices" had too many elements')
              }

              if (obj.indices === 8) {
                throw new MaxLengthError('Streaming decode error - repeated field "indices" had too many elements')
              }

              yield {
                field: `${prefix}.indices[]`,
                index: obj.indices,
                value: reader.string()
              }

              obj.indices++

              break
            }
            case 9: {
              yield {
                field: `${prefix}.digest`,
                value: reader.bytes()
              }
              break
            }
            case 10: {
              yield {
                field: `${prefix}.ttlMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 11: {
              yield {
                field: `${prefix}.setBackMs`,
                value: reader.uint32()
              }
              break
            }
            case 12: {
              yield {
                field: `${prefix}.inReplyTo`,
                value: reader.string()
              }
              break
            }
            case 13: {
              yield {
                field: `${prefix}.failed`,
                value: reader.bool()
              }
              break
            }
            case 14: {
              yield {
                field: `${prefix}.purpose`,
                value: reader.uint32()
              }
              break
            }
            case 15: {
              yield * Attachment.codec().stream(reader, reader.uint32(), `${prefix}.attachment`, {
                limits: opts.limits?.attachment
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface BatchHeaderDomainFieldEvent {
    field: '$.domain'
    value: string
  }

  export interface BatchHeaderPublisherFieldEvent {
    field: '$.publisher'
    value: string
  }

  export interface BatchHeaderRunFieldEvent {
    field: '$.run'
    value: string
  }

  export interface BatchHeaderFirstFieldEvent {
    field: '$.first'
    value: number
  }

  export interface BatchHeaderCountFieldEvent {
    field: '$.count'
    value: number
  }

  export interface BatchHeaderTimeMsFieldEvent {
    field: '$.timeMs'
    value: number
  }

  export interface BatchHeaderSchemaVersionFieldEvent {
    field: '$.schemaVersion'
    value: number
  }

  export interface BatchHeaderIndicesFieldEvent {
    field: '$.indices[]'
    index: number
    value: string
  }

  export interface BatchHeaderDigestFieldEvent {
    field: '$.digest'
    value: Uint8Array<ArrayBuffer>
  }

  export interface BatchHeaderTtlMsFieldEvent {
    field: '$.ttlMs'
    value: number
  }

  export interface BatchHeaderSetBackMsFieldEvent {
    field: '$.setBackMs'
    value: number
  }

  export interface BatchHeaderInReplyToFieldEvent {
    field: '$.inReplyTo'
    value: string
  }

  export interface BatchHeaderFailedFieldEvent {
    field: '$.failed'
    value: boolean
  }

  export interface BatchHeaderPurposeFieldEvent {
    field: '$.purpose'
    value: number
  }

  export interface BatchHeaderAttachmentIdFieldEvent {
    field: '$.attachment.id'
    value: string
  }

  export interface BatchHeaderAttachmentTimeMsFieldEvent {
    field: '$.attachment.timeMs'
    value: number
  }

  export interface BatchHeaderAttachmentSizeFieldEvent {
    field: '$.attachment.size'
    value: number
  }

  export interface BatchHeaderAttachmentStripesFieldEvent {
    field: '$.attachment.stripes'
    value: Uint8Array<ArrayBuffer>
  }

  export interface BatchHeaderAttachmentIsSealedFieldEvent {
    field: '$.attachment.isSealed'
    value: boolean
  }

  export function encode (obj: Partial<BatchHeader>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, BatchHeader.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<BatchHeader>): BatchHeader {
    return decodeMessage(buf, BatchHeader.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<BatchHeader>): Generator<BatchHeaderDomainFieldEvent | BatchHeaderPublisherFieldEvent | BatchHeaderRunFieldEvent | BatchHeaderFirstFieldEvent | BatchHeaderCountFieldEvent | BatchHeaderTimeMsFieldEvent | BatchHeaderSchemaVersionFieldEvent | BatchHeaderIndicesFieldEvent | BatchHeaderDigestFieldEvent | BatchHeaderTtlMsFieldEvent | BatchHeaderSetBackMsFieldEvent | BatchHeaderInReplyToFieldEvent | BatchHeaderFailedFieldEvent | BatchHeaderPurposeFieldEvent | BatchHeaderAttachmentIdFieldEvent | BatchHeaderAttachmentTimeMsFieldEvent | BatchHeaderAttachmentSizeFieldEvent | BatchHeaderAttachmentStripesFieldEvent | BatchHeaderAttachmentIsSealedFieldEvent> {
    return streamMessage(buf, BatchHeader.codec(), opts)
  }
}

export interface Attachment {
  id: string
  timeMs: number
  size: number
  stripes: Uint8Array<ArrayBuffer>
  isSealed: boolean
}

export namespace Attachment {
  let _codec: Codec<Attachment>

  export const codec = (): Codec<Attachment> => {
    if (_codec == null) {
      _codec = message<Attachment>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.id != null && obj.id !== '')) {
          w.uint32(10)
          w.string(obj.id)
        }

        if ((obj.timeMs != null && obj.timeMs !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.timeMs)
        }

        if ((obj.size != null && obj.size !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.size)
        }

        if ((obj.stripes != null && obj.stripes.byteLength > 0)) {
          w.uint32(34)
          w.bytes(obj.stripes)
        }

        if ((obj.isSealed != null && obj.isSealed !== false)) {
          w.uint32(40)
          w.bool(obj.isSealed)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          id: '',
          timeMs: 0,
          size: 0,
          stripes: uint8ArrayAlloc(0),
          isSealed: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.id = reader.string()
              break
            }
            case 2: {
              obj.timeMs = reader.uint64Number()
              break
            }
            case 3: {
              obj.size = reader.uint64Number()
              break
            }
            case 4: {
              obj.stripes = reader.bytes()
              break
            }
            case 5: {
              obj.isSealed = reader.bool()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.id`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.timeMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.size`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.stripes`,
                value: reader.bytes()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.isSealed`,
                value: reader.bool()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface AttachmentIdFieldEvent {
    field: '$.id'
    value: string
  }

  export interface AttachmentTimeMsFieldEvent {
    field: '$.timeMs'
    value: number
  }

  export interface AttachmentSizeFieldEvent {
    field: '$.size'
    value: number
  }

  export interface AttachmentStripesFieldEvent {
    field: '$.stripes'
    value: Uint8Array<ArrayBuffer>
  }

  export interface AttachmentIsSealedFieldEvent {
    field: '$.isSealed'
    value: boolean
  }

  export function encode (obj: Partial<Attachment>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Attachment.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Attachment>): Attachment {
    return decodeMessage(buf, Attachment.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Attachment>): Generator<AttachmentIdFieldEvent | AttachmentTimeMsFieldEvent | AttachmentSizeFieldEvent | AttachmentStripesFieldEvent | AttachmentIsSealedFieldEvent> {
    return streamMessage(buf, Attachment.codec(), opts)
  }
}

export interface SignedSchema {
  body: Uint8Array<ArrayBuffer>
  signature: Uint8Array<ArrayBuffer>
  hidden?: HiddenHistory
}

export namespace SignedSchema {
  let _codec: Codec<SignedSchema>

  export const codec = (): Codec<SignedSchema> => {
    if (_codec == null) {
      _codec = message<SignedSchema>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.body != null && obj.body.byteLength > 0)) {
          w.uint32(10)
          w.bytes(obj.body)
        }

        if ((obj.signature != null && obj.signature.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.signature)
        }

        if (obj.hidden != null) {
          w.uint32(26)
          HiddenHistory.codec().encode(obj.hidden, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          body: uint8ArrayAlloc(0),
          signature: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.body = reader.bytes()
              break
            }
            case 2: {
              obj.signature = reader.bytes()
              break
            }
            case 3: {
              obj.hidden = HiddenHistory.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.hidden
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.body`,
                value: reader.bytes()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.signature`,
                value: reader.bytes()
              }
              break
            }
            case 3: {
              yield * HiddenHistory.codec().stream(reader, reader.uint32(), `${prefix}.hidden`, {
                limits: opts.limits?.hidden
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SignedSchemaBodyFieldEvent {
    field: '$.body'
    value: Uint8Array<ArrayBuffer>
  }

  export interface SignedSchemaSignatureFieldEvent {
    field: '$.signature'
    value: Uint8Array<ArrayBuffer>
  }

  export interface SignedSchemaHiddenHistoryFieldEvent {
    field: '$.hidden.history'
    value: string
  }

  export interface SignedSchemaHiddenUntilMsFieldEvent {
    field: '$.hidden.untilMs'
    value: number
  }

  export function encode (obj: Partial<SignedSchema>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, SignedSchema.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SignedSchema>): SignedSchema {
    return decodeMessage(buf, SignedSchema.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SignedSchema>): Generator<SignedSchemaBodyFieldEvent | SignedSchemaSignatureFieldEvent | SignedSchemaHiddenHistoryFieldEvent | SignedSchemaHiddenUntilMsFieldEvent> {
    return streamMessage(buf, SignedSchema.codec(), opts)
  }
}

export interface HiddenHistory {
  history: string
  untilMs: number
}

export namespace HiddenHistory {
  let _codec: Codec<HiddenHistory>

  export const codec = (): Codec<HiddenHistory> => {
    if (_codec == null) {
      _codec = message<HiddenHistory>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.history != null && obj.history !== '')) {
          w.uint32(10)
          w.string(obj.history)
        }

        if ((obj.untilMs != null && obj.untilMs !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.untilMs)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          history: '',
          untilMs: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.history = reader.string()
              break
            }
            case 2: {
              obj.untilMs = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.history`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.untilMs`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface HiddenHistoryHistoryFieldEvent {
    field: '$.history'
    value: string
  }

  export interface HiddenHistoryUntilMsFieldEvent {
    field: '$.untilMs'
    value: number
  }

  export function encode (obj: Partial<HiddenHistory>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, HiddenHistory.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<HiddenHistory>): HiddenHistory {
    return decodeMessage(buf, HiddenHistory.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<HiddenHistory>): Generator<HiddenHistoryHistoryFieldEvent | HiddenHistoryUntilMsFieldEvent> {
    return streamMessage(buf, HiddenHistory.codec(), opts)
  }
}

export interface SchemaBody {
  schema: string
  former: FormerPublisher[]
  additions: string
}

export namespace SchemaBody {
  let _codec: Codec<SchemaBody>

  export const codec = (): Codec<SchemaBody> => {
    if (_codec == null) {
      _codec = message<SchemaBody>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.schema != null && obj.schema !== '')) {
          w.uint32(10)
          w.string(obj.schema)
        }

        if (obj.former != null && obj.former.length > 0) {
          for (const value of obj.former) {
            w.uint32(18)
            FormerPublisher.codec().encode(value, w)
          }
        }

        if ((obj.additions != null && obj.additions !== '')) {
          w.uint32(26)
          w.string(obj.additions)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          schema: '',
          former: [],
          additions: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.schema = reader.string()
              break
            }
            case 2: {
              if (opts.limits?.former != null && obj.former.length === opts.limits.former) {
                throw new MaxLengthError('Decode error - repeated field "former" had too many elements')
              }

              if (obj.former.length === 1024) {
                throw new MaxLengthError('Decode error - repeated field "former" had too many elements')
              }

              obj.former.push(FormerPublisher.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.former$
              }))
              break
            }
            case 3: {
              obj.additions = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          former: 1024
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.schema`,
                value: reader.string()
              }
              break
            }
            case 2: {
              if (opts.limits?.former != null && obj.former === opts.limits.former) {
                throw new MaxLengthError('Streaming decode error - repeated field "former" had too many elements')
              }

              if (obj.former === 1024) {
                throw new MaxLengthError('Streaming decode error - repeated field "former" had too many elements')
              }

              for (const evt of FormerPublisher.codec().stream(reader, reader.uint32(), `${prefix}.former[]`, {
                limits: opts.limits?.former$
              })) {
                yield {
                  ...evt,
                  index: obj.former
                }
              }

              obj.former++

              break
            }
            case 3: {
              yield {
                field: `${prefix}.additions`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SchemaBodySchemaFieldEvent {
    field: '$.schema'
    value: string
  }

  export interface SchemaBodyFormerPublisherFieldEvent {
    field: '$.former[].publisher'
    value: string
    index: number
  }

  export interface SchemaBodyFormerRemovedInVersionFieldEvent {
    field: '$.former[].removedInVersion'
    value: number
    index: number
  }

  export interface SchemaBodyFormerRemovedAtMsFieldEvent {
    field: '$.former[].removedAtMs'
    value: number
    index: number
  }

  export interface SchemaBodyAdditionsFieldEvent {
    field: '$.additions'
    value: string
  }

  export function encode (obj: Partial<SchemaBody>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, SchemaBody.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SchemaBody>): SchemaBody {
    return decodeMessage(buf, SchemaBody.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SchemaBody>): Generator<SchemaBodySchemaFieldEvent | SchemaBodyFormerPublisherFieldEvent | SchemaBodyFormerRemovedInVersionFieldEvent | SchemaBodyFormerRemovedAtMsFieldEvent | SchemaBodyAdditionsFieldEvent> {
    return streamMessage(buf, SchemaBody.codec(), opts)
  }
}

export interface FormerPublisher {
  publisher: string
  removedInVersion: number
  removedAtMs: number
}

export namespace FormerPublisher {
  let _codec: Codec<FormerPublisher>

  export const codec = (): Codec<FormerPublisher> => {
    if (_codec == null) {
      _codec = message<FormerPublisher>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.publisher != null && obj.publisher !== '')) {
          w.uint32(10)
          w.string(obj.publisher)
        }

        if ((obj.removedInVersion != null && obj.removedInVersion !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.removedInVersion)
        }

        if ((obj.removedAtMs != null && obj.removedAtMs !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.removedAtMs)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          publisher: '',
          removedInVersion: 0,
          removedAtMs: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.publisher = reader.string()
              break
            }
            case 2: {
              obj.removedInVersion = reader.uint64Number()
              break
            }
            case 3: {
              obj.removedAtMs = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.publisher`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.removedInVersion`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.removedAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface FormerPublisherPublisherFieldEvent {
    field: '$.publisher'
    value: string
  }

  export interface FormerPublisherRemovedInVersionFieldEvent {
    field: '$.removedInVersion'
    value: number
  }

  export interface FormerPublisherRemovedAtMsFieldEvent {
    field: '$.removedAtMs'
    value: number
  }

  export function encode (obj: Partial<FormerPublisher>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, FormerPublisher.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<FormerPublisher>): FormerPublisher {
    return decodeMessage(buf, FormerPublisher.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<FormerPublisher>): Generator<FormerPublisherPublisherFieldEvent | FormerPublisherRemovedInVersionFieldEvent | FormerPublisherRemovedAtMsFieldEvent> {
    return streamMessage(buf, FormerPublisher.codec(), opts)
  }
}

export interface StoredSegment {
  length: number
  trimmedTo: number
  trimmedAtMs: number
  fed?: Fed
  filledTo?: number
  holes: StoredHole[]
  follows?: LogEnd
  sharding?: Sharding
}

export namespace StoredSegment {
  let _codec: Codec<StoredSegment>

  export const codec = (): Codec<StoredSegment> => {
    if (_codec == null) {
      _codec = message<StoredSegment>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.length != null && obj.length !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.length)
        }

        if ((obj.trimmedTo != null && obj.trimmedTo !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.trimmedTo)
        }

        if ((obj.trimmedAtMs != null && obj.trimmedAtMs !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.trimmedAtMs)
        }

        if (obj.fed != null) {
          w.uint32(34)
          Fed.codec().encode(obj.fed, w)
        }

        if (obj.filledTo != null) {
          w.uint32(40)
          w.uint64Number(obj.filledTo)
        }

        if (obj.holes != null && obj.holes.length > 0) {
          for (const value of obj.holes) {
            w.uint32(50)
            StoredHole.codec().encode(value, w)
          }
        }

        if (obj.follows != null) {
          w.uint32(58)
          LogEnd.codec().encode(obj.follows, w)
        }

        if (obj.sharding != null) {
          w.uint32(66)
          Sharding.codec().encode(obj.sharding, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          length: 0,
          trimmedTo: 0,
          trimmedAtMs: 0,
          holes: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.length = reader.uint64Number()
              break
            }
            case 2: {
              obj.trimmedTo = reader.uint64Number()
              break
            }
            case 3: {
              obj.trimmedAtMs = reader.uint64Number()
              break
            }
            case 4: {
              obj.fed = Fed.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.fed
              })
              break
            }
            case 5: {
              obj.filledTo = reader.uint64Number()
              break
            }
            case 6: {
              if (opts.limits?.holes != null && obj.holes.length === opts.limits.holes) {
                throw new MaxLengthError('Decode error - repeated field "holes" had too many elements')
              }

              obj.holes.push(StoredHole.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.holes$
              }))
              break
            }
            case 7: {
              obj.follows = LogEnd.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.follows
              })
              break
            }
            case 8: {
              obj.sharding = Sharding.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.sharding
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          holes: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.length`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.trimmedTo`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.trimmedAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield * Fed.codec().stream(reader, reader.uint32(), `${prefix}.fed`, {
                limits: opts.limits?.fed
              })

              break
            }
            case 5: {
              yield {
                field: `${prefix}.filledTo`,
                value: reader.uint64Number()
              }
              break
            }
            case 6: {
              if (opts.limits?.holes != null && obj.holes === opts.limits.holes) {
                throw new MaxLengthError('Streaming decode error - repeated field "holes" had too many elements')
              }

              for (const evt of StoredHole.codec().stream(reader, reader.uint32(), `${prefix}.holes[]`, {
                limits: opts.limits?.holes$
              })) {
                yield {
                  ...evt,
                  index: obj.holes
                }
              }

              obj.holes++

              break
            }
            case 7: {
              yield * LogEnd.codec().stream(reader, reader.uint32(), `${prefix}.follows`, {
                limits: opts.limits?.follows
              })

              break
            }
            case 8: {
              yield * Sharding.codec().stream(reader, reader.uint32(), `${prefix}.sharding`, {
                limits: opts.limits?.sharding
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StoredSegmentLengthFieldEvent {
    field: '$.length'
    value: number
  }

  export interface StoredSegmentTrimmedToFieldEvent {
    field: '$.trimmedTo'
    value: number
  }

  export interface StoredSegmentTrimmedAtMsFieldEvent {
    field: '$.trimmedAtMs'
    value: number
  }

  export interface StoredSegmentFedIndexFieldEvent {
    field: '$.fed.index'
    value: string
  }

  export interface StoredSegmentFedToFieldEvent {
    field: '$.fed.to'
    value: number
  }

  export interface StoredSegmentFilledToFieldEvent {
    field: '$.filledTo'
    value: number
  }

  export interface StoredSegmentHolesFromFieldEvent {
    field: '$.holes[].from'
    value: number
    index: number
  }

  export interface StoredSegmentHolesToFieldEvent {
    field: '$.holes[].to'
    value: number
    index: number
  }

  export interface StoredSegmentHolesNewestAtMsFieldEvent {
    field: '$.holes[].newestAtMs'
    value: number
    index: number
  }

  export interface StoredSegmentFollowsEpochFieldEvent {
    field: '$.follows.epoch'
    value: string
  }

  export interface StoredSegmentFollowsLengthFieldEvent {
    field: '$.follows.length'
    value: number
  }

  export interface StoredSegmentShardingGenerationFieldEvent {
    field: '$.sharding.generation'
    value: number
  }

  export interface StoredSegmentShardingShardsFieldEvent {
    field: '$.sharding.shards'
    value: number
  }

  export interface StoredSegmentShardingWidestFieldEvent {
    field: '$.sharding.widest'
    value: number
  }

  export interface StoredSegmentShardingDormantFieldEvent {
    field: '$.sharding.dormant'
    value: boolean
  }

  export interface StoredSegmentShardingMergeBelowFieldEvent {
    field: '$.sharding.mergeBelow'
    value: number
  }

  export interface StoredSegmentShardingMarkerFieldEvent {
    field: '$.sharding.marker'
    value: boolean
  }

  export function encode (obj: Partial<StoredSegment>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, StoredSegment.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredSegment>): StoredSegment {
    return decodeMessage(buf, StoredSegment.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredSegment>): Generator<StoredSegmentLengthFieldEvent | StoredSegmentTrimmedToFieldEvent | StoredSegmentTrimmedAtMsFieldEvent | StoredSegmentFedIndexFieldEvent | StoredSegmentFedToFieldEvent | StoredSegmentFilledToFieldEvent | StoredSegmentHolesFromFieldEvent | StoredSegmentHolesToFieldEvent | StoredSegmentHolesNewestAtMsFieldEvent | StoredSegmentFollowsEpochFieldEvent | StoredSegmentFollowsLengthFieldEvent | StoredSegmentShardingGenerationFieldEvent | StoredSegmentShardingShardsFieldEvent | StoredSegmentShardingWidestFieldEvent | StoredSegmentShardingDormantFieldEvent | StoredSegmentShardingMergeBelowFieldEvent | StoredSegmentShardingMarkerFieldEvent> {
    return streamMessage(buf, StoredSegment.codec(), opts)
  }
}

export interface StoredHole {
  from: number
  to: number
  newestAtMs: number
}

export namespace StoredHole {
  let _codec: Codec<StoredHole>

  export const codec = (): Codec<StoredHole> => {
    if (_codec == null) {
      _codec = message<StoredHole>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.from != null && obj.from !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.from)
        }

        if ((obj.to != null && obj.to !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.to)
        }

        if ((obj.newestAtMs != null && obj.newestAtMs !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.newestAtMs)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          from: 0,
          to: 0,
          newestAtMs: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.from = reader.uint64Number()
              break
            }
            case 2: {
              obj.to = reader.uint64Number()
              break
            }
            case 3: {
              obj.newestAtMs = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.from`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.to`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.newestAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StoredHoleFromFieldEvent {
    field: '$.from'
    value: number
  }

  export interface StoredHoleToFieldEvent {
    field: '$.to'
    value: number
  }

  export interface StoredHoleNewestAtMsFieldEvent {
    field: '$.newestAtMs'
    value: number
  }

  export function encode (obj: Partial<StoredHole>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, StoredHole.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredHole>): StoredHole {
    return decodeMessage(buf, StoredHole.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredHole>): Generator<StoredHoleFromFieldEvent | StoredHoleToFieldEvent | StoredHoleNewestAtMsFieldEvent> {
    return streamMessage(buf, StoredHole.codec(), opts)
  }
}

export interface StoredEntry {
  appendedAtMs: number
  batch: Uint8Array<ArrayBuffer>
}

export namespace StoredEntry {
  let _codec: Codec<StoredEntry>

  export const codec = (): Codec<StoredEntry> => {
    if (_codec == null) {
      _codec = message<StoredEntry>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.appendedAtMs != null && obj.appendedAtMs !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.appendedAtMs)
        }

        if ((obj.batch != null && obj.batch.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.batch)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          appendedAtMs: 0,
          batch: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.appendedAtMs = reader.uint64Number()
              break
            }
            case 2: {
              obj.batch = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.appendedAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.batch`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StoredEntryAppendedAtMsFieldEvent {
    field: '$.appendedAtMs'
    value: number
  }

  export interface StoredEntryBatchFieldEvent {
    field: '$.batch'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<StoredEntry>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, StoredEntry.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredEntry>): StoredEntry {
    return decodeMessage(buf, StoredEntry.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredEntry>): Generator<StoredEntryAppendedAtMsFieldEvent | StoredEntryBatchFieldEvent> {
    return streamMessage(buf, StoredEntry.codec(), opts)
  }
}

export interface StoredFile {
  domain: string
  index: string
  number: number
  epoch: string
  blocks: StoredBlock[]
  sealed: boolean
  retired: boolean
  oldestAtMs: number
  draft: boolean
  ttlMs?: number
}

export namespace StoredFile {
  let _codec: Codec<StoredFile>

  export const codec = (): Codec<StoredFile> => {
    if (_codec == null) {
      _codec = message<StoredFile>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.domain != null && obj.domain !== '')) {
          w.uint32(10)
          w.string(obj.domain)
        }

        if ((obj.index != null && obj.index !== '')) {
          w.uint32(18)
          w.string(obj.index)
        }

        if ((obj.number != null && obj.number !== 0)) {
          w.uint32(24)
          w.uint32(obj.number)
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(34)
          w.string(obj.epoch)
        }

        if (obj.blocks != null && obj.blocks.length > 0) {
          for (const value of obj.blocks) {
            w.uint32(42)
            StoredBlock.codec().encode(value, w)
          }
        }

        if ((obj.sealed != null && obj.sealed !== false)) {
          w.uint32(48)
          w.bool(obj.sealed)
        }

        if ((obj.retired != null && obj.retired !== false)) {
          w.uint32(56)
          w.bool(obj.retired)
        }

        if ((obj.oldestAtMs != null && obj.oldestAtMs !== 0)) {
          w.uint32(64)
          w.uint64Number(obj.oldestAtMs)
        }

        if ((obj.draft != null && obj.draft !== false)) {
          w.uint32(80)
          w.bool(obj.draft)
        }

        if (obj.ttlMs != null) {
          w.uint32(72)
          w.uint64Number(obj.ttlMs)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          domain: '',
          index: '',
          number: 0,
          epoch: '',
          blocks: [],
          sealed: false,
          retired: false,
          oldestAtMs: 0,
          draft: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.domain = reader.string()
              break
            }
            case 2: {
              obj.index = reader.string()
              break
            }
            case 3: {
              obj.number = reader.uint32()
              break
            }
            case 4: {
              obj.epoch = reader.string()
              break
            }
            case 5: {
              if (opts.limits?.blocks != null && obj.blocks.length === opts.limits.blocks) {
                throw new MaxLengthError('Decode error - repeated field "blocks" had too many elements')
              }

              obj.blocks.push(StoredBlock.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.blocks$
              }))
              break
            }
            case 6: {
              obj.sealed = reader.bool()
              break
            }
            case 7: {
              obj.retired = reader.bool()
              break
            }
            case 8: {
              obj.oldestAtMs = reader.uint64Number()
              break
            }
            case 10: {
              obj.draft = reader.bool()
              break
            }
            case 9: {
              obj.ttlMs = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          blocks: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.domain`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.index`,
                value: reader.string()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.number`,
                value: reader.uint32()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 5: {
              if (opts.limits?.blocks != null && obj.blocks === opts.limits.blocks) {
                throw new MaxLengthError('Streaming decode error - repeated field "blocks" had too many elements')
              }

              for (const evt of StoredBlock.codec().stream(reader, reader.uint32(), `${prefix}.blocks[]`, {
                limits: opts.limits?.blocks$
              })) {
                yield {
                  ...evt,
                  index: obj.blocks
                }
              }

              obj.blocks++

              break
            }
            case 6: {
              yield {
                field: `${prefix}.sealed`,
                value: reader.bool()
              }
              break
            }
            case 7: {
              yield {
                field: `${prefix}.retired`,
                value: reader.bool()
              }
              break
            }
            case 8: {
              yield {
                field: `${prefix}.oldestAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 10: {
              yield {
                field: `${prefix}.draft`,
                value: reader.bool()
              }
              break
            }
            case 9: {
              yield {
                field: `${prefix}.ttlMs`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StoredFileDomainFieldEvent {
    field: '$.domain'
    value: string
  }

  export interface StoredFileIndexFieldEvent {
    field: '$.index'
    value: string
  }

  export interface StoredFileNumberFieldEvent {
    field: '$.number'
    value: number
  }

  export interface StoredFileEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface StoredFileBlocksFromFieldEvent {
    field: '$.blocks[].from'
    value: number
    index: number
  }

  export interface StoredFileBlocksToFieldEvent {
    field: '$.blocks[].to'
    value: number
    index: number
  }

  export interface StoredFileBlocksOffsetFieldEvent {
    field: '$.blocks[].offset'
    value: number
    index: number
  }

  export interface StoredFileBlocksBytesFieldEvent {
    field: '$.blocks[].bytes'
    value: number
    index: number
  }

  export interface StoredFileBlocksEntriesFieldEvent {
    field: '$.blocks[].entries'
    value: number
    index: number
  }

  export interface StoredFileBlocksNewestAtMsFieldEvent {
    field: '$.blocks[].newestAtMs'
    value: number
    index: number
  }

  export interface StoredFileBlocksSummaryEventsFieldEvent {
    field: '$.blocks[].summary.events'
    value: number
    index: number
  }

  export interface StoredFileBlocksSummaryLeastTimeMsFieldEvent {
    field: '$.blocks[].summary.leastTimeMs'
    value: number
    index: number
  }

  export interface StoredFileBlocksSummaryGreatestTimeMsFieldEvent {
    field: '$.blocks[].summary.greatestTimeMs'
    value: number
    index: number
  }

  export interface StoredFileBlocksSummaryStretchesFromFieldEvent {
    field: '$.blocks[].summary.stretches[].from'
    value: string
    index: number
  }

  export interface StoredFileBlocksSummaryStretchesToFieldEvent {
    field: '$.blocks[].summary.stretches[].to'
    value: string
    index: number
  }

  export interface StoredFileBlocksSummaryRangesFieldEvent {
    field: '$.blocks[].summary.ranges'
    value: string
    index: number
  }

  export interface StoredFileSealedFieldEvent {
    field: '$.sealed'
    value: boolean
  }

  export interface StoredFileRetiredFieldEvent {
    field: '$.retired'
    value: boolean
  }

  export interface StoredFileOldestAtMsFieldEvent {
    field: '$.oldestAtMs'
    value: number
  }

  export interface StoredFileDraftFieldEvent {
    field: '$.draft'
    value: boolean
  }

  export interface StoredFileTtlMsFieldEvent {
    field: '$.ttlMs'
    value: number
  }

  export function encode (obj: Partial<StoredFile>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, StoredFile.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredFile>): StoredFile {
    return decodeMessage(buf, StoredFile.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredFile>): Generator<StoredFileDomainFieldEvent | StoredFileIndexFieldEvent | StoredFileNumberFieldEvent | StoredFileEpochFieldEvent | StoredFileBlocksFromFieldEvent | StoredFileBlocksToFieldEvent | StoredFileBlocksOffsetFieldEvent | StoredFileBlocksBytesFieldEvent | StoredFileBlocksEntriesFieldEvent | StoredFileBlocksNewestAtMsFieldEvent | StoredFileBlocksSummaryEventsFieldEvent | StoredFileBlocksSummaryLeastTimeMsFieldEvent | StoredFileBlocksSummaryGreatestTimeMsFieldEvent | StoredFileBlocksSummaryStretchesFromFieldEvent | StoredFileBlocksSummaryStretchesToFieldEvent | StoredFileBlocksSummaryRangesFieldEvent | StoredFileSealedFieldEvent | StoredFileRetiredFieldEvent | StoredFileOldestAtMsFieldEvent | StoredFileDraftFieldEvent | StoredFileTtlMsFieldEvent> {
    return streamMessage(buf, StoredFile.codec(), opts)
  }
}

export interface StoredBlock {
  from: number
  to: number
  offset: number
  bytes: number
  entries: number
  newestAtMs: number
  summary?: StoredSummary
}

export namespace StoredBlock {
  let _codec: Codec<StoredBlock>

  export const codec = (): Codec<StoredBlock> => {
    if (_codec == null) {
      _codec = message<StoredBlock>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.from != null && obj.from !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.from)
        }

        if ((obj.to != null && obj.to !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.to)
        }

        if ((obj.offset != null && obj.offset !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.offset)
        }

        if ((obj.bytes != null && obj.bytes !== 0)) {
          w.uint32(32)
          w.uint64Number(obj.bytes)
        }

        if ((obj.entries != null && obj.entries !== 0)) {
          w.uint32(40)
          w.uint32(obj.entries)
        }

        if ((obj.newestAtMs != null && obj.newestAtMs !== 0)) {
          w.uint32(48)
          w.uint64Number(obj.newestAtMs)
        }

        if (obj.summary != null) {
          w.uint32(58)
          StoredSummary.codec().encode(obj.summary, w)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          from: 0,
          to: 0,
          offset: 0,
          bytes: 0,
          entries: 0,
          newestAtMs: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.from = reader.uint64Number()
              break
            }
            case 2: {
              obj.to = reader.uint64Number()
              break
            }
            case 3: {
              obj.offset = reader.uint64Number()
              break
            }
            case 4: {
              obj.bytes = reader.uint64Number()
              break
            }
            case 5: {
              obj.entries = reader.uint32()
              break
            }
            case 6: {
              obj.newestAtMs = reader.uint64Number()
              break
            }
            case 7: {
              obj.summary = StoredSummary.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.summary
              })
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.from`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.to`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.offset`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.bytes`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.entries`,
                value: reader.uint32()
              }
              break
            }
            case 6: {
              yield {
                field: `${prefix}.newestAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 7: {
              yield * StoredSummary.codec().stream(reader, reader.uint32(), `${prefix}.summary`, {
                limits: opts.limits?.summary
              })

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StoredBlockFromFieldEvent {
    field: '$.from'
    value: number
  }

  export interface StoredBlockToFieldEvent {
    field: '$.to'
    value: number
  }

  export interface StoredBlockOffsetFieldEvent {
    field: '$.offset'
    value: number
  }

  export interface StoredBlockBytesFieldEvent {
    field: '$.bytes'
    value: number
  }

  export interface StoredBlockEntriesFieldEvent {
    field: '$.entries'
    value: number
  }

  export interface StoredBlockNewestAtMsFieldEvent {
    field: '$.newestAtMs'
    value: number
  }

  export interface StoredBlockSummaryEventsFieldEvent {
    field: '$.summary.events'
    value: number
  }

  export interface StoredBlockSummaryLeastTimeMsFieldEvent {
    field: '$.summary.leastTimeMs'
    value: number
  }

  export interface StoredBlockSummaryGreatestTimeMsFieldEvent {
    field: '$.summary.greatestTimeMs'
    value: number
  }

  export interface StoredBlockSummaryStretchesFromFieldEvent {
    field: '$.summary.stretches[].from'
    value: string
    index: number
  }

  export interface StoredBlockSummaryStretchesToFieldEvent {
    field: '$.summary.stretches[].to'
    value: string
    index: number
  }

  export interface StoredBlockSummaryRangesFieldEvent {
    field: '$.summary.ranges'
    value: string
  }

  export function encode (obj: Partial<StoredBlock>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, StoredBlock.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredBlock>): StoredBlock {
    return decodeMessage(buf, StoredBlock.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredBlock>): Generator<StoredBlockFromFieldEvent | StoredBlockToFieldEvent | StoredBlockOffsetFieldEvent | StoredBlockBytesFieldEvent | StoredBlockEntriesFieldEvent | StoredBlockNewestAtMsFieldEvent | StoredBlockSummaryEventsFieldEvent | StoredBlockSummaryLeastTimeMsFieldEvent | StoredBlockSummaryGreatestTimeMsFieldEvent | StoredBlockSummaryStretchesFromFieldEvent | StoredBlockSummaryStretchesToFieldEvent | StoredBlockSummaryRangesFieldEvent> {
    return streamMessage(buf, StoredBlock.codec(), opts)
  }
}

export interface StoredSummary {
  events: number
  leastTimeMs: number
  greatestTimeMs: number
  stretches: Places[]
  ranges: string
}

export namespace StoredSummary {
  let _codec: Codec<StoredSummary>

  export const codec = (): Codec<StoredSummary> => {
    if (_codec == null) {
      _codec = message<StoredSummary>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.events != null && obj.events !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.events)
        }

        if ((obj.leastTimeMs != null && obj.leastTimeMs !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.leastTimeMs)
        }

        if ((obj.greatestTimeMs != null && obj.greatestTimeMs !== 0)) {
          w.uint32(24)
          w.uint64Number(obj.greatestTimeMs)
        }

        if (obj.stretches != null && obj.stretches.length > 0) {
          for (const value of obj.stretches) {
            w.uint32(34)
            Places.codec().encode(value, w)
          }
        }

        if ((obj.ranges != null && obj.ranges !== '')) {
          w.uint32(42)
          w.string(obj.ranges)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          events: 0,
          leastTimeMs: 0,
          greatestTimeMs: 0,
          stretches: [],
          ranges: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.events = reader.uint64Number()
              break
            }
            case 2: {
              obj.leastTimeMs = reader.uint64Number()
              break
            }
            case 3: {
              obj.greatestTimeMs = reader.uint64Number()
              break
            }
            case 4: {
              if (opts.limits?.stretches != null && obj.stretches.length === opts.limits.stretches) {
                throw new MaxLengthError('Decode error - repeated field "stretches" had too many elements')
              }

              obj.stretches.push(Places.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.stretches$
              }))
              break
            }
            case 5: {
              obj.ranges = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          stretches: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.events`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.leastTimeMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.greatestTimeMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 4: {
              if (opts.limits?.stretches != null && obj.stretches === opts.limits.stretches) {
                throw new MaxLengthError('Streaming decode error - repeated field "stretches" had too many elements')
              }

              for (const evt of Places.codec().stream(reader, reader.uint32(), `${prefix}.stretches[]`, {
                limits: opts.limits?.stretches$
              })) {
                yield {
                  ...evt,
                  index: obj.stretches
                }
              }

              obj.stretches++

              break
            }
            case 5: {
              yield {
                field: `${prefix}.ranges`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StoredSummaryEventsFieldEvent {
    field: '$.events'
    value: number
  }

  export interface StoredSummaryLeastTimeMsFieldEvent {
    field: '$.leastTimeMs'
    value: number
  }

  export interface StoredSummaryGreatestTimeMsFieldEvent {
    field: '$.greatestTimeMs'
    value: number
  }

  export interface StoredSummaryStretchesFromFieldEvent {
    field: '$.stretches[].from'
    value: string
    index: number
  }

  export interface StoredSummaryStretchesToFieldEvent {
    field: '$.stretches[].to'
    value: string
    index: number
  }

  export interface StoredSummaryRangesFieldEvent {
    field: '$.ranges'
    value: string
  }

  export function encode (obj: Partial<StoredSummary>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, StoredSummary.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredSummary>): StoredSummary {
    return decodeMessage(buf, StoredSummary.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredSummary>): Generator<StoredSummaryEventsFieldEvent | StoredSummaryLeastTimeMsFieldEvent | StoredSummaryGreatestTimeMsFieldEvent | StoredSummaryStretchesFromFieldEvent | StoredSummaryStretchesToFieldEvent | StoredSummaryRangesFieldEvent> {
    return streamMessage(buf, StoredSummary.codec(), opts)
  }
}

export interface Places {
  from: string
  to: string
}

export namespace Places {
  let _codec: Codec<Places>

  export const codec = (): Codec<Places> => {
    if (_codec == null) {
      _codec = message<Places>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.from != null && obj.from !== '')) {
          w.uint32(10)
          w.string(obj.from)
        }

        if ((obj.to != null && obj.to !== '')) {
          w.uint32(18)
          w.string(obj.to)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          from: '',
          to: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.from = reader.string()
              break
            }
            case 2: {
              obj.to = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.from`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.to`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PlacesFromFieldEvent {
    field: '$.from'
    value: string
  }

  export interface PlacesToFieldEvent {
    field: '$.to'
    value: string
  }

  export function encode (obj: Partial<Places>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Places.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Places>): Places {
    return decodeMessage(buf, Places.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Places>): Generator<PlacesFromFieldEvent | PlacesToFieldEvent> {
    return streamMessage(buf, Places.codec(), opts)
  }
}

export interface StoredPeers {
  contacts: Contact[]
  present: PresentPeer[]
}

export namespace StoredPeers {
  let _codec: Codec<StoredPeers>

  export const codec = (): Codec<StoredPeers> => {
    if (_codec == null) {
      _codec = message<StoredPeers>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if (obj.contacts != null && obj.contacts.length > 0) {
          for (const value of obj.contacts) {
            w.uint32(10)
            Contact.codec().encode(value, w)
          }
        }

        if (obj.present != null && obj.present.length > 0) {
          for (const value of obj.present) {
            w.uint32(18)
            PresentPeer.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          contacts: [],
          present: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.contacts != null && obj.contacts.length === opts.limits.contacts) {
                throw new MaxLengthError('Decode error - repeated field "contacts" had too many elements')
              }

              obj.contacts.push(Contact.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.contacts$
              }))
              break
            }
            case 2: {
              if (opts.limits?.present != null && obj.present.length === opts.limits.present) {
                throw new MaxLengthError('Decode error - repeated field "present" had too many elements')
              }

              obj.present.push(PresentPeer.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.present$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          contacts: 0,
          present: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              if (opts.limits?.contacts != null && obj.contacts === opts.limits.contacts) {
                throw new MaxLengthError('Streaming decode error - repeated field "contacts" had too many elements')
              }

              for (const evt of Contact.codec().stream(reader, reader.uint32(), `${prefix}.contacts[]`, {
                limits: opts.limits?.contacts$
              })) {
                yield {
                  ...evt,
                  index: obj.contacts
                }
              }

              obj.contacts++

              break
            }
            case 2: {
              if (opts.limits?.present != null && obj.present === opts.limits.present) {
                throw new MaxLengthError('Streaming decode error - repeated field "present" had too many elements')
              }

              for (const evt of PresentPeer.codec().stream(reader, reader.uint32(), `${prefix}.present[]`, {
                limits: opts.limits?.present$
              })) {
                yield {
                  ...evt,
                  index: obj.present
                }
              }

              obj.present++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface StoredPeersContactsPeerFieldEvent {
    field: '$.contacts[].peer'
    value: string
    index: number
  }

  export interface StoredPeersContactsAddressesFieldEvent {
    field: '$.contacts[].addresses[]'
    index: number
    value: string
  }

  export interface StoredPeersPresentPeerFieldEvent {
    field: '$.present[].peer'
    value: string
    index: number
  }

  export interface StoredPeersPresentIncarnationFieldEvent {
    field: '$.present[].incarnation'
    value: string
    index: number
  }

  export function encode (obj: Partial<StoredPeers>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, StoredPeers.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredPeers>): StoredPeers {
    return decodeMessage(buf, StoredPeers.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<StoredPeers>): Generator<StoredPeersContactsPeerFieldEvent | StoredPeersContactsAddressesFieldEvent | StoredPeersPresentPeerFieldEvent | StoredPeersPresentIncarnationFieldEvent> {
    return streamMessage(buf, StoredPeers.codec(), opts)
  }
}

export interface PresentPeer {
  peer: string
  incarnation: string
}

export namespace PresentPeer {
  let _codec: Codec<PresentPeer>

  export const codec = (): Codec<PresentPeer> => {
    if (_codec == null) {
      _codec = message<PresentPeer>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.peer != null && obj.peer !== '')) {
          w.uint32(10)
          w.string(obj.peer)
        }

        if ((obj.incarnation != null && obj.incarnation !== '')) {
          w.uint32(18)
          w.string(obj.incarnation)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          peer: '',
          incarnation: ''
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.peer = reader.string()
              break
            }
            case 2: {
              obj.incarnation = reader.string()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.peer`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.incarnation`,
                value: reader.string()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PresentPeerPeerFieldEvent {
    field: '$.peer'
    value: string
  }

  export interface PresentPeerIncarnationFieldEvent {
    field: '$.incarnation'
    value: string
  }

  export function encode (obj: Partial<PresentPeer>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, PresentPeer.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<PresentPeer>): PresentPeer {
    return decodeMessage(buf, PresentPeer.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<PresentPeer>): Generator<PresentPeerPeerFieldEvent | PresentPeerIncarnationFieldEvent> {
    return streamMessage(buf, PresentPeer.codec(), opts)
  }
}

export interface Position {
  startedAtMs: number
  sinceMs?: number
  latestPending: boolean
  cells: CellPosition[]
  seen: SeenRun[]
}

export namespace Position {
  let _codec: Codec<Position>

  export const codec = (): Codec<Position> => {
    if (_codec == null) {
      _codec = message<Position>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.startedAtMs != null && obj.startedAtMs !== 0)) {
          w.uint32(8)
          w.uint64Number(obj.startedAtMs)
        }

        if (obj.sinceMs != null) {
          w.uint32(16)
          w.uint64Number(obj.sinceMs)
        }

        if ((obj.latestPending != null && obj.latestPending !== false)) {
          w.uint32(24)
          w.bool(obj.latestPending)
        }

        if (obj.cells != null && obj.cells.length > 0) {
          for (const value of obj.cells) {
            w.uint32(34)
            CellPosition.codec().encode(value, w)
          }
        }

        if (obj.seen != null && obj.seen.length > 0) {
          for (const value of obj.seen) {
            w.uint32(42)
            SeenRun.codec().encode(value, w)
          }
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          startedAtMs: 0,
          latestPending: false,
          cells: [],
          seen: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.startedAtMs = reader.uint64Number()
              break
            }
            case 2: {
              obj.sinceMs = reader.uint64Number()
              break
            }
            case 3: {
              obj.latestPending = reader.bool()
              break
            }
            case 4: {
              if (opts.limits?.cells != null && obj.cells.length === opts.limits.cells) {
                throw new MaxLengthError('Decode error - repeated field "cells" had too many elements')
              }

              obj.cells.push(CellPosition.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.cells$
              }))
              break
            }
            case 5: {
              if (opts.limits?.seen != null && obj.seen.length === opts.limits.seen) {
                throw new MaxLengthError('Decode error - repeated field "seen" had too many elements')
              }

              obj.seen.push(SeenRun.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.seen$
              }))
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          cells: 0,
          seen: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.startedAtMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.sinceMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.latestPending`,
                value: reader.bool()
              }
              break
            }
            case 4: {
              if (opts.limits?.cells != null && obj.cells === opts.limits.cells) {
                throw new MaxLengthError('Streaming decode error - repeated field "cells" had too many elements')
              }

              for (const evt of CellPosition.codec().stream(reader, reader.uint32(), `${prefix}.cells[]`, {
                limits: opts.limits?.cells$
              })) {
                yield {
                  ...evt,
                  index: obj.cells
                }
              }

              obj.cells++

              break
            }
            case 5: {
              if (opts.limits?.seen != null && obj.seen === opts.limits.seen) {
                throw new MaxLengthError('Streaming decode error - repeated field "seen" had too many elements')
              }

              for (const evt of SeenRun.codec().stream(reader, reader.uint32(), `${prefix}.seen[]`, {
                limits: opts.limits?.seen$
              })) {
                yield {
                  ...evt,
                  index: obj.seen
                }
              }

              obj.seen++

              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface PositionStartedAtMsFieldEvent {
    field: '$.startedAtMs'
    value: number
  }

  export interface PositionSinceMsFieldEvent {
    field: '$.sinceMs'
    value: number
  }

  export interface PositionLatestPendingFieldEvent {
    field: '$.latestPending'
    value: boolean
  }

  export interface PositionCellsNumberFieldEvent {
    field: '$.cells[].number'
    value: number
    index: number
  }

  export interface PositionCellsCursorsEpochFieldEvent {
    field: '$.cells[].cursors[].epoch'
    value: string
    index: number
  }

  export interface PositionCellsCursorsLengthFieldEvent {
    field: '$.cells[].cursors[].length'
    value: number
    index: number
  }

  export interface PositionCellsCursorsOpenFieldEvent {
    field: '$.cells[].cursors[].open'
    value: boolean
    index: number
  }

  export interface PositionCellsCursorsWaitedMsFieldEvent {
    field: '$.cells[].cursors[].waitedMs'
    value: number
    index: number
  }

  export interface PositionCellsCursorsKnownFieldEvent {
    field: '$.cells[].cursors[].known'
    value: number
    index: number
  }

  export interface PositionCellsFloorFieldEvent {
    field: '$.cells[].floor'
    value: string
    index: number
  }

  export interface PositionCellsGenerationFieldEvent {
    field: '$.cells[].generation'
    value: number
    index: number
  }

  export interface PositionSeenSourceFieldEvent {
    field: '$.seen[].source'
    value: string
    index: number
  }

  export interface PositionSeenWordsFieldEvent {
    field: '$.seen[].words'
    value: Uint8Array<ArrayBuffer>
    index: number
  }

  export function encode (obj: Partial<Position>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, Position.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Position>): Position {
    return decodeMessage(buf, Position.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<Position>): Generator<PositionStartedAtMsFieldEvent | PositionSinceMsFieldEvent | PositionLatestPendingFieldEvent | PositionCellsNumberFieldEvent | PositionCellsCursorsEpochFieldEvent | PositionCellsCursorsLengthFieldEvent | PositionCellsCursorsOpenFieldEvent | PositionCellsCursorsWaitedMsFieldEvent | PositionCellsCursorsKnownFieldEvent | PositionCellsFloorFieldEvent | PositionCellsGenerationFieldEvent | PositionSeenSourceFieldEvent | PositionSeenWordsFieldEvent> {
    return streamMessage(buf, Position.codec(), opts)
  }
}

export interface CellPosition {
  number: number
  cursors: KeptMark[]
  floor?: string
  generation?: number
}

export namespace CellPosition {
  let _codec: Codec<CellPosition>

  export const codec = (): Codec<CellPosition> => {
    if (_codec == null) {
      _codec = message<CellPosition>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.number != null && obj.number !== 0)) {
          w.uint32(8)
          w.uint32(obj.number)
        }

        if (obj.cursors != null && obj.cursors.length > 0) {
          for (const value of obj.cursors) {
            w.uint32(18)
            KeptMark.codec().encode(value, w)
          }
        }

        if (obj.floor != null) {
          w.uint32(26)
          w.string(obj.floor)
        }

        if (obj.generation != null) {
          w.uint32(32)
          w.uint64Number(obj.generation)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          number: 0,
          cursors: []
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.number = reader.uint32()
              break
            }
            case 2: {
              if (opts.limits?.cursors != null && obj.cursors.length === opts.limits.cursors) {
                throw new MaxLengthError('Decode error - repeated field "cursors" had too many elements')
              }

              obj.cursors.push(KeptMark.codec().decode(reader, reader.uint32(), {
                limits: opts.limits?.cursors$
              }))
              break
            }
            case 3: {
              obj.floor = reader.string()
              break
            }
            case 4: {
              obj.generation = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const obj = {
          cursors: 0
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.number`,
                value: reader.uint32()
              }
              break
            }
            case 2: {
              if (opts.limits?.cursors != null && obj.cursors === opts.limits.cursors) {
                throw new MaxLengthError('Streaming decode error - repeated field "cursors" had too many elements')
              }

              for (const evt of KeptMark.codec().stream(reader, reader.uint32(), `${prefix}.cursors[]`, {
                limits: opts.limits?.cursors$
              })) {
                yield {
                  ...evt,
                  index: obj.cursors
                }
              }

              obj.cursors++

              break
            }
            case 3: {
              yield {
                field: `${prefix}.floor`,
                value: reader.string()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.generation`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface CellPositionNumberFieldEvent {
    field: '$.number'
    value: number
  }

  export interface CellPositionCursorsEpochFieldEvent {
    field: '$.cursors[].epoch'
    value: string
    index: number
  }

  export interface CellPositionCursorsLengthFieldEvent {
    field: '$.cursors[].length'
    value: number
    index: number
  }

  export interface CellPositionCursorsOpenFieldEvent {
    field: '$.cursors[].open'
    value: boolean
    index: number
  }

  export interface CellPositionCursorsWaitedMsFieldEvent {
    field: '$.cursors[].waitedMs'
    value: number
    index: number
  }

  export interface CellPositionCursorsKnownFieldEvent {
    field: '$.cursors[].known'
    value: number
    index: number
  }

  export interface CellPositionFloorFieldEvent {
    field: '$.floor'
    value: string
  }

  export interface CellPositionGenerationFieldEvent {
    field: '$.generation'
    value: number
  }

  export function encode (obj: Partial<CellPosition>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, CellPosition.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<CellPosition>): CellPosition {
    return decodeMessage(buf, CellPosition.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<CellPosition>): Generator<CellPositionNumberFieldEvent | CellPositionCursorsEpochFieldEvent | CellPositionCursorsLengthFieldEvent | CellPositionCursorsOpenFieldEvent | CellPositionCursorsWaitedMsFieldEvent | CellPositionCursorsKnownFieldEvent | CellPositionFloorFieldEvent | CellPositionGenerationFieldEvent> {
    return streamMessage(buf, CellPosition.codec(), opts)
  }
}

export interface KeptMark {
  epoch: string
  length: number
  open: boolean
  waitedMs?: number
  known?: number
}

export namespace KeptMark {
  let _codec: Codec<KeptMark>

  export const codec = (): Codec<KeptMark> => {
    if (_codec == null) {
      _codec = message<KeptMark>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.epoch != null && obj.epoch !== '')) {
          w.uint32(10)
          w.string(obj.epoch)
        }

        if ((obj.length != null && obj.length !== 0)) {
          w.uint32(16)
          w.uint64Number(obj.length)
        }

        if ((obj.open != null && obj.open !== false)) {
          w.uint32(24)
          w.bool(obj.open)
        }

        if (obj.waitedMs != null) {
          w.uint32(32)
          w.uint64Number(obj.waitedMs)
        }

        if (obj.known != null) {
          w.uint32(40)
          w.uint64Number(obj.known)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          epoch: '',
          length: 0,
          open: false
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.epoch = reader.string()
              break
            }
            case 2: {
              obj.length = reader.uint64Number()
              break
            }
            case 3: {
              obj.open = reader.bool()
              break
            }
            case 4: {
              obj.waitedMs = reader.uint64Number()
              break
            }
            case 5: {
              obj.known = reader.uint64Number()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.epoch`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.length`,
                value: reader.uint64Number()
              }
              break
            }
            case 3: {
              yield {
                field: `${prefix}.open`,
                value: reader.bool()
              }
              break
            }
            case 4: {
              yield {
                field: `${prefix}.waitedMs`,
                value: reader.uint64Number()
              }
              break
            }
            case 5: {
              yield {
                field: `${prefix}.known`,
                value: reader.uint64Number()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface KeptMarkEpochFieldEvent {
    field: '$.epoch'
    value: string
  }

  export interface KeptMarkLengthFieldEvent {
    field: '$.length'
    value: number
  }

  export interface KeptMarkOpenFieldEvent {
    field: '$.open'
    value: boolean
  }

  export interface KeptMarkWaitedMsFieldEvent {
    field: '$.waitedMs'
    value: number
  }

  export interface KeptMarkKnownFieldEvent {
    field: '$.known'
    value: number
  }

  export function encode (obj: Partial<KeptMark>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, KeptMark.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<KeptMark>): KeptMark {
    return decodeMessage(buf, KeptMark.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<KeptMark>): Generator<KeptMarkEpochFieldEvent | KeptMarkLengthFieldEvent | KeptMarkOpenFieldEvent | KeptMarkWaitedMsFieldEvent | KeptMarkKnownFieldEvent> {
    return streamMessage(buf, KeptMark.codec(), opts)
  }
}

export interface SeenRun {
  source: string
  words: Uint8Array<ArrayBuffer>
}

export namespace SeenRun {
  let _codec: Codec<SeenRun>

  export const codec = (): Codec<SeenRun> => {
    if (_codec == null) {
      _codec = message<SeenRun>((obj, w, opts = {}) => {
        if (opts.lengthDelimited !== false) {
          w.fork()
        }

        if ((obj.source != null && obj.source !== '')) {
          w.uint32(10)
          w.string(obj.source)
        }

        if ((obj.words != null && obj.words.byteLength > 0)) {
          w.uint32(18)
          w.bytes(obj.words)
        }

        if (opts.lengthDelimited !== false) {
          w.ldelim()
        }
      }, (reader, length, opts = {}) => {
        const obj: any = {
          source: '',
          words: uint8ArrayAlloc(0)
        }

        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              obj.source = reader.string()
              break
            }
            case 2: {
              obj.words = reader.bytes()
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }

        return obj
      }, function * (reader, length, prefix, opts = {}) {
        const end = length == null ? reader.len : reader.pos + length

        while (reader.pos < end) {
          const tag = reader.uint32()

          switch (tag >>> 3) {
            case 1: {
              yield {
                field: `${prefix}.source`,
                value: reader.string()
              }
              break
            }
            case 2: {
              yield {
                field: `${prefix}.words`,
                value: reader.bytes()
              }
              break
            }
            default: {
              reader.skipType(tag & 7)
              break
            }
          }
        }
      })
    }

    return _codec
  }

  export interface SeenRunSourceFieldEvent {
    field: '$.source'
    value: string
  }

  export interface SeenRunWordsFieldEvent {
    field: '$.words'
    value: Uint8Array<ArrayBuffer>
  }

  export function encode (obj: Partial<SeenRun>): Uint8Array<ArrayBuffer> {
    return encodeMessage(obj, SeenRun.codec())
  }

  export function decode (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SeenRun>): SeenRun {
    return decodeMessage(buf, SeenRun.codec(), opts)
  }

  export function stream (buf: Uint8Array | Uint8ArrayList, opts?: DecodeOptions<SeenRun>): Generator<SeenRunSourceFieldEvent | SeenRunWordsFieldEvent> {
    return streamMessage(buf, SeenRun.codec(), opts)
  }
}
