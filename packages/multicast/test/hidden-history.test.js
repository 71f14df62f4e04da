import { schemaOf } from '@siftcast/schema'
import { expect } from 'chai'
import { SchemaBody } from '../dist/format/generated/siftcast.js'
import { ProtocolError } from '../dist/index.js'
import { SchemaRecord } from '../dist/model/schema-record.js'
import { signerOf } from './signer.js'

const DAY_MS = 86_400_000
const NOW_MS = Date.UTC(2030, 0, 1)

describe('the note of a hidden history', () => {
  let recordOf
  before(async () => {
    const { cryptography } = await signerOf(1)
    recordOf = (definition, hidden) => {
      const { signed } = SchemaRecord.create(cryptography, schemaOf({ name: 'x', ...definition }), undefined, NOW_MS)
      return SchemaRecord.verify(cryptography, { ...signed, hidden })
    }
  })

  it("changes neither the schema's bytes nor its rank", () => {
    const bare = recordOf({ version: 2 })
    const noted = bare.succeeding(recordOf({ history: '7d' }), NOW_MS)

    expect(noted.signed).to.eql({ ...bare.signed, hidden: { history: '{"age":"7d"}', untilMs: NOW_MS + DAY_MS } })
    expect(SchemaBody.decode(noted.signed.body).additions).to.equal('')
    expect([noted.digest, noted.beats(bare), bare.beats(noted), noted.beats(noted)]).to.eql([
      bare.digest,
      true,
      false,
      false,
    ])
  })

  it("from another peer lasts a day at most, and does not replace this peer's own", () => {
    const told = recordOf({ version: 2 }, { history: '{"bytes":"1B"}', untilMs: NOW_MS + 9 * DAY_MS })

    expect(told.succeeding(undefined, NOW_MS).hidden.untilMs).to.equal(NOW_MS + DAY_MS)
    expect(told.succeeding(recordOf({ history: '7d' }), NOW_MS).keptHistory(NOW_MS)).to.include({ bytes: undefined })
  })

  it('is not renewed by further versions with no history', () => {
    const second = recordOf({ version: 2 }).succeeding(recordOf({ history: '7d' }), NOW_MS)
    for (const days of [0.5, 2])
      expect(recordOf({ version: 3 }).succeeding(second, NOW_MS + days * DAY_MS).hidden).to.eql(second.hidden)
  })

  it('is refused if it is malformed, too long, or beside a history', () => {
    for (const history of ['', '{', 'false', '{"age":"0"}', '{"later":1}', `{}${' '.repeat(300_000)}`])
      expect(() => recordOf({}, { history, untilMs: 0 })).to.throw(ProtocolError)
    expect(() => recordOf({ history: '1h' }, { history: '{}', untilMs: 0 })).to.throw(ProtocolError)
  })
})
