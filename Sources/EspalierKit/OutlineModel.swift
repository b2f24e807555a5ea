import Espalier
import Observation

/// One user's outline of a tree, for a view to observe.
///
/// It follows edits, loads, syncs and other processes by itself. Its actions return at once, and are
/// stored in order off the main actor, however long another writer holds the store. Nothing throws:
/// a failure becomes ``error``.
@available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
@MainActor @Observable
public final class OutlineModel {
  /// The tree that it shows, with its user.
  public let tree: UserTree

  /// The node whose children are its level 1, or nil if those are the top nodes.
  public let root: NodeID?

  /// The name of the user's view that it shows, or nil if it shows the whole tree in its stored order.
  public let view: String?

  /// A hook for a table view, which is called as soon as ``rows`` have changed, with how they have.
  @ObservationIgnored public var didChangeRows: (@MainActor (RowChanges) -> Void)?

  /// The visible rows. During a search, they are the matches with their ancestors.
  public private(set) var rows: OutlineRows

  /// What to search the names for, or empty for the outline itself.
  public var searchText: String = "" {
    didSet { if !searchText.isExactly(oldValue) { restartSearch() } }
  }

  /// Whether ``rows`` have yet to catch up with ``searchText``.
  public private(set) var isSearching: Bool = false

  /// The latest failure of an action or a read. Set it to nil once it has been shown.
  public var error: (any Error)?

  /// How many actions are waiting to be stored.
  public internal(set) var pendingActionCount: Int = 0

  /// Flags as actions that are still waiting will leave them, with the number of the last such action.
  var intents: [Intent: (isOn: Bool, action: Int)] = [:]

  let outline: Outline
  let isFolder: ((Row) -> Bool)?
  /// Each counts the calls of an action of which only the latest matters.
  let redefinitions: Locked<Int> = Locked(0)
  let bookmarkings: Locked<Int> = Locked(0)
  @ObservationIgnored var lastAction: (number: Int, task: Task<Void, Never>?) = (0, nil)
  @ObservationIgnored private var shown: (moment: Outline.Moment?, rootState: Row.LoadState) = (
    nil, .unloaded
  )
  @ObservationIgnored private var search: Task<Void, Never>?
  @ObservationIgnored private(set) var found: (filter: TreeFilter, revision: [Int64])?

  /// Makes a model that shows the tree as it is now.
  ///
  /// - Parameters:
  ///   - tree: The tree, with the user whose flags to show and change.
  ///   - root: A node whose children are shown as level 1, in place of the top nodes.
  ///   - view: The name of one of the user's views to show. See `UserTree.defineView(_:as:progress:)`.
  ///   - isFolder: Asked about each leaf. Where it says yes, the row is no leaf, and opens and closes
  ///     as an empty folder does.
  /// - Complexity: O(depth of `root`) reads.
  public init(
    _ tree: UserTree, root: NodeID? = nil, view: String? = nil, isFolder: ((Row) -> Bool)? = nil
  ) throws {
    self.tree = tree
    self.root = root
    self.view = view
    self.isFolder = isFolder
    outline = try tree.outline(root: root, view: view)
    rows = OutlineRows(windows: RowWindows(count: outline.count, read: nil) { _ in })
    refresh()
    Task { [weak self, signals = outline.refreshSignals()] in
      for await _ in signals { self?.refresh() }
    }
  }

  /// Whether there is an ``error``, for an alert to bind to. Setting it to false dismisses the error.
  public var hasError: Bool {
    get { error != nil }
    set { if !newValue { error = nil } }
  }

  /// Returns once no action, search or load is under way, and ``rows`` show their results. Tests and
  /// previews need it; a view doesn't.
  public func settle() async {
    repeat {
      await lastAction.task?.value
      await search?.value
      while tree.nodes.isLoading, !Task.isCancelled { try? await Task.sleep(for: .milliseconds(2)) }
      refresh()
    } while !Task.isCancelled && (pendingActionCount > 0 || search != nil || tree.nodes.isLoading)
  }

  /// Brings the rows up to date. It only reads, so it never waits for a writer.
  func refresh() {
    do {
      let changes = try outline.refresh()
      let isStale = rows.windows.isRetired
      if !changes.isEmpty || isStale || shown.moment != outline.moment {
        shown.moment = outline.moment
        // A search keeps its rows until it has been made again, but any of them may look different.
        publish(found == nil ? changes : nil, updatingAll: isStale || found != nil)
      }
      let rootState = try outline.rootLoadState()
      if rootState != shown.rootState {
        shown.rootState = rootState
        // Level 1 has no row that could show its failure.
        if rootState == .failed { error = loadError(of: nil) }
        publish(nil)
      }
      if search == nil, let found, found.revision != outline.moment.revision {
        startSearch(isRenewal: true)
      }
    } catch { recover(from: error) }
  }

  /// Deals with a failure later, since a view may be in the middle of an update.
  func report(_ error: any Error) {
    Task { [weak self] in self?.recover(from: error) }
  }

  private func recover(from failure: any Error) {
    switch (failure as? EspalierError)?.code {
    case .outlineExpired?: refresh()
    case .suspended?:
      Task { [weak self, tree] in
        try await tree.waitWhileSuspended()
        self?.refresh()
      }
    // A view that is redrawn for the error may meet it again.
    default: if error.map({ "\($0)" }) != "\(failure)" { error = failure }
    }
  }

  func setShowsAllChildren(_ isOn: Bool, of id: NodeID) {
    guard var filter = found?.filter else { return }
    do {
      let changes =
        try isOn ? outline.expand(id, filter: &filter) : outline.collapse(id, filter: &filter)
      found?.filter = filter
      publish(changes)
    } catch { recover(from: error) }
  }

  /// Shows the rows of a search, or with nil those of the outline.
  private func show(_ new: (filter: TreeFilter, revision: [Int64])?) {
    let old = found.take()
    found = new
    guard old != nil || new != nil else { return }
    publish(
      old.flatMap { new?.filter.changes(from: $0.filter) }
        ?? RowChanges(replacing: rows.count, with: new?.filter.count ?? outline.count))
  }

  /// Replaces ``rows``, and tells the hook. Without `changes`, they are the same nodes.
  private func publish(_ changes: RowChanges?, updatingAll: Bool = false) {
    let filter = found?.filter
    rows.windows.retire()
    rows = OutlineRows(
      windows: RowWindows(count: filter?.count ?? outline.count) { [outline, isFolder] range in
        let rows =
          try filter.map { try outline.rows(in: range, filter: $0) } ?? outline.rows(in: range)
        guard let isFolder else { return rows }
        return try rows.map {
          $0.isLeaf && $0.childCount == 0 && isFolder($0) ? try outline.asFolder($0) : $0
        }
      } report: { [weak self] in
        self?.report($0)
      })
    let all = RowChanges(
      removed: changes?.removed ?? [], inserted: changes?.inserted ?? [],
      updated: updatingAll ? [rows.indices] : changes?.updated ?? [], moved: changes?.moved ?? [],
      count: rows.count)
    if !all.isEmpty { didChangeRows?(all) }
  }

  private func restartSearch() {
    search?.cancel()
    search = nil
    isSearching = !searchText.isEmpty
    guard searchText.isEmpty else { return startSearch() }
    show(nil)
  }

  private func startSearch(isRenewal: Bool = false) {
    let revision = outline.moment.revision
    search = Task { [weak self, tree, searchText, root, view] in
      do {
        var filter = try await Self.filter(tree, matching: searchText, under: root, view: view)
        guard let self, !Task.isCancelled else { return }
        if let earlier = found?.filter, isRenewal {
          do { try outline.restoreExpansion(of: &filter, from: earlier) } catch { report(error) }
        }
        search = nil
        isSearching = false
        show((filter, revision))
        refresh()
      } catch {
        guard let self, !Task.isCancelled else { return }
        self.error = error
        search = nil
        isSearching = false
        show(nil)
      }
    }
  }

  /// Searches the tree, and waits out suspensions. It runs on the task's thread, where it sees a cancellation.
  private nonisolated static func filter(
    _ tree: UserTree, matching text: String, under root: NodeID?, view: String?
  ) async throws -> TreeFilter {
    while true {
      do { return try tree.makeFilter(matching: text, under: root, view: view) } catch let error
        as EspalierError where error.code == .suspended
      {
        try await tree.waitWhileSuspended()
      }
    }
  }
}

/// One flag of one node.
enum Intent: Hashable {
  case open(NodeID)
  case checked(NodeID)
}

extension Outline {
  fileprivate func asFolder(_ row: Row) throws -> Row {
    Row(
      index: row.index, id: row.id, name: row.name, parent: row.parent, level: row.level,
      isLeaf: false,
      isExpanded: try isFlaggedOpen(row.id), check: row.check, data: row.data,
      loadState: row.loadState, sums: row.sums)
  }
}
