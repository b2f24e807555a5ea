#if Hub
  import Espalier

  /// Lets each user make so many requests a second, and five seconds' worth at once.
  final class RateLimiter: Sendable {
    private static let burst: Duration = .seconds(5)

    private let interval: Duration

    /// When each user's requests so far would have been made, at the allowed rate.
    private let paidUntil: Locked<[ExactText: ContinuousClock.Instant]> = Locked([:])

    init(perSecond: Int) {
      interval = .seconds(1) / perSecond
    }

    /// Forgets the users who owe nothing.
    func sweep() {
      let now: ContinuousClock.Instant = .now
      paidUntil.withLock { $0 = $0.filter { $0.value > now } }
    }

    /// Counts a request and returns nil if it may go ahead, and else how long until one may.
    func delay(for user: ExactText) -> Duration? {
      paidUntil.withLock { paidUntil in
        let now: ContinuousClock.Instant = .now
        let until = max(paidUntil[user] ?? now, now) + interval
        guard until <= now + Self.burst else { return (now + Self.burst).duration(to: until) }
        paidUntil[user] = until
        return nil
      }
    }
  }
#endif
