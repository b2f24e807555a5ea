#if Hub
  import Espalier

  /// Holds each user to a share of the hub's connections. A connection counts for the user whose token it
  /// last carried. A user may *keep* a quarter of them open, waiting or idle. As many again may each carry
  /// one *brief* request, so that a user whose waits fill the share can still sync.
  final class ConnectionShares: Sendable {
    enum Use: CaseIterable { case kept, brief }

    /// One connection's part in a share.
    final class Seat: Sendable {
      private let shares: ConnectionShares
      private let claim: Locked<Claim?> = Locked(nil)

      init(in shares: ConnectionShares) {
        self.shares = shares
      }

      var share: Int { shares.share }

      /// Whether the connection may wait, or stay open after its answer.
      var mayStay: Bool { claim.withLock { $0 == nil || $0?.use == .kept } }

      /// Counts the connection for a user, and returns whether there is room.
      func take(for user: ExactText) -> Bool {
        claim.withLock { claim in
          guard claim?.user != user else { return true }
          shares.giveBack(claim)
          let use = Use.allCases.first { shares.take(Claim(user: user, use: $0)) }
          claim = Claim(user: user, use: use)
          return use != nil
        }
      }

      func leave() {
        claim.withLock { claim in
          shares.giveBack(claim)
          claim = nil
        }
      }
    }

    private struct Claim: Hashable {
      let user: ExactText
      /// The part of the share that the connection takes, or nil if there was no room.
      let use: Use?
    }

    private let share: Int
    private let counts: Locked<[Claim: Int]> = Locked([:])

    init(connections: Int) {
      // One device needs two, to wait and to push.
      share = max(connections / 4, 2)
    }

    private func take(_ claim: Claim) -> Bool {
      counts.withLock { counts in
        guard counts[claim, default: 0] < share else { return false }
        counts[claim, default: 0] += 1
        return true
      }
    }

    private func giveBack(_ claim: Claim?) {
      guard let claim else { return }
      counts.withLock { counts in
        guard let count = counts[claim] else { return }
        counts[claim] = count > 1 ? count - 1 : nil
      }
    }
  }
#endif
