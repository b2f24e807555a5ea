#if Hub
  import Espalier

  /// The bytes of all requests that are being received or answered.
  final class RequestBytes: Sendable {
    /// The size up to which a request is never turned away.
    private static let smallRequest: Int = 1 << 16

    private let limit: Int
    private let total: Locked<Int> = Locked(0)

    init(limits: HubLimits) {
      limit = limits.requestBytes
    }

    /// Counts more bytes of a request that has `held` so far, and returns whether there is room.
    func take(_ bytes: Int, adding held: inout Int) -> Bool {
      held += bytes
      return total.withLock {
        $0 += bytes
        return held <= Self.smallRequest || $0 <= limit
      }
    }

    func giveBack(_ held: inout Int) {
      total.withLock { $0 -= held }
      held = 0
    }
  }
#endif
