/// Asks a provider for a node's pages, holds it to its contract, and has them stored.
struct PageFetcher: Sendable {
  /// How many pages in a row may give nothing new, before a listing is taken to be endless.
  private static let idlePageLimit: Int = 1_000

  /// Follows the pages of one listing.
  private struct Progress {
    let id: NodeID
    private var tokens: Set<ExactText> = []
    private var idlePages: Int = 0

    init(id: NodeID) {
      self.id = id
    }

    mutating func check(_ page: ChildPage, answering request: ChildRequest) throws {
      if let token = request.pageToken { tokens.insert(ExactText(token)) }
      guard page.nextPageToken.map({ tokens.contains(ExactText($0)) }) != true else {
        throw EspalierError(
          .invalidInput, "\(PageStore.listing(of: id)) repeats a page token, so it would never end")
      }
      var ids: Set<NodeID> = []
      guard let twice = page.children.first(where: { !ids.insert($0.id).inserted }) else { return }
      throw EspalierError(
        .duplicateID,
        "\(PageStore.listing(of: id)) has the id \(quoted(twice.id)) twice on one page")
    }

    mutating func note(hasNews: Bool) throws {
      idlePages = hasNews ? 0 : idlePages + 1
      guard idlePages >= PageFetcher.idlePageLimit else { return }
      throw EspalierError(
        .limitExceeded,
        "\(PageStore.listing(of: id)) has \(idlePages) pages in a row without a new child, which is the limit"
      )
    }
  }

  let provider: any ChildProvider
  let pages: PageStore

  /// Fetches and stores a node's next page, or returns false if the rows that asked were out of date. It goes
  /// on past a page without new children, which would change no row whose reading could ask for more.
  func fetchNextPage(of id: NodeID, shownChildren: Int?) async throws -> Bool {
    var progress = Progress(id: id)
    var isFirst = true
    while let request = try await pages.database.offloadOnceResumed({
      try pages.nextRequest(for: id)
    }) {
      if isFirst, request.parent.childCount != shownChildren ?? request.parent.childCount {
        return false
      }
      isFirst = false
      let page = try await answer(to: request)
      try progress.check(page, answering: request)
      if try await pages.database.offloadOnceResumed({ try pages.save(page, answering: request) }) {
        break
      }
      try progress.note(hasNews: false)
    }
    return true
  }

  /// Fetches from the first page on, and stores nothing until it has as many children as were loaded.
  /// For a node that was wholly loaded that is every page, unless the listing has grown manifold.
  func reload(_ id: NodeID) async throws {
    let (node, loading) = try await pages.database.offloadOnceResumed { try pages.state(of: id) }
    let wanted =
      if case .pending = loading { max(node.childCount, 1) } else { 2 * node.childCount + 1_000 }
    var listing = ChildPage(children: [])
    var progress = Progress(id: id)
    var listed: Set<NodeID> = []
    repeat {
      let request = ChildRequest(
        tree: pages.treeName, parent: node, pageToken: listing.nextPageToken)
      let page = try await answer(to: request)
      try progress.check(page, answering: request)
      let fresh = page.children.filter { listed.insert($0.id).inserted }
      try progress.note(hasNews: !fresh.isEmpty)
      listing.children += fresh
      listing.nextPageToken = page.nextPageToken
    } while listing.nextPageToken != nil && listing.children.count < wanted
    try await pages.database.offloadOnceResumed { [listing] in try pages.reload(id, as: listing) }
  }

  /// Asks the provider, within its timeout. A task group would wait for one that ignores its cancellation.
  private func answer(to request: ChildRequest) async throws -> ChildPage {
    try Task.checkCancellation()
    let (answers, sink) = AsyncThrowingStream<ChildPage, any Error>.makeStream()
    let call = Task {
      do { sink.yield(try await provider.children(for: request)) } catch {
        sink.finish(throwing: error)
      }
    }
    let timer = Task {
      let timeout = min(provider.timeout, .seconds(1 << 30))
      try await Task.sleep(for: timeout)
      sink.finish(
        throwing: EspalierError(
          .unreachable, "\(PageStore.listing(of: request.parent.id)) did not come within \(timeout)"
        ))
    }
    defer {
      call.cancel()
      timer.cancel()
    }
    for try await page in answers where !Task.isCancelled { return page }
    throw CancellationError()
  }
}
