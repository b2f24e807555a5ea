/// What a synced tree's log knows about its nodes, shown or not. A plain tree has none.
protocol SharedNodes {
  /// Whether a node's last parent was this one, or nil if the tree never had that id.
  func wasLast(_ id: NodeID, under parent: NodeID) throws -> Bool?

  /// A shown node's order key.
  func order(of id: NodeID) throws -> OrderKey?

  /// The newest change by another user that an event of this user's would override.
  func change(overriddenBy event: Event, of user: String) throws -> OverriddenChange?
}
