/// What a node says, apart from where it stands.
struct NodeText {
  let id: NodeID
  var name: String
  /// Compact JSON.
  var data: String?
}
