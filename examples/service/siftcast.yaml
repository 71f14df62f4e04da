# Each key is a flag of `siftcast node`.
listen: 0.0.0.0:4710
# Name all the full peers, this one too. With none, this peer starts a network.
# bootstrap:
#   - alpha.example.org:4710
#   - beta.example.org:4710
#   - gamma.example.org:4710
data-dir: /var/lib/siftcast
http: 8080
log: json
peer-limit:
  maxHistoryBytes: 20GiB
