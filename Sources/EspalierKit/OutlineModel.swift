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
  @ObservationIgnored var lastAction: (number: Int, task: Task<Void, Never>?) = (0, nil)
  @ObservationIgnored private var shown: (moment: Outline.Moment?, rootState: Row.LoadState) = (
    nil, .unloaded
  )
  @ObservationIgnored private var search: Task<Void, Never>?
  @ObservationIgnored private(set) var found: (filter: TreeFilter, revision: Int64)?

  /// Makes a model that shows the tree as it is now.
  ///
  /// - Parameters:
  ///   - tree: The tree, with the user whose flags to show and change.
  ///   - root: A node whose children are shown as level 1, in place of the top nodes.
  ///   - isFolder: Asked about each leaf. Where it says yes, the row is no leaf, and opens and closes
  ///     as an empty folder does.
  /// - Complexity: O(depth of `root`) reads.
  public init(_ tree: UserTree, root: NodeID? = nil, isFolder: ((Row) -> Bool)? = nil) throws {
    self.tree = tree
    self.root = root
    self.isFolder = isFolder
    outline = try tree.outline(root: root)
    rows = OutlineRows(windows: RowWindows(count: 0, read: nil) { _ in })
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
      let rootState = try outline.rootLoadState()
      // Level 1 has no row that could show its failure.
      if rootState == .failed, shown.rootState != .failed { error = loadError(of: nil) }
      if !changes.isEmpty || rows.windows.isRetired || shown != (outline.moment, rootState) {
        publish()
      }
      shown = (outline.moment, rootState)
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
      _ = try isOn ? outline.expand(id, filter: &filter) : outline.collapse(id, filter: &filter)
    } catch { recover(from: error) }
    found?.filter = filter
    publish()
  }

  private func publish() {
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
  }

  private func restartSearch() {
    search?.cancel()
    search = nil
    isSearching = !searchText.isEmpty
    guard searchText.isEmpty else { return startSearch() }
    found = nil
    publish()
  }

  private func startSearch(isRenewal: Bool = false) {
    let revision = outline.moment.revision
    search = Task { [weak self, tree, searchText, root] in
      do {
        var filter = try await Self.filter(tree, matching: searchText, under: root)
        guard let self, !Task.isCancelled else { return }
        if let earlier = found?.filter, isRenewal {
          do { try outline.restoreExpansion(of: &filter, from: earlier) } catch { report(error) }
        }
        found = (filter, revision)
        search = nil
        isSearching = false
        rows.windows.retire()
        refresh()
      } catch {
        guard let self, !Task.isCancelled else { return }
        self.error = error
        found = nil
        search = nil
        isSearching = false
        publish()
      }
    }
  }

  /// Searches the tree, and waits out suspensions. It runs on the task's thread, where it sees a cancellation.
  private nonisolated static func filter(
    _ tree: UserTree, matching text: String, under root: NodeID?
  ) async throws -> TreeFilter {
    while true {
      do { return try tree.nodes.makeFilter(matching: text, under: root) } catch let error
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
      loadState: row.loadState)
  }
}
