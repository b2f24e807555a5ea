/// Hears of each edit that a `NodeEditor` makes, inside the edit's own transaction.
///
/// It is how what lies above editing, such as a synced tree's log, keeps up with the nodes. A call that
/// starts with `check` comes before anything is written, so its refusal leaves the transaction usable.
protocol EditObserver: AnyObject {
  /// Refuses data that it could not keep.
  func check(data: String) throws

  /// Refuses to have nodes unloaded.
  func checkUnload() throws

  /// Hears of a new node, and returns its text as it is to be shown.
  func willAdd(_ text: NodeText, isLazy: Bool, at target: NodeEditor.Target) throws -> NodeText

  /// Hears of a whole source that goes after a node's children, and returns the texts that are to be
  /// shown otherwise, by their rank.
  func willAppend(_ source: TreeSource, under parent: Int64) throws -> [Int: NodeText]

  /// Hears of a node's new text, and returns it as it is to be shown. With `renaming`, the name was given
  /// on purpose, even if it is the same.
  func willSet(_ text: NodeText, renaming: Bool) throws -> NodeText

  func willSet(isLazy: Bool, of key: Int64) throws

  /// Hears of a move while the node is still in its old place.
  func willMove(_ key: Int64) throws

  /// Hears of the move again once the node has left its old list.
  func willPlace(_ key: Int64, at target: NodeEditor.Target) throws

  /// Hears that a node was moved to where it is already.
  func didKeepPlace(of id: NodeID) throws

  func willReorder(under parent: Int64) throws

  func didReorder(under parent: Int64) throws

  func willRemove(_ key: Int64) throws

  func didRemove(_ key: Int64) throws

  /// Saves what it has gathered, after the transaction's last edit.
  func didFinish() throws
}
