/// Runs the loads of one tree's lazy nodes, one at a time for each node.
final class ChildLoader: @unchecked Sendable {
  private enum Load {
    case running(Task<Void, any Error>, number: Int)
    /// Kept, so that reading the row again doesn't retry without end.
    case failed(any Error)
  }

  private let provider: any ChildProvider
  private let pages: PageStore
  private let lock: RecursiveLock = RecursiveLock()
  private var loads: [NodeID: Load] = [:]
  private var loadsStarted: Int = 0

  init(provider: any ChildProvider, treeName: String, database: Database) {
    self.provider = provider
    pages = PageStore(treeName: treeName, database: database)
  }

  var states: [NodeID: Row.LoadState] {
    lock.withLock { loads.mapValues { if case .running = $0 { .loading } else { .failed } } }
  }

  /// For a row that was read, perhaps from a snapshot that is older than the last page.
  func startIfIdle(_ id: NodeID, knownChildren: Int) {
    lock.withLock { if loads[id] == nil { _ = start(id, knownChildren: knownChildren) } }
  }

  func start(_ id: NodeID, knownChildren: Int? = nil) -> Task<Void, any Error> {
    lock.withLock {
      if case .running(let task, _) = loads[id] { return task }
      loadsStarted += 1
      let number: Int = loadsStarted
      let task: Task<Void, any Error> = Task {
        do {
          try await load(id, knownChildren: knownChildren)
          finish(id, number: number, as: nil)
        } catch {
          finish(id, number: number, as: .failed(error))
          throw error
        }
      }
      set(id, to: .running(task, number: number))
      return task
    }
  }

  func cancel(_ id: NodeID) {
    let task: Task<Void, any Error>? = lock.withLock {
      guard case .running(let task, _) = loads[id] else { return nil }
      set(id, to: .failed(CancellationError()))
      return task
    }
    task?.cancel()
  }

  func failure(of id: NodeID) -> (any Error)? {
    lock.withLock { if case .failed(let error) = loads[id] { error } else { nil } }
  }

  func forgetFailure(of id: NodeID) {
    lock.withLock { if failure(of: id) != nil { set(id, to: nil) } }
  }

  /// An empty page changes no rows, so nothing would be read to ask for the one after it.
  private func load(_ id: NodeID, knownChildren: Int?) async throws {
    var needsMore: Bool = true
    var tokens: Set<String> = []
    while needsMore, let request: ChildRequest = try await offload({ try $0.request(for: id) }),
      request.parent.childCount == knownChildren ?? request.parent.childCount
    {
      let page: ChildPage = try await provider.children(for: request)
      try Task.checkCancellation()
      if let token: String = request.pageToken { tokens.insert(token) }
      guard page.nextPageToken.map(tokens.contains) != true else {
        throw EspalierError(.invalidInput, "the pages of \(quoted(id)) go round in a circle")
      }
      needsMore = try await offload { try $0.save(page, answering: request) == 0 }
    }
  }

  private func offload<Value: Sendable>(_ work: @escaping @Sendable (PageStore) throws -> Value)
    async throws -> Value
  {
    try await pages.database.offload { [pages] in try work(pages) }
  }

  /// A cancelled load may finish after its retry has begun.
  private func finish(_ id: NodeID, number: Int, as outcome: Load?) {
    lock.withLock { if case .running(_, number) = loads[id] { set(id, to: outcome) } }
  }

  private func set(_ id: NodeID, to load: Load?) {
    loads[id] = load
    pages.database.watcher.poke()
  }
}
