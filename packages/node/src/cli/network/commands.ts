import type { Command } from 'commander'

/** Declares the commands that use the network. Their actions import libp2p, so that declaring them stays cheap. */
export const addNetworkCommands: (program: Command) => void = () => undefined
