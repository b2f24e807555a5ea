// An outliner's commands. Each works out its places inside the transaction, so it goes by all the edits before it.
// Given the name of one of the user's views, it goes by the siblings and the order which that shows.
extension TreeEditor {
  /// Moves several nodes to a place, where they stand in a row in their former order.
  ///
  /// A node that lies under another of them goes with that one. An index counts the siblings that don't move.
  ///
  /// - Parameters:
  ///   - ids: The nodes, in any order.
  ///   - place: Where the first goes.
  ///   - view: The user's view whose order they keep, or nil for the stored order. A sorted one refuses a move
  ///     that gives no node another parent.
  /// - Complexity: As ``move(_:to:)`` for each node.
  public mutating func move(_ ids: [NodeID], to place: Place, in view: String? = nil) throws {
    try session.move(ids, to: place, in: view)
  }

  /// Makes each node the last child of the sibling before it, and opens that for the editing user.
  ///
  /// - Parameters:
  ///   - ids: The nodes. Siblings in a row go under the same one, and a first sibling stays.
  ///   - view: The user's view whose siblings count, or nil for all of them.
  /// - Returns: The nodes that have moved.
  /// - Complexity: As ``move(_:to:)`` for each node.
  @discardableResult
  public mutating func indent(_ ids: [NodeID], in view: String? = nil) throws -> [NodeID] {
    try session.indent(ids, in: view)
  }

  /// Makes each node a sibling of its parent, just after that. Its later siblings stay where they are.
  ///
  /// - Parameters:
  ///   - ids: The nodes. A top node stays.
  ///   - root: An outline's root, whose children stay too.
  ///   - view: The user's view whose order they keep, or nil for the stored order.
  /// - Returns: The nodes that have moved.
  /// - Complexity: As ``move(_:to:)`` for each node.
  @discardableResult
  public mutating func outdent(_ ids: [NodeID], within root: NodeID? = nil, in view: String? = nil)
    throws
    -> [NodeID]
  {
    try session.outdent(ids, within: root, in: view)
  }

  /// Moves each node past the sibling before it, and returns those that have moved. A sorted view refuses this.
  ///
  /// - Complexity: As ``move(_:to:)`` for each node.
  @discardableResult
  public mutating func moveUp(_ ids: [NodeID], in view: String? = nil) throws -> [NodeID] {
    try session.shift(ids, isUp: true, in: view)
  }

  /// Moves each node past the sibling after it, and returns those that have moved. A sorted view refuses this.
  ///
  /// - Complexity: As ``move(_:to:)`` for each node.
  @discardableResult
  public mutating func moveDown(_ ids: [NodeID], in view: String? = nil) throws -> [NodeID] {
    try session.shift(ids, isUp: false, in: view)
  }

  /// Copies a node with its whole subtree, and returns the id of the copy's top. Every copy has a new id.
  ///
  /// - Throws: ``EspalierError/Code/notAllowed`` if some of the subtree is not loaded.
  /// - Complexity: O(size of the subtree)
  @discardableResult
  public mutating func copy(_ id: NodeID, to place: Place) throws -> NodeID {
    try session.copy(id, to: place)
  }

  /// Adds a node with a new id for each line of a text that is not blank, and returns the ids of the top ones.
  ///
  /// ```swift
  /// try tree.edit { try $0.paste("Berries\n\tCurrant\n\tGooseberry", at: .top) }
  /// ```
  ///
  /// A line goes under the nearest line above it that is indented less. Nothing else is read into it: bullets, numbers
  /// and commas stay in its name.
  ///
  /// - Throws: ``EspalierError/Code/invalidInput`` if it would take a tab's width to tell which is indented less.
  /// - Complexity: O(lines)
  @discardableResult
  public mutating func paste(_ text: String, at place: Place) throws -> [NodeID] {
    try session.paste(text, at: place)
  }
}
