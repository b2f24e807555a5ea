/// Runs the loads of one tree's lazy nodes: one for each node, and a few at a time. Its lock guards
/// all its state.
final class ChildLoader: @unchecked Sendable {
  /// Guarded by the loader's lock.
  private final class Load: @unchecked Sendable {
    let id: NodeID
    /// Nil while it waits for its turn.
    var task: Task<Void, Never>?
    var waiters: [Int: CheckedContinuation<Void, any Error>] = [:]
    var isWantedByRows: Bool = false
    /// How many children the rows showed that last asked for more, since a page was last begun.
    var shownChildren: Int?

    init(id: NodeID) {
      self.id = id
    }
  }

  private struct Ask {
    /// A page is wanted only if the node has this many children, or with nil in any case.
    let shownChildren: Int?
  }

  private static let concurrencyLimit: Int = 8

  private let provider: any ChildProvider
  private let pages: PageStore
  private let lock: RecursiveLock = RecursiveLock()
  private var loads: [NodeID: Load] = [:]
  private var queued: ArraySlice<Load> = []
  private var runningCount: Int = 0
  /// Kept, so that reading a row again doesn't retry without end.
  private var failures: [NodeID: any Error] = [:]

  init(provider: any ChildProvider, treeName: String, database: Database) {
    self.provider = provider
    pages = PageStore(treeName: treeName, database: database)
  }

  var states: [NodeID: Row.LoadState] {
    lock.withLock {
      failures.mapValues { _ in .failed }.merging(loads.mapValues { _ in .loading }) { $1 }
    }
  }

  /// For a row that was read. Its snapshot may be older than the last page, or already show the
  /// page of a load that has not ended yet.
  func request(_ id: NodeID, shownChildren: Int) {
    lock.withLock {
      guard failures[id] == nil else { return }
      let load = load(for: id)
      (load.isWantedByRows, load.shownChildren) = (
        true, max(shownChildren, load.shownChildren ?? 0)
      )
      startQueued()
    }
  }

  /// Cancelling the caller cancels the load only if nobody else wants it.
  func loadNextPage(of id: NodeID) async throws {
    let waiter: Int = .random(in: .min ... .max)
    try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation {
        (continuation: CheckedContinuation<Void, any Error>) in
        lock.withLock {
          guard !Task.isCancelled else { return continuation.resume(throwing: CancellationError()) }
          load(for: id).waiters[waiter] = continuation
          startQueued()
        }
      }
    } onCancel: {
      // Not here: a handler runs under its task's lock, which resuming the task takes too.
      Task { [self] in abandon(id, waiter: waiter) }
    }
  }

  func cancel(_ id: NodeID) {
    cancel(id) { _ in true }
  }

  func failure(of id: NodeID) -> (any Error)? {
    lock.withLock { failures[id] }
  }

  /// Lets these nodes, or with nil all nodes, load again when their rows are read.
  func forgetFailures(of ids: [NodeID]?) {
    lock.withLock {
      guard !failures.isEmpty else { return }
      for id in ids ?? Array(failures.keys) { failures[id] = nil }
      pages.database.watcher.poke()
    }
  }

  private func abandon(_ id: NodeID, waiter: Int) {
    cancel(id) { load in
      guard load.waiters[waiter] != nil else { return false }
      if load.waiters.count == 1, !load.isWantedByRows { return true }
      load.waiters.removeValue(forKey: waiter)?.resume(throwing: CancellationError())
      return false
    }
  }

  private func cancel(_ id: NodeID, if isUnwanted: (Load) -> Bool) {
    let task: Task<Void, Never>? = lock.withLock {
      guard let load = loads[id], isUnwanted(load) else { return nil }
      finish(load, with: CancellationError())
      return load.task
    }
    // Outside the lock, since it runs the provider's cancellation handlers.
    task?.cancel()
  }

  private func load(for id: NodeID) -> Load {
    if let load = loads[id] { return load }
    let load = Load(id: id)
    (loads[id], failures[id]) = (load, nil)
    queued.append(load)
    pages.database.watcher.poke()
    return load
  }

  private func startQueued() {
    while runningCount < Self.concurrencyLimit, let load = queued.popFirst() {
      guard loads[load.id] === load else { continue }
      runningCount += 1
      load.task = Task.detached { [self] in
        do {
          var isAnswered = false
          while let ask = nextAsk(of: load, isAnswered: isAnswered) {
            isAnswered = try await fetchPage(of: load.id, shownChildren: ask.shownChildren)
          }
        } catch { lock.withLock { finish(load, with: error) } }
      }
    }
  }

  /// What is still wanted of a load. If nothing is, it finishes.
  private func nextAsk(of load: Load, isAnswered: Bool) -> Ask? {
    lock.withLock {
      guard loads[load.id] === load else { return nil }
      let served = isAnswered ? Array(load.waiters.values) : []
      if isAnswered { load.waiters = [:] }
      defer {
        load.shownChildren = nil
        for waiter in served { waiter.resume() }
      }
      if !load.waiters.isEmpty { return Ask(shownChildren: nil) }
      if load.shownChildren == nil { finish(load, with: nil) }
      return load.shownChildren.map { Ask(shownChildren: $0) }
    }
  }

  /// A cancelled load may get here again, after its retry has begun.
  private func finish(_ load: Load, with error: (any Error)?) {
    guard loads[load.id] === load else { return }
    (loads[load.id], failures[load.id]) = (nil, error)
    for waiter in load.waiters.values {
      waiter.resume(with: error.map { .failure($0) } ?? .success(()))
    }
    if load.task != nil { runningCount -= 1 }
    startQueued()
    pages.database.watcher.poke()
  }

  /// It goes on past an empty page, which would change no row whose reading could ask for more.
  /// Returns false if the rows that asked were out of date, so that nothing was fetched.
  private func fetchPage(of id: NodeID, shownChildren: Int?) async throws -> Bool {
    let pages = pages
    var needsMore = true
    var tokens: Set<String> = []
    while needsMore, let request = try await pages.database.offload({ try pages.request(for: id) })
    {
      guard request.parent.childCount == shownChildren ?? request.parent.childCount else {
        return false
      }
      try Task.checkCancellation()
      let page = try await provider.children(for: request)
      try Task.checkCancellation()
      if let token = request.pageToken { tokens.insert(token) }
      guard page.nextPageToken.map(tokens.contains) != true else {
        throw EspalierError(.invalidInput, "the pages of \(quoted(id)) go round in a circle")
      }
      needsMore = try await pages.database.offload { try pages.save(page, answering: request) == 0 }
    }
    return true
  }
}
