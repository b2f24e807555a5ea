#if Hub
  import Espalier

  /// The bytes of large responses that clients have yet to read. One user may have a quarter of them.
  struct Backlog {
    struct Share {
      let user: ExactText
      let bytes: Int
    }

    /// The size of a response that fits the socket's own buffer, and so is never turned away.
    private static let smallResponse: Int = 1 << 12

    private let limit: Int
    private var total: Int = 0
    private var byUser: [ExactText: Int] = [:]

    init(limit: Int) {
      self.limit = limit
    }

    /// Counts a response, or gives nil if there is no room. The one that reaches a limit is taken whole.
    mutating func take(_ bytes: Int, for name: String?) -> Share? {
      let user = ExactText(name ?? "")
      guard bytes > Self.smallResponse else { return Share(user: user, bytes: 0) }
      guard total < limit, 4 * byUser[user, default: 0] < limit else { return nil }
      total += bytes
      byUser[user, default: 0] += bytes
      return Share(user: user, bytes: bytes)
    }

    mutating func giveBack(_ share: Share?) {
      guard let share, share.bytes > 0 else { return }
      total -= share.bytes
      let left = byUser[share.user, default: 0] - share.bytes
      byUser[share.user] = left > 0 ? left : nil
    }
  }
#endif
