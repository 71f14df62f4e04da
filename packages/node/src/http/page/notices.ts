import { type Child, html, show, userText } from './elements.js'
import { counted } from './quantities.js'
import { Fault } from './requests.js'
import type { State, Watch } from './state.js'

const MAX_SUGGESTED = 8

const notice = (tone: 'warning' | 'error', ...parts: Child[]): HTMLElement =>
  html('div', { class: `notice ${tone}` }, ...parts)

const failure = (lead: string, { message, caret }: Fault): HTMLElement =>
  notice('error', lead, message, ...(caret === undefined ? [] : [html('pre', { tabindex: 0 }, caret)]))

function* ofWatch(watch: Watch, known: string[]): Generator<HTMLElement> {
  const { query, phase, fault, past, gaps, lastGap, warnings, isUnknown } = watch
  if (fault !== undefined) yield failure(phase === 'stopped' ? 'The watch has ended: ' : 'Reconnecting: ', fault)
  if (past instanceof Fault) yield failure('The stored events could not be read: ', past)
  if (isUnknown && phase !== 'stopped') {
    const others = known
      .slice(0, MAX_SUGGESTED)
      .flatMap((name, at) => [at === 0 ? ' This peer knows ' : ', ', userText(name)])
    const reason = ': it has no schema, and no event of it has come here.'
    yield notice('warning', 'Nothing is known of the domain ', userText(query.domain), reason, ...others)
  }
  if (lastGap !== undefined) yield notice('warning', `${counted(gaps, 'gap')}. Events may be missing: ${lastGap}`)
  for (const warning of warnings) yield notice('warning', warning)
}

/** Each follows from the state, so it goes when its cause does. */
export function showNotices({
  overview,
  attempt,
  watch,
  pause,
}: Pick<State, 'overview' | 'attempt' | 'watch' | 'pause'>): void {
  const notices = watch === undefined ? [] : [...ofWatch(watch, overview?.domains.map(({ name }) => name) ?? [])]
  if (pause?.fault !== undefined) notices.push(failure('The older events could not be read: ', pause.fault))
  if (attempt?.fault !== undefined) notices.unshift(failure('', attempt.fault))
  if (attempt?.phase === 'offered') {
    const name = userText(attempt.query.domain)
    notices.unshift(
      notice('warning', 'The link names ', name, ', which this peer has not opened. Press Watch to open it.'),
    )
  }
  show('notices', ...notices)
}
