// Machines, local networks and home routers, made of Linux network namespaces. No cable leads to the real machine's network.
import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'

const FIREWALL = `table ip firewall {
  set cut { type ipv4_addr; }
  set callers { type ipv4_addr; flags dynamic; }
  chain input {
    type filter hook input priority 0
    ip saddr @cut drop
    iifname "cable" tcp flags & (syn | ack) == syn add @callers { ip saddr }
  }
}`

/** Without its input chain, a router would refuse a stranger's connection, where a home router says nothing. */
const HOME_ROUTER = `table ip router {
  map forwarded { type inet_service : ipv4_addr; }
  set closed { type inet_service; }
  chain prerouting { type nat hook prerouting priority -100; iifname "cable" dnat to tcp dport map @forwarded; }
  chain postrouting { type nat hook postrouting priority 100; oifname "cable" masquerade; }
  chain input { type filter hook input priority 0; iifname "cable" ct state != { established, related } drop; }
  chain forward {
    type filter hook forward priority 0
    ct status dnat meta l4proto tcp ct original proto-dst @closed drop
    ct status dnat accept
    iifname "cable" ct state != { established, related } drop
  }
}`

const existing = new Set()

process.on('exit', removeNamespaces)
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130))

const run = ([command, ...args], input) => execFileSync(command, args, { input, stdio: 'pipe' })

/** Removes all that this process has made. End the programs that run in them first. */
export function removeNamespaces() {
  for (const namespace of existing) {
    existing.delete(namespace)
    run(['ip', 'netns', 'delete', namespace])
  }
}

/** A machine with a firewall, and one cable once it is plugged in. */
class Machine {
  namespace = `siftcast-${process.pid}-${randomBytes(4).toString('hex')}`
  /** Put before a command, this runs it on the machine, under the same process id. */
  launcher = ['ip', 'netns', 'exec', this.namespace]
  address
  #lan

  constructor() {
    run(['ip', 'netns', 'add', this.namespace])
    existing.add(this.namespace)
    this.ip('link set lo up')
    this.nft(FIREWALL)
  }

  ip(...lines) {
    run(['ip', '-netns', this.namespace, '-batch', '-'], lines.join('\n'))
  }

  nft(rules) {
    return String(run([...this.launcher, 'nft', rules]))
  }

  /** The addresses of the other machines that have tried to connect to it. */
  callers() {
    return this.nft('list set ip firewall callers').match(/\d+(\.\d+){3}/g) ?? []
  }

  /** `number` is the last part of its address. */
  plugInto(lan, number) {
    this.#lan = lan
    this.ip(`link add cable type veth peer name port${number} netns ${lan.namespace}`)
    lan.ip(`link set port${number} master switch up`)
    this.linkUp(number)
    return this
  }

  linkUp(number) {
    this.address = `${this.#lan.prefix}.${number}`
    this.ip(
      `address add ${this.address}/24 dev cable`,
      'link set cable up',
      `route add default via ${this.#lan.prefix}.1`,
    )
  }

  linkDown() {
    this.ip('link set cable down', 'address flush dev cable')
  }
}

/** A switch for the addresses that begin with `prefix`. It is also their gateway, which leads nowhere by default. */
export class Lan extends Machine {
  constructor(prefix) {
    super()
    this.prefix = prefix
    this.ip(
      'link add switch type bridge mcast_snooping 0',
      `address add ${prefix}.1/24 dev switch`,
      'link set switch up',
    )
  }

  machine(number) {
    return new Machine().plugInto(this, number)
  }
}

/** A local network behind NAT. Its `address` is the one that the outside sees. */
export class Home extends Lan {
  constructor(prefix, outside, number) {
    super(prefix)
    this.plugInto(outside, number)
    this.nft(HOME_ROUTER)
    run([...this.launcher, 'tee', '/proc/sys/net/ipv4/ip_forward'], '1')
  }

  forwardPort(port, machine) {
    this.nft(`add element ip router forwarded { ${port} : ${machine.address} }`)
  }

  /** The connections that came in by the port go silent too. */
  closePort(port) {
    this.nft(`add element ip router closed { ${port} }`)
  }
}

function changeCut(change, one, other) {
  one.nft(`${change} element ip firewall cut { ${other.address} }`)
  other.nft(`${change} element ip firewall cut { ${one.address} }`)
}

/** Packets between two machines vanish on arrival, so the sender gets no error. */
export const cut = (one, other) => changeCut('add', one, other)

export const mend = (one, other) => changeCut('delete', one, other)

/** Why namespaces cannot be made here, or undefined if they can. Ask before making any. */
export function obstacleToNamespaces() {
  try {
    new Home('192.168.1', new Lan('198.51.100'), 2)
  } catch (error) {
    const [cause] = String(error.stderr || error.message).split('\n')
    return `network namespaces need Linux, root, iproute2 and nftables: ${cause}`
  } finally {
    removeNamespaces()
  }
}
