import Espalier

/// The members of one JSON object, whose text must outlive this.
struct JSONMembers {
  private var tokens: [String: (kind: JSONScanner.Token, text: String)] = [:]
  /// The text of each member that is an array.
  private var lists: [String: Bytes] = [:]

  init(_ text: Bytes) throws {
    var scanner = JSONScanner(text)
    guard try scanner.next() == .openObject else {
      throw EspalierError(.invalidInput, "this is not a JSON object")
    }
    while try scanner.next() == .key {
      let key = scanner.text.text
      guard let value = try scanner.next() else { break }
      guard tokens.updateValue((value, scanner.text.text), forKey: key) == nil else {
        throw EspalierError(.invalidInput, "\(quoted(key)) is given twice")
      }
      guard value == .openArray || value == .openObject else { continue }
      let container = try scanner.skipContainer()
      if value == .openArray { lists[key] = container }
    }
    // It refuses anything after the object.
    _ = try scanner.next()
  }

  var keys: [String] { Array(tokens.keys) }

  func has(_ key: String) -> Bool {
    tokens[key] != nil
  }

  /// Whether a member is there, and not null.
  func hasValue(_ key: String) -> Bool {
    tokens[key].map { $0.kind != .null } ?? false
  }

  func string(_ key: String) throws -> String {
    guard case (.string, let text)? = tokens[key] else { throw Self.wrong(key, "a string") }
    return text
  }

  func optionalString(_ key: String) throws -> String? {
    tokens[key]?.kind == .null ? nil : try string(key)
  }

  func bool(_ key: String) throws -> Bool {
    guard case (.bool, let text)? = tokens[key] else { throw Self.wrong(key, "true or false") }
    return text == "true"
  }

  func integer(_ key: String) throws -> Int {
    guard case (.number, let text)? = tokens[key], let value = Int(text) else {
      throw Self.wrong(key, "a whole number")
    }
    return value
  }

  func strings(_ key: String) throws -> [String] {
    try items(key, of: .string, called: "strings") { $0.text.text }
  }

  func integers(_ key: String) throws -> [Int64] {
    try items(key, of: .number, called: "whole numbers") { scanner in
      guard let number = Int64(scanner.text.text) else {
        throw Self.wrong(key, "a list of whole numbers")
      }
      return number
    }
  }

  func objects<Item>(_ key: String, as item: (JSONMembers) throws -> Item) throws -> [Item] {
    try items(key, of: .openObject, called: "objects") { try item(JSONMembers($0.skipContainer())) }
  }

  private func items<Item>(
    _ key: String, of kind: JSONScanner.Token, called name: String,
    read: (inout JSONScanner) throws -> Item
  ) throws -> [Item] {
    guard let text = lists[key] else { throw Self.wrong(key, "a list of \(name)") }
    var scanner = JSONScanner(text)
    var items: [Item] = []
    _ = try scanner.next()
    while let token = try scanner.next(), token != .close {
      guard token == kind else { throw Self.wrong(key, "a list of \(name)") }
      items.append(try EspalierError.locating("\(key).\(items.count)") { try read(&scanner) })
    }
    return items
  }

  private static func wrong(_ key: String, _ expected: String) -> EspalierError {
    EspalierError(.invalidInput, "\(quoted(key)) must be given, as \(expected)")
  }
}
