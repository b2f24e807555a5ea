#if Hub
  import EspalierHubCore

  /// News as the payload of a notification: the sender, and then the topics, all in hexadecimal.
  struct Announcement {
    /// The most topics in one payload, which must have under 8,000 bytes.
    private static let topicLimit: Int = 400

    let sender: UInt64
    let news: HubNews

    init(sender: UInt64 = 0, _ news: HubNews) {
      self.sender = sender
      self.news = news
    }

    /// Reads a payload. One that can't be read may come from a later version, and may mean anything.
    init(payload: String) {
      let words = payload.utf8.split(separator: UInt8(ascii: " "))
      let numbers = words.compactMap { UInt64(Substring($0), radix: 16) }
      sender = numbers.first ?? 0
      news =
        numbers.count < max(words.count, 1)
        ? .anything : .changed(Set(numbers.dropFirst().map(Topic.init)))
    }

    /// Queues the notifications, which are delivered if the transaction commits.
    func queue(on connection: PostgresConnection) throws {
      var words = ["*"]
      if case .changed(let topics) = news { words = topics.map { String($0.rawValue, radix: 16) } }
      for start in stride(from: 0, to: max(words.count, 1), by: Self.topicLimit) {
        let payload = [String(sender, radix: 16)] + words[start...].prefix(Self.topicLimit)
        try connection.queue(
          "SELECT pg_notify('espalier', $1)", PlainText(payload.joined(separator: " ")))
      }
    }
  }
#endif
