/// What a synced tree remembers of the nodes that it no longer shows. A plain tree has none.
protocol RemovedNodes {
  /// The parent that a node had last, or nil if the tree never had that id.
  func lastParent(of id: NodeID) throws -> NodeID?
}
