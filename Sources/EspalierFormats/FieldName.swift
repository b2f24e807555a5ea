/// A column's or key's name, with what people usually mean by it.
struct FieldName {
  private static let ids: [String] = [
    "id", "nodeid", "uniqueid", "uid", "uuid", "guid", "key", "code", "childid", "childrenid",
    "child", "node", "编号", "编码", "代码",
  ]
  private static let parents: Set<String> = [
    "pid", "ppid", "reportsto", "reportstoid", "manager", "managerid", "mgr", "supervisor",
    "supervisorid",
    "boss", "bossid", "superior", "superiorid", "broader", "pcode", "fatherid",
  ]
  private static let names: [String] = [
    "name", "title", "text", "label", "displayname", "fullname", "caption", "名称",
  ]

  /// In lower case and without punctuation, so that `Parent ID` and `parent_id` are alike.
  let key: String

  private let words: [String]

  init(_ text: String) {
    var words: [String] = [""]
    for (previous, character) in zip(" " + text, text) {
      let isPartOfWord: Bool = character.isLetter || character.isNumber
      if !isPartOfWord || (character.isUppercase && previous.isLowercase) { words.append("") }
      if isPartOfWord { words[words.count - 1] += character.lowercased() }
    }
    self.words = words.filter { !$0.isEmpty }
    key = words.joined()
  }

  /// True for `Parent Account` and `parentid`, but not for `is_parent` or `Parenting`.
  var isParent: Bool {
    if Self.parents.contains(key) || key.hasPrefix("父") || key.hasPrefix("上级") { return true }
    if words.contains("parent") {
      return words.count <= 4 && !words.contains(where: ["is", "has", "count"].contains)
    }
    return (Self.ids + ["name"]).contains { key == "parent\($0)" || key == "\($0)parent" }
  }

  /// How well it suits the id that `parent` refers to: 0 for not at all, and more for better.
  func idRank(parent: FieldName) -> Int {
    guard !key.isEmpty else { return 0 }
    if ["parent\(key)", "\(key)parent", "p\(key)"].contains(parent.key), nameRank == 0 { return 4 }
    if Self.ids.contains(key) { return key == "id" ? 3 : 2 }
    return !isParent && ["id", "code", "key", "no", "number"].contains(where: key.hasSuffix) ? 1 : 0
  }

  /// How well it suits a node's name: 0 for not at all, and more for better.
  var nameRank: Int {
    if let index: Int = Self.names.firstIndex(of: key) { return Self.names.count + 2 - index }
    if isParent { return 0 }
    if key.hasPrefix("name") || ["name", "title", "label", "名称"].contains(where: key.hasSuffix) {
      return 2
    }
    return key == "description" ? 1 : 0
  }

  var isExpanded: Bool { ["expanded", "isexpand", "isexpanded", "isopen"].contains(key) }
  var isSelected: Bool { key == "selected" }

  /// What a flag's text means, or nil if it is not a yes or a no.
  static func truth(_ text: String) -> Bool? {
    switch text.lowercased() {
    case "true", "1", "yes", "y", "t", "x", "on": true
    case "false", "0", "no", "n", "f", "", "off", "null": false
    default: nil
    }
  }
}
