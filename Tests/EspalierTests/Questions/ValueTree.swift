import Espalier
import TestSupport

extension Sandbox {
  /// A tree from a notation such as `A:10(a:4, b)`, where what follows a colon is the text of the key `v`.
  func tree(numbered notation: String) throws -> UserTree {
    let tree = try tree(notation)
    let words = try tree.nodes.descendants(of: nil)
    var builder = TreeSource.Builder()
    func id(_ word: NodeID) -> NodeID { NodeID(String(word.text.prefix { $0 != ":" })) }
    for word in words {
      let value = word.name.split(separator: ":").dropFirst().first
      try builder.add(
        id(word.id), under: word.parent.map(id), name: id(word.id).text,
        data: value.map { #"{"v":"\#($0)"}"# })
    }
    let numbered = try store().defaultUser.tree(named: "numbered")
    try numbered.import(builder.build())
    return numbered
  }

  /// A tree whose node `top` has a child for each text, with that as its name and as its key `v`.
  func tree(values: [String], areQuoted: Bool = true) throws -> UserTree {
    var builder = TreeSource.Builder()
    try builder.add("top", name: "Top")
    for (index, value) in values.enumerated() {
      let json = areQuoted ? "\"\(value)\"" : value
      try builder.add("n\(index)", under: "top", name: value, data: #"{"v":\#(json)}"#)
    }
    return try tree(builder.build())
  }
}
