/// Runs the loads of one tree's lazy nodes: one for each node, and a few at a time. Its lock guards
/// all its state.
final class ChildLoader: @unchecked Sendable {
  private struct Waiter {
    let continuation: CheckedContinuation<Void, any Error>
    let wantsReload: Bool
  }

  /// One node's load, which is guarded by the loader's lock.
  private final class Load: @unchecked Sendable {
    let id: NodeID
    /// The task that fetches, or nil while the load waits for its turn.
    var task: Task<Void, Never>?
    var waiters: [Int: Waiter] = [:]
    /// The waiters that were there when the fetch began, if it is a reload. Later ones need another.
    var reloadingFor: Set<Int>?
    var isWantedByRows: Bool = false
    /// How many children the rows showed that last asked for more, since a page was last begun.
    var shownChildren: Int?

    init(id: NodeID) {
      self.id = id
    }

    var isReload: Bool { reloadingFor != nil || waiters.values.contains(where: \.wantsReload) }
  }

  private enum Ask {
    /// The next page, which is wanted only if the node has this many children, or with nil in any case.
    case page(shownChildren: Int?)
    case reload
  }

  private static let concurrencyLimit: Int = 8

  let loadsTopNodes: Bool
  let fetcher: PageFetcher
  private let lock: RecursiveLock = RecursiveLock()
  private var loads: [NodeID: Load] = [:]
  private var queued: ArraySlice<Load> = []
  private var runningCount: Int = 0
  /// The loads that failed, which are kept so that reading a row again doesn't retry without end.
  private var failures: [NodeID: (error: any Error, wasReload: Bool)] = [:]

  init(provider: any ChildProvider, loadsTopNodes: Bool, pages: PageStore) {
    self.loadsTopNodes = loadsTopNodes
    fetcher = PageFetcher(
      provider: provider, pages: pages)
  }

  var states: Loads {
    lock.withLock {
      failures.mapValues { LoadStatus(state: .failed, isReload: $0.wasReload) }
        .merging(loads.mapValues { LoadStatus(state: .loading, isReload: $0.isReload) }) { $1 }
    }
  }

  private var watcher: CommitWatcher { fetcher.pages.database.watcher }

  /// Asks for a page for a row that was read. The row's snapshot may be older than the last page, or already
  /// show the page of a load that has not ended yet.
  func request(_ id: NodeID, shownChildren: Int) {
    lock.withLock {
      guard failures[id] == nil else { return }
      let load = load(for: id)
      load.isWantedByRows = true
      load.shownChildren = max(shownChildren, load.shownChildren ?? 0)
      startQueued()
    }
  }

  /// Loads a node and waits for that. Cancelling the caller cancels the load only if nobody else wants it.
  func load(_ id: NodeID, reloading: Bool) async throws {
    let waiter: Int = .random(in: .min ... .max)
    try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation {
        (continuation: CheckedContinuation<Void, any Error>) in
        let replaced: Task<Void, Never>? = lock.withLock {
          guard !Task.isCancelled else {
            continuation.resume(throwing: CancellationError())
            return nil
          }
          let wantsReload = reloading || failures[id]?.wasReload == true
          let replaced = wantsReload ? replacePageLoad(of: id) : nil
          load(for: id).waiters[waiter] = Waiter(
            continuation: continuation, wantsReload: wantsReload)
          startQueued()
          return replaced
        }
        replaced?.cancel()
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
    lock.withLock { failures[id]?.error }
  }

  /// Lets these nodes, or with nil all nodes, load again when their rows are read.
  func forgetFailures(of ids: [NodeID]?) {
    lock.withLock {
      guard !failures.isEmpty else { return }
      for id in ids ?? Array(failures.keys) { failures[id] = nil }
      watcher.poke()
    }
  }

  private func abandon(_ id: NodeID, waiter: Int) {
    cancel(id, byCaller: true) { load in
      guard load.waiters[waiter] != nil else { return false }
      if load.waiters.count == 1, !load.isWantedByRows { return true }
      load.waiters.removeValue(forKey: waiter)?.continuation.resume(throwing: CancellationError())
      return false
    }
  }

  private func cancel(_ id: NodeID, byCaller: Bool = false, if isUnwanted: (Load) -> Bool) {
    let task: Task<Void, Never>? = lock.withLock {
      guard let load = loads[id], isUnwanted(load) else { return nil }
      finish(load, with: CancellationError())
      // A reload that its caller gives up leaves the node as it was.
      if byCaller, load.isReload { failures[id] = nil }
      return load.task
    }
    // Outside the lock, since it runs the provider's cancellation handlers.
    task?.cancel()
  }

  /// Hands a running page load's waiters to a new load, and returns the task to cancel. A reload doesn't wait
  /// for a page, which may hang or be refused.
  private func replacePageLoad(of id: NodeID) -> Task<Void, Never>? {
    guard let old = loads[id], let task = old.task, old.reloadingFor == nil else { return nil }
    loads[id] = nil
    runningCount -= 1
    let new = load(for: id)
    new.waiters = old.waiters
    new.isWantedByRows = old.isWantedByRows
    return task
  }

  private func load(for id: NodeID) -> Load {
    if let load = loads[id] { return load }
    let load = Load(id: id)
    loads[id] = load
    failures[id] = nil
    queued.append(load)
    watcher.poke()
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
            switch ask {
            case .page(let shown):
              isAnswered = try await fetcher.fetchNextPage(of: load.id, shownChildren: shown)
            case .reload:
              try await fetcher.reload(load.id)
              isAnswered = true
            }
          }
        } catch { lock.withLock { finish(load, with: error) } }
      }
    }
  }

  /// What is still wanted of a load. If nothing is, it finishes.
  private func nextAsk(of load: Load, isAnswered: Bool) -> Ask? {
    lock.withLock {
      guard loads[load.id] === load else { return nil }
      let served = load.waiters.filter {
        isAnswered && (!$1.wantsReload || load.reloadingFor?.contains($0) == true)
      }
      for number in served.keys { load.waiters[number] = nil }
      load.reloadingFor =
        load.waiters.values.contains(where: \.wantsReload) ? Set(load.waiters.keys) : nil
      defer { for waiter in served.values { waiter.continuation.resume() } }
      guard load.reloadingFor == nil else { return .reload }
      defer { load.shownChildren = nil }
      if !load.waiters.isEmpty { return .page(shownChildren: nil) }
      if load.shownChildren == nil { finish(load, with: nil) }
      return load.shownChildren.map { .page(shownChildren: $0) }
    }
  }

  /// Ends a load and resumes its waiters. A cancelled load may get here again, after its retry has begun.
  private func finish(_ load: Load, with error: (any Error)?) {
    guard loads[load.id] === load else { return }
    loads[load.id] = nil
    failures[load.id] = error.map { ($0, load.isReload) }
    for waiter in load.waiters.values {
      waiter.continuation.resume(with: error.map { .failure($0) } ?? .success(()))
    }
    if load.task != nil { runningCount -= 1 }
    startQueued()
    watcher.poke()
  }
}
