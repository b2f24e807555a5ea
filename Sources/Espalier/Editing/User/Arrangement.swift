import EspalierSQLite

/// The order in which a user sees a tree's nodes: the stored one, or that of a view. It goes by the edits so far.
struct Arrangement {
  /// A node that was asked for, with its record in the tree or the view.
  struct Member {
    let id: NodeID
    let record: NodeRecord
  }

  /// Whether siblings stand by a sort, and not as they are stored.
  private let isSorted: Bool
  private let session: EditSession
  private let view: ViewRecord?

  init(view name: String?, in session: EditSession) throws {
    let transaction = session.editor.transaction
    self.session = session
    view = try name.map {
      try transaction.view(named: $0, of: session.user, treeNamed: session.treeName)
    }
    isSorted = try view.flatMap { try transaction.views.definition(of: $0).sort } != nil
    if view != nil { try session.updateViews() }
  }

  /// Refuses a move among siblings in a sorted view, which would change the stored order and show nothing.
  func refuseIfSorted() throws {
    guard isSorted, let view else { return }
    throw EspalierError(
      .notAllowed,
      "the view \(quoted(view.name)) is sorted, so nodes can't be moved among their siblings in it")
  }

  /// Those of some nodes that lie under none of the others, each once and in tree order.
  func topmost(of ids: [NodeID]) throws -> [Member] {
    var named: [Int64: NodeID] = [:]
    for id in ids { named[try key(of: id)] = id }
    let queries = QueryRepository(
      connection: session.editor.connection, tree: session.editor.tree, treeName: session.treeName)
    let tree = try SparseTree(
      named.map { SparseTree.Link(place: try queries.place(of: $0), value: $1) },
      under: (view?.space ?? .tree).key(for: queries.tree.anchor), queries: queries)
    var members: [Member] = []
    var topDepth = Int.max
    try tree.walk { step in
      guard step.depth <= topDepth else { return true }
      let link = tree.links[step.index]
      topDepth = link.value == nil ? .max : step.depth
      if let id = link.value {
        members.append(Member(id: id, record: try session.nodes.record(key: link.place.key)))
      }
      return true
    }
    return members
  }

  /// The sibling that is shown before a node, or after it.
  func neighbour(of member: Member, isBefore: Bool) throws -> NodeID? {
    let nodes = session.nodes
    let record = member.record
    return try
      (isBefore
      ? nodes.child(of: record.parent, before: record.position)
      : nodes.child(of: record.parent, after: record.position)).map { try nodes.id(of: $0.key) }
  }

  private func key(of id: NodeID) throws -> Int64 {
    let key = try session.key(of: id)
    guard let view else { return key }
    guard let key = try session.nodes.key(for: key, in: view.space) else {
      throw EspalierError.leftOut(id, byView: view.name)
    }
    return key
  }
}
