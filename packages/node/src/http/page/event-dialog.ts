import { type Child, find, html, onAction, show } from './elements.js'
import { indented } from './json-text.js'
import { pagesOf } from './paging.js'
import { base64Bytes, instant, size } from './quantities.js'
import { eventsIn } from './rows.js'
import { type State, state, update } from './state.js'

const dialog = find('event', HTMLDialogElement)

/** As text if it is that, and else as the base64 that it came in. */
function readable(base64: string): { form: string; text: string } {
  try {
    const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes)
    if (!/[^\P{Cc}\t\n\r]/u.test(text)) return { form: 'text', text }
  } catch {
    // It is not UTF-8.
  }
  return { form: 'base64', text: base64 }
}

/** Through the `copy` event, since a page that is served over plain HTTP has no `navigator.clipboard`. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', fill)
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  const isCopied = document.execCommand('copy')
  document.removeEventListener('copy', fill)
  return isCopied
}

export function enableDialog(): void {
  onAction('open', (key) => update({ opened: eventsIn(pagesOf(state())?.rows ?? []).find((row) => row.key === key) }))
  onAction('close', () => dialog.close())
  dialog.addEventListener('close', () => update({ opened: undefined, copyNote: '' }))
  onAction('copy', (part) => {
    const { opened } = state()
    if (opened === undefined) return
    const isCopied = copy(part === 'JSON' ? opened.json : readable(opened.envelope.payload ?? '').text)
    update({ copyNote: isCopied ? `Copied the ${part}` : 'The browser refused; select the text instead' })
  })
}

function section(part: string, note: string, text: string): Child[] {
  const button = html('button', { type: 'button', 'data-action': 'copy', 'data-value': part }, `Copy ${part}`)
  return [
    html('div', { class: 'bar' }, html('h3', {}, note), button),
    html('pre', { id: `event-${part.toLowerCase()}` }, ...isolated(text)),
  ]
}

/** Each string keeps its direction to itself, or right-to-left text would swap the names and values around it. */
function isolated(text: string): Child[] {
  const lines = text.split(/(?<=\n|": )/)
  // A node for each would be too many for a large event.
  return lines.length > 5000 ? [text] : lines.map((line) => html('bdi', { dir: 'ltr' }, line))
}

export function showDialog({ opened, copyNote }: Pick<State, 'opened' | 'copyNote'>): void {
  if (opened === undefined) return
  const { id, publisher, time, payload, attachment } = opened.envelope
  const facts = {
    Publisher: publisher,
    Time: instant(time),
    Id: id,
    ...(attachment && { Attachment: size(attachment.size) }),
  }
  const terms = Object.entries(facts).flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)])
  const parts = [html('dl', { class: 'facts' }, ...terms), ...section('JSON', 'Data', indented(opened.json))]
  if (payload !== null) {
    const { form, text } = readable(payload)
    parts.push(...section('payload', `Payload, ${size(base64Bytes(payload))} as ${form}`, text))
  }
  show('event-parts', ...parts)
  show('copy-note', copyNote)
  if (!dialog.open) dialog.showModal()
}
