import type { Gap } from '../../api/domain.js'
import type { Failure } from '../failure.js'
import { find, html, show } from './elements.js'
import { messagesOf, type StreamMessage } from './event-stream.js'
import { eventTable } from './event-table.js'
import { counted } from './quantities.js'

const MAX_ROWS = 100
const MAX_NOTICES = 5
const REDRAW_MS = 200

const domainInput = find('domain', HTMLInputElement)
const filterInput = find('filter', HTMLInputElement)
const stopButton = find('stop', HTMLButtonElement)

/** One run of the form: a stream from the gateway, and what the page shows of it. */
class Watch {
  private readonly stopping = new AbortController()
  private readonly columnNames = new Set<string>()
  private state: 'subscribing' | 'live' | 'stopped' = 'subscribing'
  private newestFirst: string[] = []
  private received = 0
  private redraw: ReturnType<typeof setTimeout> | undefined

  async run(domain: string, filter: string): Promise<void> {
    const { signal } = this.stopping
    show('notices')
    for (const input of [domainInput, filterInput]) input.ariaInvalid = null
    this.draw()
    try {
      const route = `domains/${encodeURIComponent(domain)}/events?${new URLSearchParams({ filter }).toString()}`
      const response = await fetch(new URL(route, location.origin + location.pathname), { signal })
      if (!response.ok || response.body === null) this.fail(((await response.json()) as { error: Failure }).error)
      else for await (const messages of messagesOf(response.body)) this.receive(messages)
    } catch {
      if (!signal.aborted) notify('error', 'The peer does not answer. Check that it runs, and press Watch again.')
    }
    this.stop()
  }

  stop(): void {
    if (this.state === 'stopped') return
    this.state = 'stopped'
    this.stopping.abort()
    this.draw()
  }

  private receive(messages: StreamMessage[]): void {
    if (this.state === 'stopped') return
    const events = messages.filter(({ type }) => type === 'message').map(({ data }) => data)
    this.received += events.length
    this.newestFirst = [...events.reverse(), ...this.newestFirst].slice(0, MAX_ROWS)
    for (const { type, data } of messages) {
      if (type === 'failure') this.fail(JSON.parse(data) as Failure)
      if (type === 'gap') notify('warning', `Events may be missing: ${(JSON.parse(data) as Gap).reason}`)
      if (type === 'warning') notify('warning', (JSON.parse(data) as { message: string }).message)
      if (type !== 'subscribed') continue
      this.state = 'live'
      for (const warning of (JSON.parse(data) as { warnings: string[] }).warnings) notify('warning', warning)
    }
    this.redraw ??= setTimeout(() => this.draw(), REDRAW_MS)
  }

  private fail({ code, message, caret }: Failure): void {
    if (code === 'ERR_FILTER') filterInput.ariaInvalid = 'true'
    if (code === 'ERR_SCHEMA') domainInput.ariaInvalid = 'true'
    notify('error', message, caret)
  }

  private draw(): void {
    clearTimeout(this.redraw)
    this.redraw = undefined
    const { state, received, newestFirst } = this
    stopButton.disabled = state === 'stopped'
    const tally = `${counted(received, 'event')}${received > MAX_ROWS ? `, the last ${MAX_ROWS} shown` : ''}`
    show('watch-state', received === 0 ? state : `${state} · ${tally}`)
    const waiting = state === 'live' ? [html('p', { class: 'empty' }, 'Waiting for an event that matches.')] : []
    show('events', ...(received > 0 ? [eventTable(newestFirst, this.columnNames)] : waiting))
  }
}

function notify(tone: 'warning' | 'error', message: string, caret?: string): void {
  const notices = find('notices', HTMLElement)
  if (notices.childElementCount >= MAX_NOTICES) notices.firstElementChild?.remove()
  notices.append(html('div', { class: tone }, message, ...(caret === undefined ? [] : [html('pre', {}, caret)])))
}

export function enableWatching(): void {
  let watch: Watch | undefined
  find('watch-form', HTMLFormElement).addEventListener('submit', (event) => {
    event.preventDefault()
    watch?.stop()
    watch = new Watch()
    void watch.run(domainInput.value.trim(), filterInput.value)
  })
  stopButton.addEventListener('click', () => watch?.stop())
}

/** Offers the domains that the peer knows, and fills in the first until the user edits the field. */
export function suggestDomains(names: string[]): void {
  show('domains', ...names.map((name) => html('option', { value: name })))
  if (domainInput.defaultValue === '' && document.activeElement !== domainInput)
    domainInput.defaultValue = names[0] ?? ''
}
