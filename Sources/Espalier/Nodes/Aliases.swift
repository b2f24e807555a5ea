import EspalierSQLite

/// A node's other names and former ids, which its data lists under the key `aliases` or `Aliases`.
package enum Aliases {
  package static let key: StaticString = "aliases"

  /// What a row with aliases meets. It is spelled as in the index `node_with_aliases`, or that goes unused.
  static let condition: SQL = #"instr(data, 'liases":')"#

  /// Whether any alias in a node's data passes a test. A text, as a table's cell gives, is cut at `|` and `;`.
  static func contains(in data: Bytes, where test: (Bytes) -> Bool) -> Bool {
    func passes(_ value: CompactJSON.Value) -> Bool {
      guard value.isString else {
        return CompactJSON(value.text).containsValue { !$0.isEmpty && test($0) }
      }
      return value.text.split { $0 == UInt8(ascii: "|") || $0 == UInt8(ascii: ";") }.contains {
        let part = Bytes(rebasing: $0)
        return !part.withoutOuterSpaces.isEmpty && test(Bytes(rebasing: part.withoutOuterSpaces))
      }
    }
    let json = CompactJSON(data)
    return "aliases".withBytes { json.withMember(of: $0, passes) }
      ?? "Aliases".withBytes { json.withMember(of: $0, passes) } ?? false
  }

  static func all(in data: Bytes) -> [String] {
    var aliases: [String] = []
    _ = contains(in: data) { alias in
      aliases.append(alias.text)
      return false
    }
    return aliases
  }
}
