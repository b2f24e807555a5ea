import EspalierBase

/// One entry of a change log, as it travels: a mark that sets a flag on or off.
public struct Change: Hashable, Sendable {
  package static let markKind: String = "mark"

  package let tree: String
  /// The marked node. The anchor's id stands for the whole tree.
  package let node: NodeID
  package let flag: Flag
  package let reach: Reach
  package let value: MarkValue

  package init(tree: String, node: NodeID, flag: Flag, reach: Reach, value: MarkValue) {
    self.tree = tree
    self.node = node
    self.flag = flag
    self.reach = reach
    self.value = value
  }
}

extension Change: LogEntry {
  package var bytes: Int { tree.utf8.count + node.text.utf8.count }
}

extension SyncFormat {
  package static let kinds: [String] = [Change.markKind]
}
