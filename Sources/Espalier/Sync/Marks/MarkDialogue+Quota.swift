/// The marks of one flag in one tree.
private struct Lane: Hashable {
  let tree: ExactText
  let flag: Flag

  init(of change: Change) {
    tree = ExactText(change.tree)
    flag = change.flag
  }
}

/// A lane with marks that the peer may lack, and the stretch of the log that holds them.
private struct UnsentLane {
  let lane: Lane
  let first: Int64
  var last: Int64
}

extension MarkDialogue {
  /// Takes the sync to its end, and gets what it can past a peer that lacks room.
  mutating func run(through transport: some SyncTransport) async throws {
    guard try await refusalOfRun(through: transport) != nil else { return }
    if let refusal = try await refusal(of: .nothing, through: transport) { throw refusal }
    try await sendLanes(through: transport)
    if let refusal = try await refusal(of: .everything, through: transport) { throw refusal }
  }

  /// Offers the lanes in turn: twice as many after a success, and one after a refusal.
  ///
  /// A peer refuses a whole request that would pass its quota. A lane that it takes may make room for
  /// another, so the refused ones are tried again while any gets through.
  private mutating func sendLanes(through transport: some SyncTransport) async throws {
    var waiting = try await scope.database.offload { [self] in try unsentLanes() }
    while !waiting.isEmpty {
      var rest = waiting[...]
      var count = 1
      var refused: [UnsentLane] = []
      var cause: EspalierError?
      while !rest.isEmpty {
        let lanes = rest.prefix(count)
        let refusal = try await refusal(of: Self.part(of: lanes), through: transport)
        if let refusal, lanes.count == 1 {
          refused += lanes
          cause = cause ?? refusal
        }
        if refusal == nil || lanes.count == 1 { rest = rest.dropFirst(count) }
        count = refusal == nil ? 2 * count : 1
      }
      if let cause, refused.count == waiting.count {
        let trees = listed(Set(refused.map(\.lane.tree.text)).sorted())
        throw cause.reworded("all was synced but some marks of \(trees): \(cause)")
      }
      waiting = refused
    }
  }

  /// Lists the lanes, oldest first.
  private func unsentLanes() throws -> [UnsentLane] {
    var lanes: [Lane: UnsentLane] = [:]
    try scope.withMarkLog { log in
      try log.scan(after: exchange.progress.sent) { sequence, change in
        let lane = Lane(of: change)
        lanes[lane, default: UnsentLane(lane: lane, first: sequence, last: 0)].last = sequence
        return true
      }
    }
    return lanes.values.sorted { $0.first < $1.first }
  }

  private static func part(of unsent: ArraySlice<UnsentLane>) -> Exchange<Change>.Scope {
    let lanes = Set(unsent.map(\.lane))
    let stretch = (unsent.first?.first ?? 1)..<(unsent.map(\.last).max() ?? 0) + 1
    return .part(stretch) { lanes.contains(Lane(of: $0)) }
  }

  private mutating func refusal(
    of marks: Exchange<Change>.Scope, through transport: some SyncTransport
  )
    async throws -> EspalierError?
  {
    try await update(on: scope.database) { try $0.resume(sending: marks) }
    return try await refusalOfRun(through: transport)
  }

  /// Runs the dialogue, and returns the peer's refusal if that lacks room.
  private mutating func refusalOfRun(through transport: some SyncTransport) async throws
    -> EspalierError?
  {
    do {
      try await run(on: scope.database, asking: transport.response(to:))
      return nil
    } catch let refusal as EspalierError where refusal.isRefusalForRoom {
      return refusal
    }
  }
}
