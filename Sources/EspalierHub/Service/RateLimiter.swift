#if Hub
  import Espalier
  import Foundation

  /// Lets each user make so many requests a second, and five seconds' worth at once.
  final class RateLimiter: @unchecked Sendable {
    private static let burst: Duration = .seconds(5)

    private let interval: Duration
    private let lock: NSLock = NSLock()
    /// When each user's requests so far would have been made, at the allowed rate.
    private var paidUntil: [UserName: ContinuousClock.Instant] = [:]

    init(perSecond: Int) {
      interval = .seconds(1) / perSecond
    }

    /// Nil if the request may go ahead, and else how long until one may.
    func delay(for user: UserName) -> Duration? {
      lock.withLock {
        let now: ContinuousClock.Instant = .now
        let until: ContinuousClock.Instant = max(paidUntil[user] ?? now, now) + interval
        guard until <= now + Self.burst else { return (now + Self.burst).duration(to: until) }
        paidUntil[user] = until
        return nil
      }
    }
  }

  /// Users' names, like ids, are told apart by their bytes.
  typealias UserName = NodeID
#endif
