extension Tree {
  /// The tree's revision in this store file, a number that grows with each change of its nodes.
  public func revision() throws -> Int64 {
    try query(about: []) { try $0.connection.journal.revision(tree: $0.tree.key) } ?? 0
  }

  /// What anyone has done to the nodes since a revision.
  ///
  /// The store keeps a tree's last 1,000 changes. For an older revision, the answer is that the
  /// whole tree was ``NodeChange/Kind/replaced``.
  ///
  /// - Complexity: O(changes)
  public func nodeChanges(after revision: Int64) throws -> NodeChanges {
    try database.read {
      try $0.journal.nodeChanges(after: revision, tree: $0.trees.find(name)?.key ?? 0)
    }
  }

  /// The changes that anyone makes to the nodes, in this process or another, as they happen.
  ///
  /// - Parameter revision: Where to start. The default is now.
  public func nodeFeed(after revision: Int64? = nil) throws -> NodeFeed {
    NodeFeed(tree: self, start: try revision ?? self.revision())
  }
}

/// A tree's ``NodeChanges`` as they happen. It waits out a suspension, and ends when the store is
/// closed or the task is cancelled.
public struct NodeFeed: AsyncSequence, Sendable {
  /// Reads the feed. Nothing is kept for it while it is not asked.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate let tree: Tree
    fileprivate var revision: Int64
    fileprivate var commits: AsyncStream<Void>.AsyncIterator

    /// The changes since the last, once there are any.
    ///
    /// - Complexity: O(changes)
    public mutating func next() async throws -> NodeChanges? {
      repeat {
        do {
          let next = try await tree.database.offloadOnceResumed { [tree, revision] in
            try tree.nodeChanges(after: revision)
          }
          revision = next.revision
          if !next.changes.isEmpty { return next }
        } catch let error
          where error is CancellationError || (error as? EspalierError)?.code == .closed
        {
          return nil
        }
      } while await commits.next() != nil
      return nil
    }
  }

  fileprivate let tree: Tree
  fileprivate let start: Int64

  /// Starts to read the feed.
  public func makeAsyncIterator() -> AsyncIterator {
    AsyncIterator(
      tree: tree, revision: start,
      commits: tree.database.watcher.commitSignals().makeAsyncIterator())
  }
}
