import type { Effect, Input } from '@siftcast/multicast'
import { messageOf } from '@siftcast/schema'
import { GroupCommit } from '../store/group-commit.js'
import type { PeerStore } from '../store/store.js'

type DiskEffect = Extract<Effect, { type: 'store' | 'read' | 'recovered' }>

/** Carries out the core's effects on its store. */
export class Disk {
  private readonly commits: GroupCommit
  private readonly recovered = Promise.withResolvers<undefined>()

  constructor(
    private readonly store: PeerStore,
    private readonly input: (input: Input) => void,
  ) {
    this.commits = new GroupCommit(store)
  }

  /** Tells the core what is stored, and resolves once it may start. */
  async recover(): Promise<void> {
    for await (const records of this.store.pages()) this.input({ type: 'restore', records })
    this.input({ type: 'recover', files: await this.store.files() })
    await this.recovered.promise
  }

  perform(effect: DiskEffect): void {
    switch (effect.type) {
      case 'store': {
        const { write } = effect
        return void this.commits.commit(effect.records, effect.files).then(
          () => this.input({ type: 'stored', write }),
          (error: unknown) => this.input({ type: 'stored', write, error: messageOf(error) }),
        )
      }
      case 'read': {
        const { read } = effect
        return void this.store.read(effect.file, effect.offset, effect.length).then(
          (bytes) => this.input({ type: 'read', read, bytes }),
          (error: unknown) => {
            // A start fails, where a running peer tries again.
            this.recovered.reject(error)
            this.input({ type: 'read', read, bytes: new Uint8Array(), error: messageOf(error) })
          },
        )
      }
      case 'recovered':
        return this.recovered.resolve(undefined)
    }
  }

  /** The store stays locked until its last write is over. */
  close(): Promise<void> {
    return this.commits.close()
  }
}
