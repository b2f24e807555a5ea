import EspalierSQLite

/// Where a node stands, in terms that outlast changes among its siblings.
struct Spot {
  let parent: NodeID
  let previous: NodeID?
  let next: NodeID?
  /// In a synced tree, its order key, which is where it stands among the nodes that are removed too.
  var order: OrderKey?
}

/// A node as an undo puts it back.
struct SavedNode {
  var text: NodeText
  let parent: NodeID
  let loading: Loading
}

extension NodeRepository {
  /// A node's text, with its parent and its neighbours.
  func located(_ key: Int64) throws -> (text: NodeText, spot: Spot) {
    try Self.existing(
      connection.first(
        """
        SELECT id, name, data, (SELECT id FROM node AS other WHERE key = node.parent),
          (SELECT id FROM node AS other WHERE parent = node.parent AND position < node.position
            ORDER BY position DESC LIMIT 1),
          (SELECT id FROM node AS other WHERE parent = node.parent AND position > node.position
            ORDER BY position LIMIT 1)
        FROM node WHERE key = ?
        """, key
      ) { row in
        let text = NodeText(
          id: NodeID(row.string(0)), name: row.string(1), data: row.optionalString(2))
        return (text, Spot(parent: NodeID(row.string(3)), previous: row.id(4), next: row.id(5)))
      })
  }
}

extension Statement {
  /// The column as an id, or nil for NULL.
  func id(_ column: Int32) -> NodeID? {
    optionalString(column).map { NodeID($0) }
  }
}
