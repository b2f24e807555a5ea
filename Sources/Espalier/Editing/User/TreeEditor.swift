/// The edits of one transaction. An edit that is refused has changed nothing, so the others may go on.
///
/// In the complexities, *d* is the node's depth, *s* the length of a sibling list, and *u* the
/// number of users whose counts it changes. They are amortised.
public struct TreeEditor: ~Copyable {
  let session: EditSession

  static func run<Value>(_ edits: (inout TreeEditor) throws -> Value, in session: EditSession)
    throws -> Value
  {
    var editor = TreeEditor(session: session)
    let value = try edits(&editor)
    if let failure = session.failure { throw failure }
    return value
  }

  /// The node with this id, as the edits so far have left it.
  ///
  /// - Complexity: O(*d*)
  public func node(_ id: NodeID) throws -> Node? {
    try session.node(id)
  }

  /// A node's children in their order, or for nil the top nodes, as the edits so far have left them.
  ///
  /// - Complexity: O(*d* + *s*)
  public func children(of id: NodeID?) throws -> [Node] {
    try session.children(of: id)
  }

  /// Adds a node, which takes the flags of its place, and any marks that await its id.
  ///
  /// - Parameters:
  ///   - name: Its name.
  ///   - id: Its id. The default is a random one.
  ///   - place: Where it goes.
  ///   - data: The text of a JSON object.
  ///   - isLazy: Whether it has children that a ``ChildProvider`` will load.
  /// - Returns: Its id.
  /// - Complexity: O(*u* *d* log *s*)
  @discardableResult
  public mutating func add(
    _ name: String, id: NodeID? = nil, at place: Place = .top, data: String? = nil,
    isLazy: Bool = false
  ) throws -> NodeID {
    try session.add(
      name, id: id ?? .random(), isIDMadeUp: id == nil, at: place, data: data, isLazy: isLazy)
  }

  /// Gives a node another name.
  ///
  /// - Complexity: O(1) reads and writes.
  public mutating func rename(_ id: NodeID, to name: String) throws {
    try session.rename(id, to: name)
  }

  /// Replaces a node's data with the text of a JSON object, or with none.
  ///
  /// - Complexity: O(1) reads and writes.
  public mutating func setData(of id: NodeID, to data: String?) throws {
    try session.setData(of: id, to: data)
  }

  /// Sets one key of a node's data to the text of a JSON value, and leaves the others. Nil or `null` removes the key.
  ///
  /// ```swift
  /// try tree.edit { try $0.setData(of: "pear", key: "done", to: "true") }
  /// ```
  ///
  /// - Complexity: O(1) reads and writes.
  public mutating func setData(of id: NodeID, key: String, to json: String?) throws {
    try session.setData(of: id, key: key, to: json)
  }

  /// Moves a node with its subtree to another parent, or to another place among its siblings.
  ///
  /// The editing user's flags on the moved nodes stay as they are. For other users the nodes
  /// inherit from their new ancestors.
  ///
  /// - Throws: ``EspalierError/Code/cycle`` for a move under the node itself or its descendant.
  /// - Complexity: O(*u* *d* log *s*), plus the marks in the subtree, whatever its size.
  public mutating func move(_ id: NodeID, to place: Place) throws {
    try session.move(id, to: place)
  }

  /// Removes a node. Marks on it stay, and apply again if a node with its id comes back.
  ///
  /// - Parameters:
  ///   - id: The node.
  ///   - recursively: Whether its subtree goes too. If not, a node with children is refused.
  /// - Complexity: O(*u* *d* log *s*), plus the size of the subtree.
  public mutating func remove(_ id: NodeID, recursively: Bool = false) throws {
    try session.remove(id, recursively: recursively)
  }

  /// Removes what is under a node and makes it lazy. Marks stay.
  ///
  /// - Complexity: As ``remove(_:recursively:)``.
  public mutating func unloadChildren(of id: NodeID) throws {
    try session.unloadChildren(of: id)
  }

  /// Puts a node's children in order. Those that compare equal keep theirs.
  ///
  /// - Parameters:
  ///   - id: The node, or nil for the top nodes.
  ///   - key: What to compare.
  ///   - descending: Whether the greatest comes first.
  ///   - recursively: Whether every list of siblings further down is sorted too.
  /// - Complexity: O(*s* log *s*) for each list, plus the marks in it.
  public mutating func sortChildren(
    of id: NodeID?, by key: SortKey = .name, descending: Bool = false, recursively: Bool = false
  ) throws {
    try session.sort(under: id, by: key, descending: descending, recursively: recursively)
  }

  /// Puts a node's children in an order of your own, such as a language's, or with folders first.
  ///
  /// - Complexity: O(*s* log *s*) for each list, plus the marks in it.
  public mutating func sortChildren(
    of id: NodeID?, recursively: Bool = false, by areInIncreasingOrder: (Node, Node) throws -> Bool
  ) throws {
    try session.sort(under: id, recursively: recursively, by: areInIncreasingOrder)
  }

  /// Reverses an earlier edit. If that is refused halfway, the whole transaction is.
  ///
  /// - Throws: If later changes have left it no sense: a node or its parent is gone, an id is taken,
  ///   or a node that it would remove has been given children.
  public mutating func undo(_ undo: TreeUndo) throws {
    try session.revert(undo)
  }
}

extension NodeID {
  /// 32 random hex digits, so that ids made on different devices never meet.
  static func random() -> NodeID {
    NodeID(
      String((0..<2).flatMap { _ in String(UInt64.random(in: 1 << 60...UInt64.max), radix: 16) }))
  }
}
