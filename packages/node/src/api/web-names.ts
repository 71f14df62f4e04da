/* eslint-disable @typescript-eslint/no-empty-object-type -- With no members, they merge with the dom library's of any version. */
// libp2p's types use these names, which a project for Node.js has only with the dom library.
declare global {
  interface AddEventListenerOptions {}
  interface EventInit {}
  interface JsonWebKey {}
  interface CustomEventInit<T> {
    detail?: T
  }
}

export {}
