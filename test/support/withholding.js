// Makes a peer withhold events, from the outside. In all else it runs the real core, so it looks healthy.

export const MANNERS = {
  /** It acknowledges, and neither copies nor passes on; the same, and denies having the events; or it only copies. */
  root: ['hoards', 'forgets', 'omits'],
  /** It confirms copies, and shows no events. Asked for a receipt, it signs any, signs none, or is silent. */
  holder: ['signs', 'denies', 'mute'],
  /** It leaves events out of spans and pages. It may also swallow the requests that it should pass on, or answer them falsely. */
  forwarder: ['drops', 'swallows', 'lies'],
}

/** `manner` has one of `MANNERS` for each role in which `core` is to withhold. With `every`, only each so-manieth entry goes. */
export function withhold(core, { root, holder, forwarder, every = 1 }) {
  const isRootOf = (cell) => !cell.tapped && core.overlay.routeTo(cell) === 'root'
  const thin = (span) => ({ ...span, entries: span.entries.filter(({ position }) => position % every !== 0) })
  const dropsFrom = (cell) => (isRootOf(cell) ? root : forwarder) !== undefined

  const handle = core.handle.bind(core)
  const tamper = (message) => {
    const isHoarded = message.type === 'copy' && (message.toRoot ? holder : root && root !== 'omits')
    const isDropped = message.type === 'span' && dropsFrom(message.cell)
    return isHoarded || isDropped ? { ...message, span: thin(message.span) } : message
  }
  core.handle = (input, now) =>
    handle(input, now).map((effect) =>
      effect.type === 'send' ? { ...effect, message: tamper(effect.message) } : effect,
    )

  const { requests, witness } = core
  const route = requests.route.bind(requests)
  requests.route = (cell, question, respond, asker) => {
    if (asker === undefined) return route(cell, question, respond, asker)
    const isOwn = question.type === 'audit' ? isAddressedTo(core, question) : core.overlay.routeTo(cell) === 'root'
    if (!isOwn && forwarder === 'swallows') return undefined
    const lie = !isOwn && forwarder === 'lies' ? falseAnswerTo(question) : undefined
    if (lie !== undefined) return respond(lie)
    const thinned = (answer) => (answer.type === 'page' ? { ...answer, span: thin(answer.span) } : answer)
    return route(cell, question, dropsFrom(cell) ? (answer) => respond(thinned(answer)) : respond, asker)
  }

  const [testify, holds, sift] = ['testify', 'holds', 'sift'].map((name) => witness[name].bind(witness))
  witness.testify = (cell, ...rest) => {
    const manner = isRootOf(cell) ? root : holder
    if (manner === 'mute') return
    const denies = manner === 'forgets' || manner === 'denies'
    witness.holds = (...asked) => manner === 'signs' || (!denies && holds(...asked))
    witness.sift = (span, ...more) => sift(manner ? thin(span) : span, ...more)
    testify(cell, ...rest)
  }
}

function isAddressedTo({ context }, { toward }) {
  return context.position.startsWith(String.fromCharCode(...toward))
}

function falseAnswerTo({ type, epoch, from, to }) {
  if (type === 'publish') return { type: 'held', subscribers: true }
  if (type === 'pull') return { type: 'page', span: { epoch, from, to, entries: [] }, trim: { to: 0, ageMs: 0 } }
  if (type === 'audit') return { type: 'testimony', statement: new Uint8Array(0), signature: new Uint8Array(64) }
  return undefined
}
