import { Downloads } from '../attachment/downloads.js'
import { Uploads } from '../attachment/uploads.js'
import type { Feeds } from '../delivery/feeds.js'
import { GroupCalls } from '../group/group-calls.js'
import { Groups } from '../group/groups.js'
import { Members } from '../group/members.js'
import type { Publisher } from '../publish/publisher.js'
import type { Logs } from '../replica/logs.js'
import { Channels } from '../routing/channels.js'
import type { Overlay } from '../routing/overlay.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { WorkInput } from '../runtime/inputs.js'
import type { Schemas } from '../schemas/schemas.js'
import { Anycast } from '../service/anycast.js'
import { Letters } from '../service/letters.js'
import { Requester } from '../service/requester.js'
import { Servers } from '../service/servers.js'
import type { Trees } from '../tree/trees.js'

export interface WorkParts {
  context: Context
  overlay: Overlay
  requests: Requests
  trees: Trees
  schemas: Schemas
  logs: Logs
  publisher: Publisher
  feeds: Feeds
}

/** Wires together the parts for sharing work: requests, groups and attachments. */
export class Work {
  readonly anycast: Anycast
  readonly groups: Groups
  readonly channels: Channels
  private readonly requester: Requester
  private readonly servers: Servers
  private readonly members: Members
  private readonly groupCalls: GroupCalls
  private readonly uploads: Uploads
  private readonly downloads: Downloads

  constructor({ context, overlay, requests, trees, schemas, logs, publisher, feeds }: WorkParts) {
    const { known } = schemas
    const letters = new Letters(context)
    this.anycast = new Anycast(context, overlay, requests, trees)
    this.requester = new Requester(context, known, requests, letters)
    this.servers = new Servers({ context, schemas: known, overlay, trees, letters })
    this.groups = new Groups(context, schemas, logs, letters, feeds)
    this.channels = new Channels(context, overlay, this.groups.accept)
    this.members = new Members({ context, schemas: known, channels: this.channels, letters })
    this.groupCalls = new GroupCalls(context, known, requests, letters)
    this.uploads = new Uploads(context, known, requests, publisher)
    this.downloads = new Downloads(context, requests)
  }

  apply(input: WorkInput): void {
    switch (input.type) {
      case 'request':
        return this.requester.request(input.call, input.domain, input.event, input.timeoutMs)
      case 'abandon':
        return this.requester.abandon(input.call)
      case 'serve':
        return this.servers.add(input.domain, input)
      case 'unserve':
        return this.servers.remove(input.server)
      case 'respond':
        return this.servers.respond(input.request, input.event, input.failed)
      case 'consume':
        return this.members.add(input)
      case 'take':
        return this.members.get(input.member)?.take()
      case 'stopTaking':
        return this.members.get(input.member)?.stopTaking()
      case 'settle':
        return this.members.get(input.member)?.settle(input)
      case 'leave':
        return this.members.get(input.member)?.leave()
      case 'askGroups':
        return this.groupCalls.add(input)
      case 'attach':
        return this.uploads.begin(input.call, input.domain)
      case 'storePiece':
        return this.uploads.store(input)
      case 'readPiece':
        return this.downloads.read(input)
    }
  }

  onSchema(domain: string): void {
    for (const part of [this.servers, this.members, this.groups]) part.onSchema(domain)
  }

  tick(): void {
    const { servers, groups, channels, members, groupCalls, uploads, downloads } = this
    for (const part of [servers, groups, channels, members, groupCalls, uploads, downloads]) part.tick()
  }

  stop(failure: Failure): void {
    const { requester, servers, members, groups, groupCalls, uploads, downloads } = this
    for (const part of [requester, servers, members, groups, groupCalls, uploads, downloads]) part.stop(failure)
  }
}
