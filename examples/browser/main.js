// Run a full peer that browsers can reach, serve this folder, and open the address that Vite prints:
//   siftcast node --listen 127.0.0.1:4710 --listen ws://127.0.0.1:4711
//   npx vite examples/browser
/* global document */
import { createPeer } from 'siftcast'

const MAX_LISTED = 500
const list = document.getElementById('events')
const say = (text) => (document.getElementById('status').textContent = text)
// Warnings have their own place, or the next word of progress would hide them.
const warn = (text) => (document.getElementById('warnings').textContent = text)
const sayError = (error) => say([error.message, error.caret].filter(Boolean).join('\n'))

/** Enables a form, and runs `action` on its text. */
function onSubmit(id, action) {
  const form = document.getElementById(id)
  const button = form.querySelector('button')
  button.disabled = false
  form.onsubmit = async (submit) => {
    submit.preventDefault()
    button.disabled = true
    await action(form.elements.text.value).catch(sayError)
    button.disabled = false
  }
}

async function listEvents(subscription) {
  list.replaceChildren()
  list.start = 0
  for await (const event of subscription) {
    // As text, since anyone in the network may have written it.
    list.prepend(Object.assign(document.createElement('li'), { textContent: event.json }))
    list.start++
    list.children[MAX_LISTED]?.remove()
  }
}

let peer
let subscription

onSubmit('join', async (addresses) => {
  say('joining')
  await peer?.stop()
  peer = await createPeer({ bootstrap: addresses.trim().split(/\s+/) })
  peer.addEventListener('offline', () => say('offline'))
  peer.addEventListener('online', () => say('online again'))
  peer.addEventListener('warning', ({ detail }) => warn(detail.message))
  const quakes = await peer.domain('quakes')

  onSubmit('subscribe', async (filter) => {
    warn('')
    // The old subscription stays if this filter is refused.
    const next = await quakes.subscribe(filter, { onGap: ({ reason }) => warn(`gap: ${reason}`) })
    await subscription?.close()
    subscription = next
    say('subscribed')
    listEvents(subscription).catch(sayError)
  })

  onSubmit('publish', async (json) => {
    await quakes.publish(json)
    say('published')
  })

  say(`joined as ${peer.id}`)
})
