#if Hub
  import Espalier
  import EspalierCommandLine

  /// What a hub puts up with. Each has an option of `serve`.
  struct HubLimits: Sendable {
    private typealias Setting = (
      name: String, field: WritableKeyPath<HubLimits, Int> & Sendable, help: String
    )

    private static let settings: [Setting] = [
      ("max-body", \.bodyBytes, "Bytes in a request's body"),
      ("max-batch", \.batchChanges, "Changes in a request or a response"),
      ("max-wait", \.waitSeconds, "Seconds that a wait may ask for"),
      ("max-idle", \.idleSeconds, "Seconds that a connection may go without a whole request"),
      ("max-unread", \.unreadBytes, "Bytes of responses that clients have yet to read"),
      ("max-connections", \.connections, "Open connections, of which one user may keep a quarter"),
      (
        "max-rate", \.requestsPerSecond,
        "Requests a second for each user, with bursts of five seconds' worth"
      ), ("max-marks", \.marks, "Marks for each user"),
      ("max-trees", \.trees, "Trees that each user has marks in, and synced trees that each owns"),
      ("max-tree-bytes", \.treeBytes, "Bytes of synced trees for each owner"),
    ]

    static let options: [Option] = settings.map {
      Option(name: $0.name, value: "N", help: "\($0.help) (\(HubLimits()[keyPath: $0.field]))")
    }

    var bodyBytes: Int = 8 << 20
    var batchChanges: Int = 10_000
    var waitSeconds: Int = 120
    var idleSeconds: Int = 60
    var unreadBytes: Int = 64 << 20
    var connections: Int = 10_000
    var requestsPerSecond: Int = 500
    var marks: Int = 1_000_000
    var trees: Int = 1_000
    var treeBytes: Int = 1 << 30

    /// The most bytes in all the requests that are being received or answered.
    var requestBytes: Int { max(256 << 20, 2 * bodyBytes) }
  }

  extension HubLimits {
    init(_ arguments: Arguments) throws {
      self.init()
      for (setting, option) in zip(Self.settings, Self.options) {
        guard let number = try arguments.number(option, atLeast: 1) else { continue }
        let most = setting.field == \.treeBytes ? 1 << 50 : 1 << 30
        guard number <= most else {
          throw arguments.misuse("--\(option.name) takes at most \(most)")
        }
        self[keyPath: setting.field] = number
      }
      batchChanges = min(batchChanges, SyncFormat.batchChanges)
    }
  }
#endif
