/// Works out a live link's state, and notices a peer that has gone silent.
///
/// A wait lasts half a minute, and a request may take as long to fail. So after some seconds without an answer, it
/// sends a request that costs the peer next to nothing. It ends no other request, since the link may only be slow.
final class LinkMonitor: Sendable {
  private struct Facts {
    var lastHeard: ContinuousClock.Instant = .now
    var isSyncing: Bool = true
    var isSilent: Bool = false
    /// Why the link is down, until a sync has succeeded again.
    var failure: EspalierError?
    var refusal: EspalierError?
    var lastSync: Timestamp?
    var treesOnOtherHubs: [String] = []

    var report: SyncReport {
      var report =
        if let problem = failure ?? (isSilent ? LinkMonitor.silence : nil) {
          SyncReport(state: problem.code == .busy ? .syncing : .offline, problem: problem)
        } else {
          SyncReport(
            state: isSyncing ? .syncing : refusal == nil ? .upToDate : .refused, problem: refusal)
        }
      report.lastSync = lastSync
      report.isSilent = isSilent && failure == nil
      report.treesOnOtherHubs = treesOnOtherHubs
      return report
    }
  }

  private static let silence: EspalierError = EspalierError(
    .unreachable, "the peer does not answer")

  /// Rings when a peer that was silent answers again. A wait from before may be on a dead connection.
  let revivals: Signals = Signals()
  private let scope: SyncScope
  private let observer: (@Sendable (SyncReport) -> Void)?
  private let facts: Locked<Facts> = Locked(Facts())

  init(_ scope: SyncScope, observer: (@Sendable (SyncReport) -> Void)?) {
    self.scope = scope
    self.observer = observer
  }

  func didHear() {
    let wasSilent = facts.withLock { facts in
      facts.lastHeard = .now
      return facts.isSilent
    }
    guard wasSilent else { return }
    update { $0.isSilent = false }
    revivals.send()
  }

  func willTransfer() {
    update { $0.isSyncing = true }
  }

  func didSync(leaving agenda: TreeAgenda) {
    let now = scope.database.options.clock()
    update {
      $0.lastSync = Timestamp(
        millisecondsSince1970: now - Int64($0.lastHeard.duration(to: .now) / .milliseconds(1)))
      $0.isSyncing = false
      $0.failure = nil
      $0.refusal = agenda.firstRefusal
      $0.treesOnOtherHubs = agenda.names(skippedAs: .onOtherHub)
    }
  }

  func didFail(_ error: EspalierError) {
    update { $0.failure = error }
  }

  /// Probes the peer whenever it has been quiet for a while, if anyone observes the link.
  func keepProbing(through transport: any SyncTransport) async throws {
    let tuning = scope.database.options.tuning
    while observer != nil {
      let (lastHeard, isDown) = facts.withLock { ($0.lastHeard, $0.failure != nil) }
      let rest = ContinuousClock.now.duration(to: lastHeard + tuning.quietTime)
      guard rest <= .zero, !isDown else {
        try await Task.sleep(for: isDown ? tuning.quietTime : rest)
        continue
      }
      let request = SyncRequest(
        id: SyncFormat.makeRequestID(), user: scope.user, kinds: [], cursor: nil, limit: 1,
        changes: [])
      let probe = Task { try await transport.response(to: request) }
      defer { probe.cancel() }
      try await Task.sleep(for: tuning.probeTime)
      guard facts.withLock({ $0.lastHeard == lastHeard && !$0.isSilent }) else { continue }
      update { $0.isSilent = true }
      try await scope.database.offload { [scope] in
        SyncRecorder(scope: scope, isLive: true).note(Self.silence)
      }
    }
  }

  /// Changes the facts, and tells the observer under the lock, so that it hears of the changes in their order.
  private func update(_ change: (inout Facts) -> Void) {
    facts.withLock { facts in
      change(&facts)
      observer?(facts.report)
    }
  }
}
