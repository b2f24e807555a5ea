import Espalier

extension UserStore {
  /// Syncs once with a hub, which the store remembers by its URL. See `sync(only:through:peer:)`.
  @discardableResult
  public func sync(only tree: String? = nil, with hub: HubClient) async throws -> SyncSummary {
    try await sync(only: tree, through: hub, peer: hub.base)
  }

  /// Stays in sync with a hub until the task is cancelled. See `keepInSync(only:through:peer:onEvent:)`.
  public func keepInSync(
    only tree: String? = nil, with hub: HubClient,
    onEvent: (SyncEvent) async throws -> Void = { _ in }
  ) async throws -> Never {
    try await keepInSync(only: tree, through: hub, peer: hub.base, onEvent: onEvent)
  }
}
