extension Tree {
  /// Loads a lazy node's next page of children, or waits for the load that is under way. It also
  /// retries a load that failed. For a node that is loaded it does nothing.
  ///
  /// Cancelling the calling task cancels the load, unless a row or another caller wants it too.
  ///
  /// - Throws: The provider's error, or ``EspalierError/Code/notAllowed`` if there is no provider.
  /// - Complexity: The provider's, plus O(children + depth).
  public func loadChildren(of id: NodeID) async throws {
    guard let loader else {
      throw EspalierError(
        .notAllowed, "the tree \(quoted(name)) was opened without a child provider")
    }
    try await loader.loadNextPage(of: id)
  }

  /// Cancels a node's load. Its row then shows ``Row/LoadState/failed``, until it is retried.
  ///
  /// - Complexity: O(1)
  public func cancelLoading(of id: NodeID) {
    loader?.cancel(id)
  }

  /// Why a node's row shows ``Row/LoadState/failed``.
  ///
  /// - Complexity: O(1)
  public func loadError(of id: NodeID) -> (any Error)? {
    loader?.failure(of: id)
  }
}
